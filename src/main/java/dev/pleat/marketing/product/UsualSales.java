package dev.pleat.marketing.product;

import dev.pleat.marketing.shop.Batch;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Database;
import dev.pleat.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Works out each product's commonest name and usual recent price. The last sale is a poor guide to
 * either: it may be a trade price, a mistake or a note from the warehouse.
 */
final class UsualSales {
  /** A price is recent if it was paid within this many days of the product's last sale. */
  private static final int RECENT_DAYS = 90;

  private static final String PURCHASES =
      """
      SELECT l.product_id, o.placed_at, o.customer_id, l.name_number, l.amount, l.quantity
      FROM orders o JOIN order_lines l ON l.order_id = o.id
      WHERE o.placed_at < ? AND o.voided = 0 AND l.quantity > 0 AND l.amount > 0
      ORDER BY o.placed_at DESC, o.id DESC""";

  private final long recentFrom;
  private final Map<Integer, Integer> names = new LinkedHashMap<>();
  private final Map<Long, Integer> prices = new LinkedHashMap<>();

  /** Known customers are the ones who get messages, and may pay other prices than passers-by. */
  private final Map<Long, Integer> customersPrices = new LinkedHashMap<>();

  private long purchases;

  private UsualSales(long lastSoldAt) {
    this.recentFrom = lastSoldAt - Duration.ofDays(RECENT_DAYS).toSeconds();
  }

  static Database.Change plan(Sql sql, ShopStatus shop) throws SQLException {
    Map<Long, UsualSales> products = new HashMap<>();
    Clause.of(PURCHASES, shop.cutoff())
        .forEach(
            sql,
            row -> {
              long at = row.getLong(2);
              products.computeIfAbsent(row.getLong(1), id -> new UsualSales(at)).add(at, row);
            });
    return writing -> store(writing, products);
  }

  private void add(long at, ResultSet row) throws SQLException {
    purchases++;
    int name = row.getInt(4);
    if (!row.wasNull()) {
      names.merge(name, 1, Integer::sum);
    }
    if (at >= recentFrom) {
      long price = Math.round(1e6 * (double) row.getLong(5) / (double) row.getLong(6));
      (row.getLong(3) == 0 ? prices : customersPrices).merge(price, 1, Integer::sum);
    }
  }

  private static void store(Sql sql, Map<Long, UsualSales> products) throws SQLException {
    sql.update("DELETE FROM product_sales");
    String insert =
        "INSERT INTO product_sales VALUES (?, (SELECT name FROM product_names WHERE product_id = ? AND number = ?), ?, ?)";
    try (Batch batch = new Batch(sql, insert)) {
      for (var product : products.entrySet()) {
        UsualSales sales = product.getValue();
        long price =
            commonest(sales.customersPrices).or(() -> commonest(sales.prices)).orElseThrow();
        batch.add(
            product.getKey(),
            product.getKey(),
            commonest(sales.names).orElse(-1),
            price,
            sales.purchases);
      }
      batch.flush();
    }
  }

  /** A tie goes to the one that was counted first, which is the latest. */
  private static <T> Optional<T> commonest(Map<T, Integer> counts) {
    return counts.entrySet().stream()
        .reduce((best, next) -> next.getValue() > best.getValue() ? next : best)
        .map(Map.Entry::getKey);
  }
}
