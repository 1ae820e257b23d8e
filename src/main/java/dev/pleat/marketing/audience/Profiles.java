package dev.pleat.marketing.audience;

import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.product.Products;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Columns;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.OrderEvents;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.route.Paging;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Page;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads customers' profiles, with their totals and predictions up to date. */
@Singleton
public record Profiles(Shop shop, Predictions predictions) {
  private static final long BEST_SELLERS = 0;

  /** The profile with Pleat's own number. A customer who was merged into another has none. */
  public Optional<Profile> find(long id) {
    return of(List.of(id)).stream().findFirst();
  }

  /** The customer whom a person names: by the shop's id, else by email. */
  public Optional<Profile> named(String idOrEmail) {
    String query =
        """
        SELECT id FROM customers WHERE external_id = ? OR email = ?
        ORDER BY CASE WHEN external_id = ? THEN 0 ELSE 1 END, id""";
    String id = idOrEmail.strip();
    return shop.read(
            sql -> sql.first(query, row -> row.getLong(1), id, Channel.EMAIL.normalise(id), id))
        .flatMap(this::find);
  }

  /** The profiles of up to a few thousand customers, in the order given, without unknown ones. */
  public List<Profile> of(List<Long> ids) {
    if (ids.isEmpty()) {
      return List.of();
    }
    predictions.refresh();
    new Products(shop).refresh();
    Map<Long, Profile> found = shop.read(sql -> read(sql, Clause.list(ids)));
    return ids.stream().map(found::get).filter(Objects::nonNull).toList();
  }

  /** Some of those who match a condition, highest net spend first. */
  Page<Profile> page(Segments segments, Condition condition, Paging paging) {
    List<Long> ids = segments.best(condition, paging.offset(), paging.limit());
    return new Page<>(of(ids), segments.count(condition).matched());
  }

  private Map<Long, Profile> read(Sql sql, Clause ids) throws SQLException {
    ShopStatus status = shop.status(sql);
    Map<Long, List<Product>> recommended = recommendations(sql, ids);
    List<Product> bestSellers = recommended.getOrDefault(BEST_SELLERS, List.of());
    Map<Long, Map<String, String>> attributes = attributes(sql, ids);
    String reach =
        Stream.of(Channel.values())
            .map(channel -> channel.reachableSql() + " AS by_" + channel.key())
            .collect(joining(", "));
    String select =
        """
        SELECT c.*, t.net, COALESCE(t.orders, 0) + COALESCE(u.orders, 0) AS orders, %s AS last_purchase_at,
          y.gap_days, t.country AS order_country, p.*, %s
        FROM customers c LEFT JOIN customer_totals t ON t.customer_id = c.id %s
        LEFT JOIN purchase_cycles y ON y.customer_id = c.id
        LEFT JOIN predictions p ON p.customer_id = c.id WHERE c.id IN ("""
            .formatted(OrderEvents.lastPurchaseSql(), reach, OrderEvents.join(status));
    return ids
        .between(select, ")")
        .rows(
            sql,
            row ->
                profile(
                    row,
                    status,
                    attributes.getOrDefault(row.getLong("id"), Map.of()),
                    recommended.getOrDefault(row.getLong("id"), bestSellers)))
        .stream()
        .collect(Collectors.toMap(Profile::id, profile -> profile));
  }

  private static Profile profile(
      ResultSet row, ShopStatus status, Map<String, String> attributes, List<Product> recommended)
      throws SQLException {
    List<String> reachableBy = new ArrayList<>();
    for (Channel channel : Channel.values()) {
      if (row.getBoolean("by_" + channel.key())) {
        reachableBy.add(channel.key());
      }
    }
    Long lastAt = Columns.optionalLong(row, "last_purchase_at");
    LocalDate last = lastAt == null ? null : status.dayOf(lastAt);
    String country = row.getString("country");
    String zone = row.getString("zone");
    return new Profile(
        row.getLong("id"),
        row.getString("external_id"),
        row.getString("email"),
        row.getString("phone"),
        row.getString("first_name"),
        row.getString("last_name"),
        country == null ? row.getString("order_country") : country,
        zone == null ? status.zone() : ZoneId.of(zone),
        List.copyOf(reachableBy),
        attributes,
        Money.rounded(row.getLong("net")),
        row.getLong("orders"),
        last,
        last == null ? null : status.asOf().toEpochDay() - last.toEpochDay(),
        Columns.optionalLong(row, "gap_days"),
        row.getString("tier") == null ? null : prediction(row),
        recommended);
  }

  private static Profile.Prediction prediction(ResultSet row) throws SQLException {
    Long value = Columns.optionalLong(row, "predicted_value");
    return new Profile.Prediction(
        row.getString("tier"),
        row.getInt("recency_score"),
        row.getInt("frequency_score"),
        row.getInt("monetary_score"),
        Columns.optionalDouble(row, "probability_active"),
        Columns.optionalDouble(row, "expected_purchases"),
        value == null ? null : Money.rounded(value));
  }

  private static Map<Long, List<Product>> recommendations(Sql sql, Clause ids) throws SQLException {
    Clause query =
        ids.between(
            """
            SELECT r.customer_id, p.*
            FROM recommendations r JOIN product_details p ON p.id = r.product_id
            WHERE r.customer_id IN (0,""",
            ") ORDER BY r.place");
    Map<Long, List<Product>> all = new HashMap<>();
    query.forEach(
        sql,
        row -> all.computeIfAbsent(row.getLong(1), id -> new ArrayList<>()).add(Product.read(row)));
    return all;
  }

  private static Map<Long, Map<String, String>> attributes(Sql sql, Clause ids)
      throws SQLException {
    Map<Long, Map<String, String>> all = new HashMap<>();
    ids.between(
            "SELECT customer_id, name, value FROM customer_attributes WHERE customer_id IN (", ")")
        .forEach(
            sql,
            row ->
                all.computeIfAbsent(row.getLong(1), id -> new TreeMap<>())
                    .put(row.getString(2), row.getString(3)));
    return all;
  }
}
