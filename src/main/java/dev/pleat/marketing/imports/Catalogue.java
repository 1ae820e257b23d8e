package dev.pleat.marketing.imports;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The products that an import meets, each with the name and price that it last sold under. */
final class Catalogue {
  private static final int MOST_HELD = 50_000;
  private static final Pattern NOT_GOODS =
      Pattern.compile(
          "(?i)(\\w+ )?(postage|carriage|shipping|delivery|discount|commission|fees?|charges)"
              + "|manual|samples|tip|adjust(ment)?( .*)?|.*gift (card|voucher).*");

  private final Statements statements;
  private final Journal journal;
  private final Map<String, Product> held = new HashMap<>();
  private long lastId;

  private static final class Product {
    final long id;
    String name;
    long price;
    long pricedAt;

    Product(long id, String name, long price, long pricedAt) {
      this.id = id;
      this.name = name;
      this.price = price;
      this.pricedAt = pricedAt;
    }
  }

  Catalogue(Statements statements, Journal journal) throws SQLException {
    this.statements = statements;
    this.journal = journal;
    this.lastId = journal.highestId(Unit.PRODUCT);
  }

  /**
   * The id of a product, which is added if new.
   *
   * @param price 0 unless this line is a purchase
   */
  long sold(String sku, String name, long price, long at) throws SQLException {
    Product product = held.get(sku);
    if (product == null) {
      if (held.size() == MOST_HELD) {
        save();
      }
      product =
          statements
              .first(
                  "SELECT id, name, price, priced_at FROM products WHERE sku = ?",
                  row ->
                      new Product(row.getLong(1), row.getString(2), row.getLong(3), row.getLong(4)),
                  sku)
              .orElseGet(() -> new Product(++lastId, name.isEmpty() ? sku : name, 0, 0));
      held.put(sku, product);
    }
    if (price > 0 && at >= product.pricedAt) {
      product.name = name.isEmpty() ? product.name : name;
      product.price = price;
      product.pricedAt = at;
    }
    return product.id;
  }

  void save() throws SQLException {
    for (var entry : held.entrySet()) {
      Product product = entry.getValue();
      journal.save(Unit.PRODUCT, product.id);
      statements.later(
          """
          INSERT INTO products (id, sku, name, price, priced_at, goods) VALUES (?, ?, ?, ?, ?, ?)
          ON CONFLICT (id) DO UPDATE SET name = excluded.name, price = excluded.price,
            priced_at = excluded.priced_at, goods = excluded.goods""",
          product.id,
          entry.getKey(),
          product.name,
          product.price,
          product.pricedAt,
          entry.getKey().isEmpty() || NOT_GOODS.matcher(product.name).matches() ? 0 : 1);
    }
    statements.flush();
    held.clear();
  }
}
