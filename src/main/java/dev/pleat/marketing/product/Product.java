package dev.pleat.marketing.product;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.shop.Columns;
import dev.pleat.marketing.shop.Money;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A product as a customer should see it.
 *
 * @param name the catalogue's, or else the one that it was most often bought under
 * @param price the catalogue's, or else its usual recent price; null if it was never priced
 * @param listed whether the price is the catalogue's
 * @param url a whole address, or a path on the shop's website: see {@link #on}
 * @param stock null if it is not counted
 * @param available false if the catalogue says that it is sold out or not published
 */
public record Product(
    String sku,
    String name,
    @Nullable BigDecimal price,
    boolean listed,
    @Nullable String image,
    @Nullable String url,
    @Nullable String category,
    @Nullable Long stock,
    boolean available) {
  /** Reads a row of the view {@code product_details}. */
  public static Product read(ResultSet row) throws SQLException {
    Long price = Columns.optionalLong(row, "price");
    return new Product(
        row.getString("sku"),
        row.getString("name"),
        price == null ? null : Money.rounded(price),
        Columns.optionalLong(row, "listed_price") != null,
        row.getString("image"),
        row.getString("url"),
        row.getString("category"),
        Columns.optionalLong(row, "stock"),
        row.getInt("available") == 1);
  }

  /** This product with a link that a message can use. A path needs a website, or is dropped. */
  public Product on(@Nullable String website) {
    if (url == null || !url.startsWith("/")) {
      return this;
    }
    String link =
        website == null || website.isBlank() ? null : website.replaceFirst("/+$", "") + url;
    return new Product(sku, name, price, listed, image, link, category, stock, available);
  }

  /**
   * The product for a template. Every product has the same keys, and a blank is the empty string.
   */
  public Map<String, Object> variables() {
    Map<String, Object> all = new LinkedHashMap<>();
    BiConsumer<String, @Nullable Object> put =
        (key, value) -> all.put(key, requireNonNullElse(value, ""));
    put.accept("sku", sku);
    put.accept("name", name);
    put.accept("price", price);
    put.accept("image", image);
    put.accept("url", on(null).url());
    put.accept("category", category);
    put.accept("stock", stock);
    put.accept("available", available);
    return all;
  }
}
