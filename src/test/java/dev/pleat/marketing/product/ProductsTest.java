package dev.pleat.marketing.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.marketing.imports.ImportReport;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.OnBothDatabases;
import dev.pleat.marketing.shop.TestShop;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class ProductsTest extends OnBothDatabases {
  private static final String ORDERS =
      """
      InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID,Country
      1,BAG,RED BAG,1,2025-01-05 10:00,0.99,1,EIRE
      2,BAG,RED BAG,1,2025-01-06 10:00,0.99,1,EIRE
      3,BAG,RED BAG,1,2025-01-07 10:00,0.99,1,EIRE
      4,BAG,RED BAG,10,2026-02-01 10:00,1.65,2,France
      5,BAG,RED BAG,10,2026-02-02 10:00,1.65,3,France
      6,BAG,RED BAG,200,2026-02-03 10:00,1.45,3,France
      7,BAG,CRIMSON BAG,1,2026-02-04 10:00,4.13,,France
      8,BAG,damaged,-3,2026-02-05 10:00,0,,France
      9,MUG,MUG,1,2026-02-05 10:00,3,4,France
      """;

  private static final String SHOPIFY =
      """
      Handle,Title,Body (HTML),Product Category,Type,Published,Option1 Name,Option1 Value,Option2 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Compare At Price,Image Src,Variant Image,Status
      shirt,Linen shirt,"<p>Cool,
      light</p>",Apparel > Shirts,Shirts,true,Size,S,Blue,'0012,shopify,4,deny,30.00,40.00,https://cdn.example.com/1.jpg,,active
      shirt,,,,,,,M,Blue,SH-M,shopify,0,deny,32.00,,https://cdn.example.com/2.jpg,https://cdn.example.com/m.jpg,
      shirt,,,,,,,L,Blue,,shopify,-2,continue,34.00,,,,
      shirt,,,,,,,,,,,,,,,https://cdn.example.com/3.jpg,,
      red-bag,Red shopper,,Bags,,true,Title,Default Title,,BAG,,0,deny,1.95,,https://cdn.example.com/bag.jpg,,active
      mug,Mug,,,,true,Title,Default Title,,MUG,,0,deny,3.50,,,,draft
      """;

  private Product product(String codeOrName) {
    return new Products(shop.shop).find(codeOrName).orElseThrow();
  }

  @Test
  void withNoCatalogueAProductHasItsCommonestNameAndUsualRecentPrice() {
    shop.load(Kind.ORDERS, ORDERS);
    assertThat(product("BAG"))
        .isEqualTo(
            new Product(
                "BAG", "RED BAG", new BigDecimal("1.65"), false, null, null, null, null, true));
    assertThat(product("crimson bag").sku()).isEqualTo("BAG");
    assertThat(shop.profile("4").recommendations().get(0).price()).isEqualTo("1.65");
    assertThat(
            new Products(TestShop.on(database, "2025-06-01").shop)
                .find("BAG")
                .orElseThrow()
                .price())
        .isEqualTo("0.99");
  }

  @Test
  void aConditionKnowsEveryNameOfAProductAndEverySpellingOfACountry() {
    shop.load(Kind.ORDERS, ORDERS);
    assertThat(shop.who("{'field':'product','op':'=','value':'Red bag'}"))
        .containsExactly("1", "2", "3");
    assertThat(shop.who("{'field':'product','op':'contains','value':'crimson'}"))
        .containsExactly("1", "2", "3");
    assertThat(shop.who("{'field':'product','op':'=','value':'damaged'}")).isEmpty();
    assertThat(shop.who("{'field':'country','op':'=','value':'Ireland'}")).containsExactly("1");
    assertThat(shop.who("{'field':'country','op':'!=','value':'IE'}"))
        .containsExactly("2", "3", "4");
  }

  @Test
  void shopifysVariantsTakeWhatOnlyTheFirstRowSays() {
    ImportReport report = shop.load(Kind.PRODUCTS, SHOPIFY);
    assertThat(report.changes().newProducts()).isEqualTo(5);
    assertThat(product("0012").on("https://shop.example.com/"))
        .isEqualTo(
            new Product(
                "0012",
                "Linen shirt - S / Blue",
                new BigDecimal("30.00"),
                true,
                "https://cdn.example.com/1.jpg",
                "https://shop.example.com/products/shirt",
                "Shirts",
                4L,
                true));
    assertThat(product("SH-M"))
        .extracting(Product::image, Product::available)
        .containsExactly("https://cdn.example.com/m.jpg", false);
    assertThat(product("Linen shirt - L / Blue"))
        .extracting(Product::stock, Product::available)
        .containsExactly(-2L, true);
    assertThat(product("BAG"))
        .extracting(Product::name, Product::category, Product::stock, Product::available)
        .containsExactly("Red shopper", "Bags", null, true);
    assertThat(product("MUG").available()).isFalse();
    assertThat(product("BAG").variables()).containsEntry("url", "");
  }

  @Test
  void theCatalogueComesBeforeTheOrdersUntilItsImportIsUndone() {
    shop.load(Kind.ORDERS, ORDERS);
    assertThat(shop.profile("1").recommendations()).extracting("sku").containsExactly("MUG");
    assertThat(shop.load(Kind.PRODUCTS, SHOPIFY, "dryRun=true").changes().newProducts())
        .isEqualTo(5);
    assertThat(product("BAG").price()).isEqualTo("1.65");

    long first = shop.load(Kind.PRODUCTS, SHOPIFY).number();
    assertThat(shop.profile("1").recommendations())
        .as("the mug is a draft")
        .extracting("sku")
        .doesNotContain("MUG");
    ImportReport stock = shop.load(Kind.PRODUCTS, "SKU,Stock\nBAG,0\n");
    assertThat(stock.changes().updatedProducts()).isEqualTo(1);
    assertThat(product("red bag"))
        .extracting(Product::name, Product::price, Product::available)
        .containsExactly("Red shopper", new BigDecimal("1.95"), false);

    shop.imports.history().undo(stock.number());
    assertThat(product("BAG").available()).isTrue();
    shop.imports.history().undo(first);
    assertThat(product("BAG"))
        .extracting(Product::name, Product::listed)
        .containsExactly("RED BAG", false);
  }

  @Test
  void anAgentSearchesByWordsOfANameOrCategory() {
    shop.load(Kind.ORDERS, ORDERS);
    shop.load(Kind.PRODUCTS, SHOPIFY);
    assertThat(shop.call("find_products", "{'query':'bags RED'}").findValuesAsText("price"))
        .containsExactly("1.95");
    assertThat(shop.call("find_products", "{'query':'shirts blue'}").path("total").asInt())
        .isEqualTo(3);
    assertThat(shop.call("find_products", "{'query':'%'}").path("note").asText())
        .startsWith("No product");
  }

  @Test
  void whatCannotBeUsedIsRefusedOrReported() {
    assertThatThrownBy(() -> shop.load(Kind.PRODUCTS, ORDERS)).hasMessageContaining("holds orders");
    assertThatThrownBy(() -> shop.load(Kind.PRODUCTS, "SKU,Price\nA,free\n"))
        .hasMessageContaining("Line 2: Price 'free'");
    ImportReport report =
        shop.load(
            Kind.PRODUCTS,
            """
        SKU,Name,Regular price,Sale price,Images,In stock?
        A,Cup,4,3,"https://example.com/a.jpg, https://example.com/b.jpg",1
        B,Jug,9,,jug.jpg,0
        B,Jug,8,,,0
        """);
    assertThat(report.problems())
        .extracting(ImportReport.Problem::message)
        .satisfiesExactly(
            image -> assertThat(image).contains("'jug.jpg' is not an address"),
            repeat -> assertThat(repeat).contains("further up too"),
            sale -> assertThat(sale).contains("'Sale price'"));
    assertThat(product("A").image()).isEqualTo("https://example.com/a.jpg");
    assertThat(product("B"))
        .extracting(Product::price, Product::available)
        .containsExactly(new BigDecimal("8.00"), false);
  }
}
