package dev.pleat.marketing.shop;

import dev.pleat.sql.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** What customers did, by the clock: the as-of date hides nothing here. */
public final class Activity {
  private Activity() {}

  /** A customer's purchases in a window, and their net spend in it, refunds included. */
  public record Spend(long purchases, BigDecimal net) {}

  /** The spend from one instant up to, but not including, another. */
  public static Spend spend(Sql sql, long customer, Instant from, Instant until)
      throws SQLException {
    return sql.first(
            """
            SELECT COUNT(*) FILTER (WHERE gross > 0), COALESCE(SUM(net), 0) FROM orders
            WHERE customer_id = ? AND placed_at >= ? AND placed_at < ?""",
            row -> new Spend(row.getLong(1), Money.exact(row.getLong(2))),
            customer,
            from.getEpochSecond(),
            until.getEpochSecond())
        .orElseThrow();
  }

  /** Whether a customer has an event of this name, in any case, in a window. */
  public static boolean did(Sql sql, long customer, String event, Instant from, Instant until)
      throws SQLException {
    return sql.number(
            """
            SELECT COUNT(*) FROM customer_events
            WHERE customer_id = ? AND LOWER(name) = LOWER(?) AND occurred_at >= ? AND occurred_at < ?""",
            customer,
            event,
            from.getEpochSecond(),
            until.getEpochSecond())
        > 0;
  }

  /** The names of all events, the commonest first. */
  public static List<String> eventNames(Sql sql) throws SQLException {
    return sql.texts("SELECT name FROM customer_events GROUP BY name ORDER BY COUNT(*) DESC, name");
  }

  /** The id of the newest event, or 0. Ids rise in the order of arrival. */
  public static long lastEventId(Sql sql) throws SQLException {
    return sql.number("SELECT MAX(id) FROM customer_events");
  }
}
