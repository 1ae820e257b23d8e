package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.content.EventItems.Item;
import dev.pleat.marketing.product.Product;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a template can name. */
final class Variables {
  static final String PRODUCTS = "products";

  private static final LocalDate SOME_DAY = LocalDate.of(2025, 3, 14);
  private static final Product APRON =
      new Product(
          "A-17",
          "Linen apron",
          new BigDecimal("24.00"),
          true,
          "https://shop.example/apron.jpg",
          "https://shop.example/apron",
          "Kitchen",
          8L,
          true);

  /**
   * In an example, something that has whatever keys the shop's data gives it.
   *
   * @param shown a key to show a model
   * @param each an example of every key's value, or null if they differ
   */
  record AnyKeys(String shown, @Nullable Object each) {
    @JsonValue
    Map<String, Object> toJson() {
      return Map.of(shown, requireNonNullElse(each, "anything"));
    }
  }

  private Variables() {}

  static Map<String, Object> of(
      Addressee addressee, Brand brand, Map<String, Object> products, String unsubscribeUrl) {
    Map<String, Object> all = new HashMap<>(addressee.activity());
    all.put("customer", addressee.profile().variables(brand.website()));
    all.put("brand", brand(brand));
    all.put(PRODUCTS, products);
    all.put("unsubscribe_url", unsubscribeUrl);
    all.replaceAll((name, value) -> withoutBlanks(value));
    return all;
  }

  /** A blank is left out, so that it is nil, and false in an {@code if}. */
  private static Object withoutBlanks(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().filter(Objects::nonNull).map(Variables::withoutBlanks).toList();
    }
    if (!(value instanceof Map<?, ?> map)) {
      return value;
    }
    Map<Object, Object> kept = new LinkedHashMap<>();
    map.forEach(
        (key, inner) -> {
          if (inner != null && !inner.equals("")) {
            kept.put(key, withoutBlanks(inner));
          }
        });
    return kept;
  }

  static Map<String, Object> cart(
      @Nullable String url, @Nullable BigDecimal total, List<Item> items) {
    return new TreeMap<>(
        Map.of(
            "url",
            requireNonNullElse(url, ""),
            "total",
            requireNonNullElse(total, ""),
            "items",
            items(items)));
  }

  static Map<String, Object> order(
      @Nullable String number, LocalDate date, @Nullable BigDecimal total, List<Item> items) {
    return new TreeMap<>(
        Map.of(
            "number",
            requireNonNullElse(number, ""),
            "date",
            date.toString(),
            "total",
            requireNonNullElse(total, ""),
            "items",
            items(items)));
  }

  static Map<String, Object> event(
      String name, LocalDate date, List<Item> items, Object properties) {
    return new TreeMap<>(
        Map.of(
            "name",
            name,
            "date",
            date.toString(),
            "items",
            items(items),
            "properties",
            properties));
  }

  /** Every name, each with a made-up value of the right kind. */
  static Map<String, Object> example(List<String> attributes, Brand brand) {
    var customer =
        new Profile(
            0,
            "1042",
            "ada@example.com",
            "+447700900123",
            "Ada",
            "Byron",
            "Portugal",
            ZoneOffset.UTC,
            List.of(),
            attributes.stream().collect(Collectors.toMap(name -> name, name -> "text")),
            new BigDecimal("1250.50"),
            6,
            SOME_DAY,
            120L,
            45L,
            new Profile.Prediction("at_risk", 2, 4, 5, 0.62, 1.8, new BigDecimal("340.00")),
            List.of(APRON));
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("customer", customer.variables(brand.website()));
    all.putAll(madeUpActivity(APRON, new AnyKeys("NAME", null)));
    all.put(PRODUCTS, new AnyKeys("SKU", APRON.variables()));
    all.put("brand", brand(brand));
    all.put("unsubscribe_url", "https://shop.example/unsubscribe");
    return all;
  }

  /** For a preview of somebody who has none. */
  static Map<String, Object> madeUpActivity() {
    return madeUpActivity(
        new Product(APRON.sku(), APRON.name(), APRON.price(), true, null, null, null, null, true),
        Map.of());
  }

  private static Map<String, Object> madeUpActivity(Product product, Object properties) {
    var total = new BigDecimal("48.00");
    var item = new Item(product, BigDecimal.valueOf(2), null);
    return new TreeMap<>(
        Map.of(
            Activities.CART, cart("https://shop.example/cart", total, List.of(item)),
            Activities.ORDER,
                order(
                    "1001",
                    SOME_DAY,
                    total,
                    List.of(new Item(product, item.quantity(), product.price()))),
            Activities.EVENT, event("Product Viewed", SOME_DAY, List.of(item), properties)));
  }

  private static List<Map<String, Object>> items(List<Item> items) {
    return items.stream().map(Item::variables).toList();
  }

  private static Map<String, Object> brand(Brand brand) {
    return new TreeMap<>(
        Map.of(
            "name",
            brand.name(),
            "website",
            brand.website(),
            "postal_address",
            brand.postalAddress()));
  }
}
