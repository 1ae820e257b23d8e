package dev.pleat.marketing.imports;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The products that an import of orders meets, each with every name that it was bought under. */
final class SoldProducts {
  private static final int MOST_HELD = 50_000;
  private static final int MOST_NAMES = 100;
  private static final Pattern NOT_GOODS =
      Pattern.compile(
          "(?i)(\\w+ )?(postage|carriage|shipping|delivery|discount|commission|fees?|charges)"
              + "|manual|samples|tip|adjust(ment)?( .*)?|.*gift (card|voucher).*");

  private final Statements statements;
  private final Journal journal;
  private final Map<String, Product> held = new HashMap<>();
  private long lastId;
  private long lastStoredId;

  private static final class Product {
    final long id;
    final List<String> names = new ArrayList<>();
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

  SoldProducts(Statements statements, Journal journal) throws SQLException {
    this.statements = statements;
    this.journal = journal;
    this.lastId = journal.highestId(Unit.PRODUCT);
    this.lastStoredId = lastId;
  }

  /** Stores a line of an order, and its product if that is new. */
  void addLine(long order, OrderRow.Line line, long at) throws SQLException {
    Product product = product(line.sku(), line.name());
    Integer nameNumber = null;
    if (line.isPurchase() && !line.name().isEmpty()) {
      if (!product.names.contains(line.name()) && product.names.size() < MOST_NAMES) {
        product.names.add(line.name());
      }
      int place = product.names.indexOf(line.name());
      nameNumber = place < 0 ? null : place;
    }
    if (line.isPurchase() && at >= product.pricedAt) {
      product.name = line.name().isEmpty() ? product.name : line.name();
      product.price = line.price();
      product.pricedAt = at;
    }
    statements.later(
        "INSERT INTO order_lines VALUES (?, ?, ?, ?, ?)",
        order,
        product.id,
        line.quantity(),
        line.amount(),
        nameNumber);
  }

  private Product product(String sku, String name) throws SQLException {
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
      if (product.id <= lastStoredId) {
        product.names.addAll(
            statements
                .sql()
                .texts(
                    "SELECT name FROM product_names WHERE product_id = ? ORDER BY number",
                    product.id));
      }
      held.put(sku, product);
    }
    return product;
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
      for (int number = 0; number < product.names.size(); number++) {
        statements.later(
            "INSERT INTO product_names VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            product.id,
            number,
            product.names.get(number));
      }
    }
    statements.flush();
    held.clear();
    lastStoredId = lastId;
  }
}
