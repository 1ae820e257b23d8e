package dev.pleat.marketing.journey;

import dev.pleat.marketing.shop.Activity;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** Purchases and imported events, asked about in one way. Times are on the shop's calendar. */
final class CustomerEvents {
  private CustomerEvents() {}

  /** The id of the newest one, to use as a cursor. */
  static long latest(Sql sql, String name) throws SQLException {
    return isPurchase(name) ? sql.number("SELECT MAX(id) FROM orders") : Activity.lastEventId(sql);
  }

  /** Those that were imported after a cursor, in the order of their arrival. */
  static List<Activity.Event> after(Sql sql, String name, long cursor) throws SQLException {
    if (!isPurchase(name)) {
      return Activity.eventsAfter(sql, name, cursor, Integer.MAX_VALUE);
    }
    return sql.list(
        """
        SELECT id, customer_id, placed_at FROM orders
        WHERE id > ? AND gross > 0 AND customer_id IS NOT NULL ORDER BY id""",
        row ->
            new Activity.Event(
                row.getLong(1), row.getLong(2), Instant.ofEpochSecond(row.getLong(3))),
        cursor);
  }

  /** Whether a customer had one in a window, both ends included. */
  static boolean between(Sql sql, long customer, String name, Instant from, Instant to)
      throws SQLException {
    Instant until = to.plusSeconds(1);
    return isPurchase(name)
        ? Activity.spend(sql, customer, from, until).purchases() > 0
        : Activity.did(sql, customer, name, from, until);
  }

  static boolean isPurchase(String name) {
    return name.equalsIgnoreCase(Step.Wait.PURCHASE);
  }
}
