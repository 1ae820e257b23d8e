package dev.pleat.marketing.shop;

import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;

/**
 * Events such as {@code Order Completed}, which tell of a purchase before an export of orders does.
 * They count as purchases but never as sales, so that no amount is counted twice.
 */
public final class OrderEvents {
  /** How far apart two sources' times for the same thing may be. */
  private static final Duration TOLERANCE = Duration.ofHours(1);

  private static final Duration LONGEST_WITHOUT_ORDERS = Duration.ofDays(30);
  private static final Duration LONGEST_WITHOUT_EVENTS = Duration.ofDays(1);
  private static final String LAST_EVENT = "feed event";
  private static final String LAST_ORDER = "feed order";

  private OrderEvents() {}

  /**
   * A query for {@code id, customer_id, occurred_at} of those in view that no imported order
   * covers.
   */
  public static String notImported(ShopStatus shop) {
    LocalDate completeTo = shop.ordersCompleteTo();
    return """
        SELECT e.id, e.customer_id, e.occurred_at FROM order_events e
        WHERE e.occurred_at >= %1$s AND e.occurred_at < %2$s AND NOT EXISTS (
          SELECT 1 FROM orders same WHERE same.customer_id = e.customer_id
          AND same.placed_at BETWEEN e.occurred_at - %3$s AND e.occurred_at + %3$s)"""
        .formatted(
            completeTo == null ? 0 : shop.endOf(completeTo), shop.cutoff(), TOLERANCE.toSeconds());
  }

  /**
   * A join that gives customer {@code c} the count, first and last time of those events, as {@code
   * u}.
   */
  public static String join(ShopStatus shop) {
    return """
         LEFT JOIN (SELECT customer_id, COUNT(*) AS orders, MIN(occurred_at) AS first_at, MAX(occurred_at) AS last_at
        FROM (%s) events GROUP BY customer_id) u ON u.customer_id = c.id"""
        .formatted(notImported(shop));
  }

  /** The time of the last purchase, from the totals {@code t} and the {@link #join}. */
  public static String lastPurchaseSql() {
    return "CASE WHEN t.last_purchase_at IS NULL OR u.last_at > t.last_purchase_at THEN u.last_at ELSE t.last_purchase_at END";
  }

  /** Whether a customer has one from one instant up to, but not including, another. */
  public static boolean any(Sql sql, long customer, Instant from, Instant until)
      throws SQLException {
    String query =
        "SELECT 1 FROM order_events WHERE customer_id = ? AND occurred_at >= ? AND occurred_at < ? LIMIT 1";
    return sql.number(query, customer, from.getEpochSecond(), until.getEpochSecond()) == 1;
  }

  /**
   * Notes that a feed has just delivered an event. One that comes late is no sign of a live feed.
   */
  public static void delivered(Sql sql, long event, Instant occurred, Instant now)
      throws SQLException {
    if (occurred.isAfter(now.minus(TOLERANCE))) {
      note(sql, LAST_EVENT, now);
      if (sql.number("SELECT 1 FROM order_events WHERE id = ?", event) == 1) {
        note(sql, LAST_ORDER, now);
      }
    }
  }

  /**
   * Whether a feed reports orders as they happen, so that silence up to a moment means no purchase.
   */
  public static boolean areLive(Sql sql, Instant moment) throws SQLException {
    String query = "SELECT last FROM shop_counters WHERE name = ?";
    return sql.number(query, LAST_ORDER) > moment.minus(LONGEST_WITHOUT_ORDERS).getEpochSecond()
        && sql.number(query, LAST_EVENT) > moment.minus(LONGEST_WITHOUT_EVENTS).getEpochSecond();
  }

  private static void note(Sql sql, String name, Instant at) throws SQLException {
    sql.update(
        "INSERT INTO shop_counters VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET last = excluded.last",
        name,
        at.getEpochSecond());
  }
}
