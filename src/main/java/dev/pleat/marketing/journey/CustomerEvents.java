package dev.pleat.marketing.journey;

import dev.pleat.marketing.shop.Activity;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.OrderEvents;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Purchases and imported events, asked about in one way. Times are on the shop's calendar. */
final class CustomerEvents {
  private CustomerEvents() {}

  /** Something that a customer did. It is either an event or an order. */
  record Trigger(long customer, Instant at, @Nullable Long event, @Nullable Long order) {}

  /**
   * How far a campaign has read.
   *
   * @param own the last order for a start on a purchase, and otherwise the last event
   * @param orderEvent the last event, for a start on a purchase
   */
  record Cursor(long own, long orderEvent) {}

  static Cursor latest(Sql sql, String name) throws SQLException {
    long event = Activity.lastEventId(sql);
    return new Cursor(isPurchase(name) ? sql.number("SELECT MAX(id) FROM orders") : event, event);
  }

  /** Those that were imported after one cursor and by another, in the order of their arrival. */
  static List<Trigger> between(Sql sql, Start.OnEvent start, Cursor after, Cursor by)
      throws SQLException {
    Sql.Row<Trigger> event =
        row ->
            new Trigger(
                row.getLong(2), Instant.ofEpochSecond(row.getLong(3)), row.getLong(1), null);
    if (!isPurchase(start.event())) {
      return Clause.of(
              "SELECT id, customer_id, occurred_at FROM customer_events x WHERE id > ? AND id <= ? AND",
              after.own(),
              by.own())
          .then(start.events(sql.dialect()))
          .then("ORDER BY id")
          .rows(sql, event);
    }
    List<Trigger> purchases =
        new ArrayList<>(
            sql.list(
                "SELECT id, customer_id, occurred_at FROM order_events WHERE id > ? AND id <= ? ORDER BY id",
                event,
                after.orderEvent(),
                by.orderEvent()));
    purchases.addAll(
        sql.list(
            "SELECT id, customer_id, placed_at FROM orders WHERE id > ? AND id <= ? AND gross > 0 AND customer_id IS NOT NULL ORDER BY id",
            row ->
                new Trigger(
                    row.getLong(2), Instant.ofEpochSecond(row.getLong(3)), null, row.getLong(1)),
            after.own(),
            by.own()));
    return purchases;
  }

  /** Whether a customer had one in a window, both ends included. */
  static boolean had(Sql sql, long customer, String name, Instant from, Instant to)
      throws SQLException {
    Instant until = to.plusSeconds(1);
    return isPurchase(name)
        ? Activity.spend(sql, customer, from, until).purchases() > 0
            || OrderEvents.any(sql, customer, from, until)
        : Activity.did(sql, customer, name, from, until);
  }

  static boolean isPurchase(String name) {
    return name.equalsIgnoreCase(Step.Wait.PURCHASE);
  }
}
