package dev.pleat.marketing.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Refusal;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores the catalogue. A file changes only the details that it has a column for, so a file of
 * stock levels leaves prices and pictures as they were.
 */
final class ProductLoader implements Loader {
  private static final Pattern WEB_ADDRESS =
      Pattern.compile("(?i)https?://[^\\s\\p{Cntrl}<>\"]{1,2000}");
  private static final Pattern NEXT_ADDRESS = Pattern.compile("(?i)\\s*[,|;]\\s*(?=https?://)");
  private static final Set<String> HIDDEN =
      Set.of("draft", "archived", "private", "inactive", "disabled", "discontinued");
  private static final Set<String> SOLD_OUT = Set.of("outofstock", "soldout", "unavailable");
  private static final Set<String> TO_BE_HAD =
      Set.of("instock", "available", "preorder", "backorder", "onbackorder");
  private static final List<Column> OPTIONS =
      List.of(Column.OPTION1, Column.OPTION2, Column.OPTION3);

  private final Job job;
  private final Header header;
  private final ShopStatus shop;
  private @Nullable Parent parent;

  /** What Shopify gives only on the first row of a product, for all of its variants. */
  private record Parent(
      String handle,
      String title,
      @Nullable String image,
      @Nullable String category,
      boolean published) {}

  ProductLoader(Job job, Header header) throws SQLException {
    if (header.holdsOrders()) {
      throw Refusal.invalid(
          "This file holds orders. Import it as orders: Pleat then knows its products' names and usual prices.");
    }
    this.job = job;
    this.header = header;
    this.shop = job.shop().status(job.statements().sql());
  }

  @Override
  public boolean load(Cells row) throws SQLException {
    Parent product = parentOf(row);
    if (holdsOnlyAnotherPicture(row)) {
      return false;
    }
    String name = nameOf(product, row);
    String code = row.id(Column.SKU);
    // Orders know a product with no code by its name, too.
    String sku = code == null ? Texts.key(name) : code;
    if (sku.isEmpty()) {
      throw new BadRow("The row has no product code or name to know it by.");
    }
    store(sku, details(product, name, row));
    return true;
  }

  private Parent parentOf(Cells row) {
    String handle = row.text(Column.HANDLE);
    if (parent == null || handle.isEmpty() || !handle.equals(parent.handle())) {
      boolean hidden =
          HIDDEN.contains(Texts.letters(row.text(Column.STATUS)))
              || Texts.isNo(row.text(Column.PUBLISHED))
              || row.text(Column.PUBLISHED).equals("-1");
      // Shopify's Type is the shop's own category. WooCommerce's is "simple" or "variable".
      String category =
          header.has(Column.HANDLE) && !row.text(Column.TYPE).isEmpty()
              ? row.text(Column.TYPE)
              : row.optional(Column.CATEGORY);
      parent =
          new Parent(
              handle, row.text(Column.PRODUCT), address(row, Column.IMAGE), category, !hidden);
    }
    return parent;
  }

  private static boolean holdsOnlyAnotherPicture(Cells row) {
    return !row.text(Column.HANDLE).isEmpty()
        && Stream.of(Column.PRODUCT, Column.SKU, Column.PRICE, Column.OPTION1)
            .allMatch(column -> row.text(column).isEmpty());
  }

  /** A variant is named as Shopify's orders name it: {@code Shirt - M / Blue}. */
  private static String nameOf(Parent product, Cells row) {
    String options =
        OPTIONS.stream()
            .map(row::text)
            .filter(value -> !value.isEmpty() && !value.equals("Default Title"))
            .collect(joining(" / "));
    return options.isEmpty() || product.title().isEmpty()
        ? product.title()
        : product.title() + " - " + options;
  }

  /** The catalogue's columns that this file speaks of, with this row's values. */
  private Map<String, @Nullable Object> details(Parent product, String name, Cells row) {
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    if (!name.isEmpty()) {
      details.put("name", name);
    }
    if (hasAny(Column.PRICE)) {
      details.put("price", price(row));
    }
    if (hasAny(Column.IMAGE, Column.VARIANT_IMAGE)) {
      String own = address(row, Column.VARIANT_IMAGE);
      details.put("image", own == null ? product.image() : own);
    }
    if (hasAny(Column.URL, Column.HANDLE)) {
      String url = address(row, Column.URL);
      details.put(
          "url",
          url != null || product.handle().isEmpty()
              ? url
              : "/products/" + URLEncoder.encode(product.handle(), UTF_8));
    }
    if (hasAny(Column.CATEGORY) || product.category() != null) {
      details.put("category", product.category());
    }
    if (hasAny(Column.STOCK, Column.IN_STOCK)) {
      Long stock = stock(row);
      details.put("stock", stock);
      details.put("in_stock", isInStock(row, stock) ? 1 : 0);
    }
    if (hasAny(Column.PUBLISHED, Column.STATUS)) {
      details.put("published", product.published() ? 1 : 0);
    }
    return details;
  }

  private boolean hasAny(Column... columns) {
    return Stream.of(columns).anyMatch(header::has);
  }

  private @Nullable Long price(Cells row) {
    String currency = row.text(Column.CURRENCY);
    if (!currency.isEmpty()
        && shop.currency() != null
        && !currency.equalsIgnoreCase(shop.currency())) {
      throw row.bad(Column.CURRENCY, "is not the shop's currency, " + shop.currency() + ".");
    }
    Long price = row.optionalMicros(Column.PRICE);
    if (price != null && price < 0) {
      throw row.bad(Column.PRICE, "is below zero.");
    }
    return price;
  }

  /** Shopify writes 0 for a product whose stock it does not track. */
  private @Nullable Long stock(Cells row) {
    boolean untracked = header.has(Column.TRACKER) && row.text(Column.TRACKER).isEmpty();
    String text = row.text(Column.STOCK);
    if (untracked || Texts.isNothing(text)) {
      return null;
    }
    return text.matches("'?-\\d{1,9}")
        ? Long.valueOf(text.replace("'", ""))
        : row.count(Column.STOCK);
  }

  private boolean isInStock(Cells row, @Nullable Long stock) {
    String said = Texts.letters(row.text(Column.IN_STOCK));
    String backorders = Texts.letters(row.text(Column.BACKORDERS));
    if (Texts.isYes(backorders) || Set.of("continue", "notify").contains(backorders)) {
      return true;
    }
    if (Texts.isNo(said) || SOLD_OUT.contains(said)) {
      return false;
    }
    if (Texts.isYes(said) || TO_BE_HAD.contains(said) || said.matches("0*[1-9]\\d*")) {
      return true;
    }
    if (!said.isEmpty()) {
      job.tally()
          .warn(row.complaint(Column.IN_STOCK, "is neither yes nor no, so it was left out."));
    }
    return stock == null || stock > 0;
  }

  /** The first of a cell's web addresses. */
  private static @Nullable String address(Cells row, Column column) {
    return row.checked(
        column,
        text -> {
          String first = NEXT_ADDRESS.split(text, 2)[0].replace(" ", "%20");
          return WEB_ADDRESS.matcher(first).matches() ? first : null;
        },
        "an address that starts with https:// or http://");
  }

  private void store(String sku, Map<String, @Nullable Object> details) throws SQLException {
    Statements statements = job.statements();
    if (statements
        .first(
            "SELECT 1 FROM catalogue WHERE sku = ? AND version = ?",
            row -> true,
            sku,
            shop.version())
        .isPresent()) {
      job.tally()
          .warn("Product " + BadRow.quote(sku) + " is further up too. This row replaces that one.");
    }
    job.journal().save(Unit.LISTING, sku);
    details.put("sku", sku);
    details.put("version", shop.version());
    statements.update(
        "INSERT INTO catalogue (%s) VALUES (%s) ON CONFLICT (sku) DO UPDATE SET %s"
            .formatted(
                String.join(", ", details.keySet()),
                String.join(", ", Collections.nCopies(details.size(), "?")),
                details.keySet().stream()
                    .map("%1$s = excluded.%1$s"::formatted)
                    .collect(joining(", "))),
        details.values().toArray());
  }

  @Override
  public void finish() throws SQLException {
    // Recommendations depend on what is in stock.
    job.statements().update("UPDATE shop SET orders_version = orders_version + 1");
    if (header.has(Column.HANDLE) && !header.has(Column.URL)) {
      job.tally()
          .note(
              "The file has no links, so each is made of the brand's website and the product's handle.");
    }
    String matched =
        "SELECT 1 FROM catalogue c JOIN products p ON p.sku = c.sku WHERE c.version = ? LIMIT 1";
    Sql sql = job.statements().sql();
    if (sql.number("SELECT 1 FROM products LIMIT 1") == 1
        && sql.number(matched, shop.version()) == 0) {
      job.tally().note("None of these products is on any order. Do the orders use other codes?");
    }
  }
}
