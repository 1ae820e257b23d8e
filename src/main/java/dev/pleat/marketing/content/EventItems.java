package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.product.Products;
import dev.pleat.sql.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads products, totals and links from an event's properties, as Segment's ecommerce events and
 * their like name them.
 *
 * @param seen the products looked up so far, as many people have the same ones
 */
record EventItems(Sql sql, String website, Map<String, Optional<Product>> seen) {
  static final int MOST_ITEMS = 100;
  private static final Pattern LINK = Pattern.compile("(?i)https?://[^\\s\\p{Cntrl}<>\"]{1,2000}");
  private static final Pattern AMOUNT = Pattern.compile("\\d{1,12}(\\.\\d{1,12})?");

  /** A product in a cart or an order. */
  record Item(Product product, BigDecimal quantity, @Nullable BigDecimal paid) {
    Map<String, Object> variables() {
      Map<String, Object> all = new LinkedHashMap<>(product.variables());
      all.put("quantity", new BigDecimal(quantity.stripTrailingZeros().toPlainString()));
      all.put("paid", requireNonNullElse(paid, ""));
      return all;
    }

    Item times(BigDecimal other) {
      return new Item(product, other, paid);
    }
  }

  static boolean listsProducts(JsonNode properties) {
    return list(properties).isArray();
  }

  /**
   * The products that the event lists, or else the one that it is about. The catalogue fills their
   * gaps.
   */
  List<Item> items(JsonNode properties) throws SQLException {
    List<Item> items = new ArrayList<>();
    if (!listsProducts(properties)) {
      item(properties).ifPresent(items::add);
    }
    for (JsonNode each : list(properties).valueStream().limit(MOST_ITEMS).toList()) {
      item(each).ifPresent(items::add);
    }
    return items;
  }

  /**
   * Where the cart or the order is. In an event about one product, {@code url} is that product's.
   */
  static @Nullable String link(JsonNode properties) {
    String link = link(properties, "checkouturl", "abandonedcheckouturl", "carturl");
    return link == null && listsProducts(properties) ? link(properties, "url") : link;
  }

  static @Nullable BigDecimal total(JsonNode properties) {
    return amount(properties, "total", "totalprice", "value", "revenue");
  }

  static @Nullable String orderNumber(JsonNode properties) {
    return text(properties, "ordernumber", "orderid");
  }

  /** One that the shop does not know is called by its code. */
  Product product(String code) throws SQLException {
    if (!seen.containsKey(code)) {
      seen.put(code, Products.find(sql, code));
    }
    return seen.getOrDefault(code, Optional.empty())
        .orElse(new Product(code, code, null, false, null, null, null, null, true))
        .on(website);
  }

  private Optional<Item> item(JsonNode json) throws SQLException {
    String sku = text(json, "sku", "productid", "itemid");
    String name = text(json, "productname", "itemname", "name", "title");
    if (sku == null && name == null) {
      return Optional.empty();
    }
    String key = requireNonNullElse(sku, name);
    Product known = product(key);
    BigDecimal price = amount(json, "price", "itemprice");
    String image = link(json, "imageurl", "image");
    String url = link(json, "producturl", "url");
    var product =
        new Product(
            known.sku(),
            requireNonNullElse(name, known.name()),
            price == null ? known.price() : price,
            known.listed(),
            image == null ? known.image() : image,
            url == null ? known.url() : url,
            known.category(),
            known.stock(),
            known.available());
    return Optional.of(
        new Item(product, requireNonNullElse(amount(json, "quantity"), BigDecimal.ONE), null));
  }

  private static JsonNode list(JsonNode properties) {
    return named(properties, "products", "lineitems", "items")
        .filter(JsonNode::isArray)
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static @Nullable String link(JsonNode json, String... names) {
    return texts(json, names).filter(LINK.asMatchPredicate()).findFirst().orElse(null);
  }

  private static @Nullable BigDecimal amount(JsonNode json, String... names) {
    return texts(json, names)
        .filter(AMOUNT.asMatchPredicate())
        .map(BigDecimal::new)
        .findFirst()
        .orElse(null);
  }

  private static @Nullable String text(JsonNode json, String... names) {
    return texts(json, names).findFirst().orElse(null);
  }

  private static Stream<String> texts(JsonNode json, String... names) {
    return named(json, names)
        .filter(value -> value.isTextual() || value.isNumber())
        .map(value -> value.asText().strip())
        .filter(text -> !text.isEmpty());
  }

  /**
   * In the order of the names, which match {@code image_url}, {@code imageUrl} and {@code ImageURL}
   * alike.
   */
  private static Stream<JsonNode> named(JsonNode json, String... names) {
    return Stream.of(names)
        .flatMap(
            name ->
                json.propertyStream()
                    .filter(entry -> entry.getKey().replaceAll("[_ $]", "").equalsIgnoreCase(name))
                    .map(Map.Entry::getValue));
  }
}
