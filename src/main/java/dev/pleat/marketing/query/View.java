package dev.pleat.marketing.query;

import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import dev.pleat.text.Bundled;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that a query can read. Its rows come from {@code sql/views/NAME.sql}. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are made by List.of and toList.
enum View {
  ORDERS(
      "order_id, person, day:day, month:month, hour:hour, country:text, net:decimal, refunded:decimal, is_purchase, nth_purchase",
      List.of("order_id", "person, day"),
      "SELECT COUNT(*), SUM(LENGTH(country)) FROM customers"),
  LINES(
      "order_id, person, day:day, month:month, sku:text, quantity:decimal, amount:decimal, is_purchase",
      List.of("order_id, sku, is_purchase", "sku, is_purchase, order_id"),
      null),
  PRODUCTS(
      "sku:text, name:text, category:text, price:decimal, stock, is_goods", List.of("sku"), null),
  CUSTOMERS(
      "person, country:text, cohort:month, first_purchase:day, last_purchase:day, purchases, net:decimal",
      List.of("person"),
      "SELECT COUNT(*), SUM(LENGTH(country)) FROM customers"),
  EVENTS(
      "person, name:text, day:day, revenue:decimal",
      List.of("person"),
      "SELECT COUNT(*), MAX(id) FROM customer_events"),
  MESSAGES(
      "person, campaign:text, channel:text, day:day, opened, clicked, unsubscribed",
      List.of("person"),
      "SELECT COUNT(*), SUM(opened + clicked + unsubscribed) + MAX(COALESCE(sent_at, 0)) FROM campaign_touches");

  /** What a column is in the copy. The shop keeps decimals in millionths, and times in seconds. */
  enum Type {
    WHOLE("INTEGER"),
    DECIMAL("REAL"),
    TEXT("TEXT"),
    DAY("TEXT"),
    MONTH("TEXT"),
    HOUR("INTEGER");

    final String declared;

    Type(String declared) {
      this.declared = declared;
    }

    @Nullable Object read(ResultSet row, int place, ZoneId zone) throws SQLException {
      if (this == TEXT) {
        return row.getString(place);
      }
      long number = row.getLong(place);
      if (row.wasNull()) {
        return null;
      }
      return switch (this) {
        case DECIMAL -> (double) number / 1e6;
        case DAY -> LocalDate.ofInstant(Instant.ofEpochSecond(number), zone).toString();
        case MONTH ->
            YearMonth.from(LocalDate.ofInstant(Instant.ofEpochSecond(number), zone)).toString();
        case HOUR -> Instant.ofEpochSecond(number).atZone(zone).getHour();
        default -> number;
      };
    }
  }

  record Column(String name, Type type) {}

  final List<Column> columns;
  final List<String> indexes;
  private final @Nullable String liveCounts;

  /**
   * @param liveCounts a query for two numbers that move when the rows change with no import
   */
  View(String columns, List<String> indexes, @Nullable String liveCounts) {
    this.columns =
        Stream.of(columns.split(", "))
            .map(column -> (column + ":whole").split(":"))
            .map(parts -> new Column(parts[0], Type.valueOf(parts[1].toUpperCase(Locale.ROOT))))
            .toList();
    this.indexes = indexes;
    this.liveCounts = liveCounts;
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Such as {@code events(person, name, day, revenue)}. */
  String signature() {
    return columns.stream().map(Column::name).collect(joining(", ", key() + "(", ")"));
  }

  boolean isNamedIn(String query) {
    return Pattern.compile("(?i)\\b" + key() + "\\b").matcher(query).find();
  }

  Clause source(ShopStatus shop) {
    String query = Bundled.text("sql/views/" + key() + ".sql");
    return query.contains("?") ? Clause.of(query, shop.cutoff()) : Clause.of(query);
  }

  /** A text that changes when the rows do. */
  String basis(Sql sql, ShopStatus shop) throws SQLException {
    String counts =
        liveCounts == null
            ? ""
            : Clause.of(liveCounts).row(sql, row -> row.getLong(1) + " " + row.getLong(2));
    return shop.version()
        + " "
        + sql.number("SELECT orders_version FROM shop")
        + " "
        + shop.cutoff()
        + " "
        + counts;
  }
}
