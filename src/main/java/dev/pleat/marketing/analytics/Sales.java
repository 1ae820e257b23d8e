package dev.pleat.marketing.analytics;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Columns;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;

/**
 * Questions about the orders of one period, and of one audience or everyone.
 *
 * @param audience a test of the order {@code o}
 */
record Sales(Sql sql, ShopStatus shop, Period period, Clause audience) {
  private static final int MOST_MONTHS = 24;
  private static final String NO_CUSTOMER = "sales_with_no_customer";

  private record Totals(long net, long refunded, long purchases, long buyers, long ofNobody) {
    /** These are in the net sales, and in no figure about customers. */
    @Nullable BigDecimal withNoCustomer() {
      return ofNobody == 0 ? null : Money.rounded(ofNobody);
    }

    ObjectNode addTo(ObjectNode json) {
      return json.put("net_sales", Money.rounded(net))
          .put(NO_CUSTOMER, withNoCustomer())
          .put("purchases", purchases)
          .put("buyers", buyers);
    }
  }

  ObjectNode summary() throws SQLException {
    LocalDate first = requireNonNull(shop.firstOrder());
    Period seen = period.within(first, shop.horizon());
    Totals totals = totals(seen);
    ObjectNode json = heading().put("from", seen.from().toString()).put("to", seen.to().toString());
    totals
        .addTo(json)
        .put("new_buyers", newBuyers())
        .put("average_order", Money.average(totals.net(), totals.purchases()))
        .put("refunds", Money.rounded(totals.refunded()));
    Period previous = period.before(seen);
    if (!previous.from().isBefore(first)) {
      Totals before = totals(previous);
      before.addTo(json.putObject("previous").put("period", previous.label()));
      json.put("change_percent", Percent.of(totals.net() - before.net(), before.net()));
    }
    Period yearBefore = seen.monthsEarlier(12);
    if (!yearBefore.from().isBefore(first)) {
      totals(yearBefore).addTo(json.putObject("year_before").put("period", yearBefore.label()));
    }
    addMonths(json, seen);
    return json;
  }

  private void addMonths(ObjectNode json, Period seen) throws SQLException {
    YearMonth first = YearMonth.from(seen.from());
    YearMonth last = YearMonth.from(seen.to());
    if (first.equals(last) || first.plusMonths(MOST_MONTHS).isBefore(last)) {
      return;
    }
    ArrayNode months = json.putArray("months");
    for (YearMonth month = first; !month.isAfter(last); month = month.plusMonths(1)) {
      Totals totals = totals(seen.within(month.atDay(1), month.atEndOfMonth()));
      months
          .addObject()
          .put("month", month.toString())
          .put("net_sales", Money.rounded(totals.net()))
          .put(NO_CUSTOMER, totals.withNoCustomer())
          .put("purchases", totals.purchases());
    }
  }

  ObjectNode topCustomers(int limit) throws SQLException {
    String select =
        """
        SELECT COALESCE(c.external_id, c.email, c.phone, 'erased'), COALESCE(c.country, t.country),
          best.net, best.purchases, t.last_purchase_at
        FROM (SELECT o.customer_id, SUM(o.net) AS net, COUNT(*) FILTER (WHERE o.gross > 0) AS purchases
              FROM orders o WHERE o.customer_id IS NOT NULL AND""";
    String rest =
        """
        GROUP BY o.customer_id ORDER BY 2 DESC, 1 LIMIT ?) best
        JOIN customers c ON c.id = best.customer_id JOIN customer_totals t ON t.customer_id = c.id
        ORDER BY best.net DESC, c.id""";
    return listing(
            "customers",
            Clause.of(select).then(orders(period)).then(rest, limit),
            row -> {
              Long last = Columns.optionalLong(row, "last_purchase_at");
              return Json.object()
                  .put("customer", row.getString(1))
                  .put("country", row.getString(2))
                  .put("net_spend", Money.rounded(row.getLong(3)))
                  .put("purchases", row.getLong(4))
                  .put("last_purchase", last == null ? null : shop.dayOf(last).toString());
            })
        .put(NO_CUSTOMER, totals(period).withNoCustomer());
  }

  /** Sums before it joins. Otherwise SQLite may read every order once for each product. */
  ObjectNode topProducts(int limit) throws SQLException {
    String select =
        """
        SELECT p.sku, p.name, sold.net, sold.units, sold.buyers FROM (
          SELECT l.product_id, SUM(l.amount) AS net, SUM(l.quantity) AS units,
            COUNT(DISTINCT o.customer_id) FILTER (WHERE l.amount > 0) AS buyers
          FROM orders o JOIN order_lines l ON l.order_id = o.id
          WHERE o.voided = 0 AND l.amount <> 0 AND""";
    String rest =
        """
        GROUP BY l.product_id) sold JOIN product_details p ON p.id = sold.product_id
        WHERE p.goods = 1 ORDER BY sold.net DESC, p.sku LIMIT ?""";
    return listing(
        "products",
        Clause.of(select).then(orders(period)).then(rest, limit),
        row ->
            Json.object()
                .put("sku", row.getString(1))
                .put("name", row.getString(2))
                .put("net_sales", Money.rounded(row.getLong(3)))
                .put("units", row.getLong(4) / 1_000_000)
                .put("buyers", row.getLong(5)));
  }

  ObjectNode byCountry(int limit) throws SQLException {
    long all = totals(period).net();
    String select =
        """
        SELECT COALESCE(buyer.country, known.country, o.country, 'Unknown'), SUM(o.net),
          COUNT(DISTINCT o.customer_id) FILTER (WHERE o.gross > 0)
        FROM orders o LEFT JOIN customers buyer ON buyer.id = o.customer_id
        LEFT JOIN customer_totals known ON known.customer_id = o.customer_id WHERE""";
    return listing(
        "countries",
        Clause.of(select).then(orders(period)).then("GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?", limit),
        row ->
            Json.object()
                .put("country", row.getString(1))
                .put("net_sales", Money.rounded(row.getLong(2)))
                .put("share_percent", Percent.of(row.getLong(2), all))
                .put("buyers", row.getLong(3)));
  }

  private Totals totals(Period days) throws SQLException {
    String select =
        """
        SELECT SUM(o.net), SUM(o.refunded), COUNT(*) FILTER (WHERE o.gross > 0),
          COUNT(DISTINCT o.customer_id) FILTER (WHERE o.gross > 0),
               SUM(o.net) FILTER (WHERE o.customer_id IS NULL)
        FROM orders o WHERE""";
    return Clause.of(select)
        .then(orders(days))
        .row(
            sql,
            row ->
                new Totals(
                    row.getLong(1),
                    row.getLong(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5)));
  }

  private long newBuyers() throws SQLException {
    return Clause.of("SELECT COUNT(*) FROM customer_totals o WHERE")
        .then(period.covering("o.first_purchase_at", shop))
        .then("AND")
        .then(audience)
        .number(sql);
  }

  private Clause orders(Period days) {
    return days.covering("o.placed_at", shop).then("AND").then(audience);
  }

  private ObjectNode listing(String name, Clause query, Sql.Row<ObjectNode> row)
      throws SQLException {
    return heading().set(name, Json.array().addAll(query.rows(sql, row)));
  }

  private ObjectNode heading() {
    ObjectNode json = Json.object().put("period", period.label());
    if (period.to().isAfter(shop.horizon())) {
      json.put("note", "Orders only through " + shop.horizon() + ".");
    }
    return json;
  }
}
