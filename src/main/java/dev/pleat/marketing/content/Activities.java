package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.content.EventItems.Item;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.OrderEvents;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a person's cart, order and event for a template, inside the caller's transaction. */
final class Activities {
  static final String CART = "cart";
  static final String ORDER = "order";
  static final String EVENT = "event";
  static final List<String> NAMES = List.of(CART, ORDER, EVENT);
  static final int CART_DAYS = 30;

  private static final List<String> ADDING =
      List.of("product added", "added product", "added to cart", "add_to_cart");
  private static final List<String> REMOVING =
      List.of("product removed", "removed product", "removed from cart", "remove_from_cart");
  private static final List<String> SHOWING =
      List.of(
          "checkout started",
          "started checkout",
          "checkout_started",
          "begin_checkout",
          "cart viewed",
          "view_cart",
          "cart updated",
          "cart abandoned");
  static final List<String> CART_EVENTS =
      Stream.of(ADDING, REMOVING, SHOWING).flatMap(List::stream).toList();

  private static final int MOST_CART_EVENTS = 100;
  private static final String EVENTS = "SELECT id, name, occurred_at, properties FROM ";
  private static final String LATEST = "ORDER BY occurred_at DESC, id DESC LIMIT ";

  private final Sql sql;
  private final ShopStatus shop;

  private final EventItems reader;

  private record Event(String name, long at, JsonNode properties) {}

  private record Order(long id, String number, long at, BigDecimal total) {}

  Activities(EventItems reader, ShopStatus shop) {
    this.sql = reader.sql();
    this.shop = shop;
    this.reader = reader;
  }

  /** Those of these variables that the person has. */
  Map<String, Object> of(long customer, Trigger trigger, Set<String> wanted) throws SQLException {
    Map<String, Object> all = new HashMap<>();
    Optional<Event> event = event("customer_events", trigger.event());
    if (wanted.contains(EVENT) && event.isPresent()) {
      all.put(EVENT, variables(event.get()));
    }
    if (wanted.contains(CART)) {
      cart(customer, event.filter(any -> trigger.replay())).ifPresent(cart -> all.put(CART, cart));
    }
    if (wanted.contains(ORDER)) {
      order(customer, trigger).ifPresent(order -> all.put(ORDER, order));
    }
    return all;
  }

  private Map<String, Object> variables(Event event) throws SQLException {
    return Variables.event(
        event.name(),
        shop.dayOf(event.at()),
        reader.items(event.properties()),
        Json.MAPPER.convertValue(event.properties(), Object.class));
  }

  /** What the cart events since the last purchase add up to, now or at an earlier event. */
  private Optional<Map<String, Object>> cart(long customer, Optional<Event> asAt)
      throws SQLException {
    long until = asAt.map(event -> event.at() + 1).orElse(Long.MAX_VALUE);
    long recently =
        asAt.map(Event::at).orElse(shop.cutoff()) - Duration.ofDays(CART_DAYS).toSeconds();
    long bought =
        sql.number(
            """
        SELECT MAX(bought) FROM (
          SELECT placed_at AS bought FROM orders WHERE customer_id = ? AND gross > 0
          UNION ALL SELECT occurred_at FROM order_events WHERE customer_id = ?) purchases
        WHERE bought < ?""",
            customer,
            customer,
            asAt.map(Event::at).orElse(shop.cutoff()));
    List<Event> events =
        new ArrayList<>(
            Clause.of(
                    EVENTS
                        + "customer_events WHERE customer_id = ? AND occurred_at > ? AND occurred_at < ?",
                    customer,
                    Math.max(recently, bought),
                    until)
                .then(Clause.list(CART_EVENTS).between("AND LOWER(name) IN (", ")"))
                .then(LATEST + MOST_CART_EVENTS)
                .rows(sql, Activities::event));
    Collections.reverse(events);
    var cart = new Cart();
    for (Event event : events) {
      String name = event.name().toLowerCase(Locale.ROOT);
      List<Item> items = reader.items(event.properties());
      if (ADDING.contains(name)) {
        items.forEach(cart::add);
      } else if (REMOVING.contains(name)) {
        items.forEach(cart::remove);
      } else if (EventItems.listsProducts(event.properties())) {
        cart.replace(items, EventItems.total(event.properties()));
      }
      cart.foundAt(EventItems.link(event.properties()));
    }
    return cart.variables();
  }

  /** The purchase that started the journey, or else the latest. */
  private Optional<Map<String, Object>> order(long customer, Trigger trigger) throws SQLException {
    Optional<Event> event = event("order_events", trigger.event());
    if (event.isEmpty() && trigger.order() == null) {
      String waiting =
          "SELECT id FROM (%s) waiting WHERE customer_id = ? "
                  .formatted(OrderEvents.notImported(shop))
              + LATEST
              + 1;
      event =
          event("order_events", sql.first(waiting, row -> row.getLong(1), customer).orElse(null));
    }
    Long named = trigger.order();
    Clause which =
        named == null
            ? Clause.of("customer_id = ? AND placed_at < ?", customer, shop.cutoff())
            : Clause.of("id = ?", named);
    if (event.isPresent()) {
      List<Item> items = reader.items(event.get().properties());
      if (!items.isEmpty()) {
        JsonNode properties = event.get().properties();
        return Optional.of(
            Variables.order(
                EventItems.orderNumber(properties),
                shop.dayOf(event.get().at()),
                EventItems.total(properties),
                items.stream()
                    .map(item -> new Item(item.product(), item.quantity(), item.product().price()))
                    .toList()));
      }
      // The event does not say what was bought, but its order may have been imported since.
      long at = event.get().at();
      which =
          Clause.of(
              "customer_id = ? AND placed_at BETWEEN ? AND ?",
              customer,
              shop.startOf(shop.dayOf(at)),
              at + Duration.ofHours(1).toSeconds());
    }
    Clause latest =
        which.between(
            "SELECT id, reference, placed_at, net, numbered FROM orders WHERE gross > 0 AND ",
            " ORDER BY placed_at DESC, id DESC LIMIT 1");
    Optional<Order> imported = latest.rows(sql, Activities::order).stream().findFirst();
    if (imported.isEmpty()) {
      return Optional.empty();
    }
    Order order = imported.get();
    return Optional.of(
        Variables.order(order.number(), shop.dayOf(order.at()), order.total(), lines(order)));
  }

  private static Order order(ResultSet row) throws SQLException {
    return new Order(
        row.getLong(1),
        row.getInt(5) == 1 ? row.getString(2) : "",
        row.getLong(3),
        Money.rounded(row.getLong(4)));
  }

  /** The goods, without postage and fees, the dearest line first. */
  private List<Item> lines(Order order) throws SQLException {
    record Line(String sku, long quantity, long amount) {}
    List<Item> items = new ArrayList<>();
    for (Line line :
        sql.list(
            """
        SELECT p.sku, SUM(l.quantity), SUM(l.amount) FROM order_lines l JOIN products p ON p.id = l.product_id
        WHERE l.order_id = ? AND l.quantity > 0 AND l.amount > 0 AND p.goods = 1
        GROUP BY p.sku ORDER BY 3 DESC, 1 LIMIT ?""",
            row -> new Line(row.getString(1), row.getLong(2), row.getLong(3)),
            order.id(),
            EventItems.MOST_ITEMS)) {
      Product product = reader.product(line.sku());
      BigDecimal quantity = Money.exact(line.quantity());
      items.add(
          new Item(
              product,
              quantity,
              Money.exact(line.amount()).divide(quantity, 2, RoundingMode.HALF_UP)));
    }
    return items;
  }

  private Optional<Event> event(String table, @Nullable Long id) throws SQLException {
    return id == null
        ? Optional.empty()
        : sql.first(EVENTS + table + " WHERE id = ?", Activities::event, id);
  }

  private static Event event(ResultSet row) throws SQLException {
    return new Event(
        row.getString(2),
        row.getLong(3),
        Json.read(requireNonNullElse(row.getString(4), "{}"), JsonNode.class));
  }
}
