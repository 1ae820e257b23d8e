package dev.pleat.marketing.prediction;

import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.TreeSet;

/**
 * Streams the customers who have bought, one at a time, from the orders before the shop's cutoff.
 */
final class Buyers {
  private static final double MICROS = 1e6;

  private final ShopStatus shop;
  private final Visitor visitor;
  private final TreeSet<Long> purchaseDays = new TreeSet<>();
  private long customer;
  private double gross;
  private double repeatGross;
  private double net;

  @FunctionalInterface
  interface Visitor {
    void visit(Buyer buyer) throws SQLException;
  }

  private Buyers(ShopStatus shop, Visitor visitor) {
    this.shop = shop;
    this.visitor = visitor;
  }

  static void forEach(Sql sql, ShopStatus shop, Visitor visitor) throws SQLException {
    Buyers buyers = new Buyers(shop, visitor);
    Clause.of(
            """
            SELECT customer_id, placed_at, gross, net FROM orders
            WHERE customer_id IS NOT NULL AND placed_at < ? ORDER BY customer_id, placed_at""",
            shop.cutoff())
        .forEach(sql, buyers::add);
    buyers.close();
  }

  private void add(ResultSet order) throws SQLException {
    if (order.getLong(1) != customer) {
      close();
      customer = order.getLong(1);
    }
    net += order.getLong(4) / MICROS;
    double bought = order.getLong(3) / MICROS;
    if (bought <= 0) {
      return;
    }
    long day = shop.dayOf(order.getLong(2)).toEpochDay();
    purchaseDays.add(day);
    gross += bought;
    repeatGross += day == purchaseDays.first() ? 0 : bought;
  }

  private void close() throws SQLException {
    if (!purchaseDays.isEmpty()) {
      int repeats = purchaseDays.size() - 1;
      double kept = Math.max(0, net) / gross;
      visitor.visit(
          new Buyer(
              customer,
              repeats,
              (purchaseDays.last() - purchaseDays.first()) / 7.0,
              (shop.horizon().toEpochDay() - purchaseDays.first()) / 7.0,
              repeats == 0 ? 0 : kept * repeatGross / repeats,
              net));
    }
    purchaseDays.clear();
    gross = 0;
    repeatGross = 0;
    net = 0;
  }
}
