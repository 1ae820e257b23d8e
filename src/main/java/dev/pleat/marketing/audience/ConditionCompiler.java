package dev.pleat.marketing.audience;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.marketing.audience.Condition.Group;
import dev.pleat.marketing.audience.Condition.Rule;
import dev.pleat.marketing.product.Products;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Countries;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.OrderEvents;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Dialect;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns a condition into SQL about the customer {@code c}, with totals {@code t}, order events
 * {@code u}, purchase cycle {@code y} and predictions {@code p}. No text of the user's enters the
 * SQL.
 *
 * <p>A blank makes a comparison NULL, so negation is {@code IS NOT TRUE}, which includes blanks.
 */
record ConditionCompiler(ShopStatus shop, Dialect dialect, Instant now) {
  private static final String TOUCHES =
      "campaign_touches x JOIN past_campaigns m ON m.id = x.campaign_id";

  /** Compiles a condition whose segments have been replaced by their own conditions. */
  Clause compile(Condition condition) {
    if (condition instanceof Rule rule) {
      Clause positive = positive(rule);
      return rule.operator() == rule.operator().positive() ? positive : not(positive);
    }
    Group group = (Group) condition;
    List<Clause> parts = group.parts().stream().map(this::compile).toList();
    return switch (group.join()) {
      case ALL ->
          parts.isEmpty() ? Clause.of("TRUE") : Clause.join(" AND ", parts).between("(", ")");
      case ANY -> any(parts);
      case NONE -> not(any(parts));
    };
  }

  private Clause positive(Rule rule) {
    boolean ever = rule.window().equals(Window.EVER);
    return switch (rule.field()) {
      case NET_SPEND ->
          number(
              rule,
              ever ? Clause.of("COALESCE(t.net, 0)") : orders(rule, "COALESCE(SUM(o.net), 0)"));
      case ORDERS ->
          number(
              rule,
              ever
                  ? Clause.of("COALESCE(t.orders, 0) + COALESCE(u.orders, 0)")
                  : orders(rule, "COUNT(*) FILTER (WHERE o.gross > 0)").then(orderEvents(rule)));
      case AVERAGE_ORDER_VALUE -> number(rule, Clause.of("t.net / NULLIF(t.orders, 0)"));
      case DAYS_SINCE_LAST_PURCHASE -> days(rule, OrderEvents.lastPurchaseSql());
      case DAYS_SINCE_FIRST_PURCHASE -> days(rule, "COALESCE(t.first_purchase_at, u.first_at)");
      case USUAL_GAP_DAYS -> number(rule, Clause.of("y.gap_days"));
      case DAYS_OVERDUE -> number(rule, daysOverdue());
      case IN_CAMPAIGN -> inCampaign(rule);
      case CUSTOMER_ID -> text(rule, "c.external_id");
      case EMAIL, FIRST_NAME, LAST_NAME -> text(rule, "c." + rule.field().key());
      case COUNTRY -> text(inEverySpelling(rule), "COALESCE(c.country, t.country)");
      case TAG -> among("customer_tags x", text(rule, "x.tag"));
      case ATTRIBUTE -> attribute(rule);
      case REACHABLE ->
          any(each(rule, value -> Clause.of(Channel.of(value.asText()).reachableSql())));
      case PRODUCT ->
          among(
              "orders x JOIN order_lines l ON l.order_id = x.id",
              product(rule, "l.product_id")
                  .then("AND l.quantity > 0 AND l.amount > 0 AND x.gross > 0 AND")
                  .then(window(rule, "x.placed_at")));
      case EVENT -> among("customer_events x", text(rule, "x.name").then("AND").then(events(rule)));
      case EVENT_COUNT ->
          count(rule, "customer_events x", events(rule).then(named(rule, "x.name")));
      case CAMPAIGN -> among(TOUCHES, text(rule, "m.name", "m.id").then("AND").then(sent(rule)));
      case MESSAGES_RECEIVED -> messages(rule, "x.bounced = 0");
      case MESSAGES_OPENED -> messages(rule, "x.opened = 1");
      case MESSAGES_CLICKED -> messages(rule, "x.clicked = 1");
      case RECENCY_SCORE,
          FREQUENCY_SCORE,
          MONETARY_SCORE,
          PROBABILITY_ACTIVE,
          EXPECTED_PURCHASES,
          PREDICTED_VALUE ->
          number(rule, Clause.of("p." + rule.field().key()));
      case VALUE_TIER -> text(rule, "p.tier");
      case RECOMMENDED_PRODUCT -> among("recommendations x", product(rule, "x.product_id"));
      case SEGMENT -> throw new IllegalArgumentException("Segments must be expanded first");
    };
  }

  private Clause orders(Rule rule, String aggregate) {
    return window(rule, "o.placed_at")
        .between("(SELECT " + aggregate + " FROM orders o WHERE o.customer_id = c.id AND ", ")");
  }

  private Clause orderEvents(Rule rule) {
    String events =
        "+ CASE WHEN u.orders IS NULL THEN 0 ELSE (SELECT COUNT(*) FROM (%s) x WHERE x.customer_id = c.id AND ";
    return window(rule, "x.occurred_at")
        .between(events.formatted(OrderEvents.notImported(shop)), ") END");
  }

  private Clause daysOverdue() {
    return Clause.of(
        "CASE WHEN u.last_at IS NULL THEN ? - y.last_day ELSE (? - u.last_at) / 86400 END - y.gap_days",
        shop.asOf().toEpochDay(),
        shop.endOf(shop.asOf()) - 1);
  }

  private Clause events(Rule rule) {
    EventFilter where = rule.where();
    Clause when = window(rule, "x.occurred_at");
    return where == null ? when : when.then("AND").then(where.compile(dialect));
  }

  /** Pleat's own campaigns run by the clock, whatever the as-of date is. */
  private Clause inCampaign(Rule rule) {
    Window window = rule.window();
    long start =
        window.from() != null || window.to() != null
            ? window.start(shop)
            : now.minus(
                    Duration.ofDays(requireNonNullElse(window.days(), Field.RECENT_CAMPAIGN_DAYS)))
                .getEpochSecond();
    return among(
        "campaign_people x",
        text(rule, "x.campaign", "x.name")
            .then(
                "AND x.campaign <> ? AND x.first_at < ? AND (x.under_way = 1 OR x.last_at >= ?)",
                requireNonNullElse(rule.of(), ""),
                window.end(shop),
                start));
  }

  private Clause messages(Rule rule, String test) {
    return count(rule, TOUCHES, sent(rule).then("AND " + test).then(named(rule, "m.name", "m.id")));
  }

  /** Pleat's own sends are dated by the clock, so a past as-of date must not hide them. */
  private Clause sent(Rule rule) {
    String at = "COALESCE(x.sent_at, m.sent_at, 0)";
    return Clause.of(
        "(%1$s >= ? AND %1$s < ? AND (m.own = 1 OR %1$s < ?))".formatted(at),
        rule.window().start(shop),
        rule.window().end(shop),
        shop.cutoff());
  }

  private Clause window(Rule rule, String column) {
    return Clause.of(
        column + " >= ? AND " + column + " < ?",
        rule.window().start(shop),
        Math.min(rule.window().end(shop), shop.cutoff()));
  }

  /** Compares the time itself with the edges of a day, so that no date is computed per row. */
  private Clause days(Rule rule, String column) {
    if (rule.values().isEmpty()) {
      return Clause.of(column + " IS NOT NULL");
    }
    return any(
        each(
            rule,
            value -> {
              LocalDate day = shop.asOf().minusDays(value.asLong());
              long start = shop.startOf(day);
              long end = shop.endOf(day);
              return switch (rule.operator()) {
                case OVER -> Clause.of(column + " < ?", start);
                case AT_LEAST -> Clause.of(column + " < ?", end);
                case UNDER -> Clause.of(column + " >= ?", end);
                case AT_MOST -> Clause.of(column + " >= ?", start);
                default -> Clause.of(column + " BETWEEN ? AND ?", start, end - 1);
              };
            }));
  }

  private static Clause attribute(Rule rule) {
    return among("customer_attributes x", numberOrText(rule, "x").then(named(rule, "x.name")));
  }

  /** Tests a table that has each {@code value} as text, and as a {@code number} if it is one. */
  static Clause numberOrText(Rule rule, String table) {
    return rule.operator().orders()
        ? number(rule, Clause.of(table + ".number"))
        : text(rule, table + ".value");
  }

  /** Files spell a country in several ways, such as Ireland, IE and EIRE. */
  private static Rule inEverySpelling(Rule rule) {
    if (rule.operator().positive() == Operator.CONTAINS) {
      return rule;
    }
    List<JsonNode> spellings =
        rule.values().stream()
            .flatMap(value -> Countries.spellings(value.asText()).stream())
            .<JsonNode>map(TextNode::new)
            .toList();
    return new Rule(
        rule.field(), rule.operator(), spellings, rule.of(), rule.window(), rule.where());
  }

  private static Clause product(Rule rule, String column) {
    return Products.known(name -> text(rule, name))
        .between(
            column + " IN (SELECT d.id FROM product_details d WHERE d.id IS NOT NULL AND ", ")");
  }

  private static Clause count(Rule rule, String tables, Clause test) {
    return number(
        rule,
        test.between("(SELECT COUNT(*) FROM " + tables + " WHERE x.customer_id = c.id AND ", ")"));
  }

  private static Clause among(String tables, Clause test) {
    return test.between("c.id IN (SELECT x.customer_id FROM " + tables + " WHERE ", ")");
  }

  private static Clause named(Rule rule, String... columns) {
    String name = rule.of();
    if (name == null) {
      return Clause.of("");
    }
    return text(Condition.where(rule.field(), Operator.IS, name), columns).between("AND ", "");
  }

  private static Clause number(Rule rule, Clause subject) {
    List<Object> values =
        rule.values().stream().map(value -> parameter(rule.field(), value)).toList();
    return switch (rule.operator().positive()) {
      case IS_SET -> subject.then("IS NOT NULL");
      case IN -> subject.then(Clause.list(values).between("IN (", ")"));
      default -> subject.then(rule.operator().positive().symbol() + " ?", values.get(0));
    };
  }

  private static Object parameter(Field field, JsonNode value) {
    if (field.type == Field.Type.MONEY) {
      return Money.micros(value.decimalValue());
    }
    return value.asDouble();
  }

  /** Whether any of the columns matches, whatever its case. */
  private static Clause text(Rule rule, String... columns) {
    return any(Stream.of(columns).map(column -> textIn(column, rule)).toList());
  }

  private static Clause textIn(String column, Rule rule) {
    return switch (rule.operator().positive()) {
      case IS_SET -> Clause.of(column + " IS NOT NULL");
      case CONTAINS ->
          Clause.of(
              "LOWER(" + column + ") LIKE LOWER(?) ESCAPE '!'",
              Clause.containing(rule.values().get(0).asText()));
      default ->
          Clause.join(", ", each(rule, value -> Clause.of("LOWER(?)", value.asText())))
              .between("LOWER(" + column + ") IN (", ")");
    };
  }

  private static List<Clause> each(Rule rule, Function<JsonNode, Clause> test) {
    return rule.values().stream().map(test).toList();
  }

  /** Halves the list, as SQLite refuses an expression that is 1,000 deep. */
  private static Clause any(List<Clause> parts) {
    if (parts.size() <= 1) {
      return parts.isEmpty() ? Clause.of("FALSE") : parts.get(0).between("(", ")");
    }
    int half = parts.size() / 2;
    return any(parts.subList(0, half))
        .then("OR")
        .then(any(parts.subList(half, parts.size())))
        .between("(", ")");
  }

  private static Clause not(Clause clause) {
    return clause.between("((", ") IS NOT TRUE)");
  }
}
