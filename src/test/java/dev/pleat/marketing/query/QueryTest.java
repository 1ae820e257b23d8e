package dev.pleat.marketing.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.OnBothDatabases;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.tool.Refusal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueryTest extends OnBothDatabases {
  private static final String ORDERS =
      """
      Order,SKU,Product,Quantity,Date,Price,Customer ID,Email,Country
      A,MUG,Mug,2,2026-01-31 23:30,0.10,ann-1,ann@example.com,France
      A,POST,Postage,1,2026-01-31 23:30,0.10,ann-1,ann@example.com,France
      B,MUG,Mug,-1,2026-02-02 09:00,0.10,ann-1,ann@example.com,France
      C,MUG,Mug,1.5,2026-02-03 09:00,4,ann-1,ann@example.com,France
      D,MUG,Mug,1,2026-03-01 09:00,7,,,Spain
      """;

  @BeforeEach
  void load() {
    shop.load(Kind.ORDERS, ORDERS);
  }

  private static String rows(TestShop shop, String sql) {
    return shop.query(sql)
        .path("rows")
        .valueStream()
        .map(row -> row.valueStream().map(JsonNode::asText).collect(joining(" ")))
        .collect(joining("; "));
  }

  @Test
  void theViewsHoldTheShopsFigures() {
    assertThat(
            rows(
                shop,
                "SELECT person, day, hour, country, net, refunded, is_purchase, nth_purchase FROM orders ORDER BY day"))
        .isEqualTo(
            "1 2026-01-31 23 France 0.3 0.0 1 1; 1 2026-02-02 9 France -0.1 0.1 0 null; 1 2026-02-03 9 France 6.0 0.0 1 2; null 2026-03-01 9 Spain 7.0 0.0 1 null");
    assertThat(
            rows(
                shop,
                "SELECT name, SUM(quantity), SUM(amount) FROM lines JOIN products USING (sku) WHERE is_goods GROUP BY 1"))
        .isEqualTo("Mug 3.5 13.1");
    assertThat(rows(shop, "-- everyone; once\nSELECT * FROM customers;"))
        .isEqualTo("1 France 2026-01 2026-01-31 2026-02-03 2 6.2");
  }

  @Test
  void daysAreTheShopsAndTheAsOfDateHidesLaterOnes() {
    Shop.Settings tokyo =
        new Shop.Settings(
            ZoneId.of("Asia/Tokyo"), Optional.of(LocalDate.parse("2026-02-03")), Optional.empty());
    assertThat(
            rows(
                new TestShop(Shop.open(database, TestShop.CLOCK, tokyo)),
                "SELECT month, COUNT(*) FROM lines GROUP BY 1"))
        .isEqualTo("2026-02 3");
  }

  @Test
  void anAnswerFollowsImportsUndoingAndFeeds() {
    String counts =
        "SELECT (SELECT COUNT(*) FROM lines), (SELECT COUNT(*) FROM customers), (SELECT COUNT(*) FROM events), (SELECT COUNT(*) FROM messages)";
    assertThat(rows(shop, counts)).isEqualTo("5 1 0 0");
    long number = shop.load(Kind.ORDERS, "Order,Date,Price\nE,2026-03-02,1").number();
    assertThat(rows(shop, counts)).isEqualTo("6 1 0 0");
    shop.imports.history().undo(number);
    assertThat(rows(shop, counts)).isEqualTo("5 1 0 0");
    shop.load(Kind.EVENTS, "{\"type\": \"track\", \"userId\": \"9\", \"event\": \"Viewed\"}");
    assertThat(rows(shop, counts)).isEqualTo("5 2 1 0");
  }

  @Test
  void noViewHoldsANameOrAnAddress() {
    shop.load(
        Kind.CUSTOMERS,
        "Customer ID,Email,First Name,Phone,Street\nann-1,ann@example.com,Annika,+442079460011,Annex Road");
    shop.load(
        Kind.EVENTS,
        "{\"type\": \"track\", \"userId\": \"ann-1\", \"event\": \"Viewed\", \"properties\": {\"by\": \"Annika\"}}");
    shop.load(
        Kind.CAMPAIGNS, "Campaign,Email,Sent At,Opened\nSpring,ann@example.com,2026-02-01,yes");
    for (View view : View.values()) {
      assertThat(rows(shop, "SELECT * FROM " + view.key()))
          .isNotEmpty()
          .doesNotContainIgnoringCase("ann")
          .doesNotContain("2079");
    }
    assertThat(
            rows(
                shop,
                "SELECT COUNT(*) FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"))
        .isEqualTo("6");
  }

  @Test
  void whatIsNotOneQuickSmallSelectIsRefusedAndHarmsNothing() {
    ViewCopy views = new ViewCopy(shop.shop, Duration.ofSeconds(1));
    String endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";
    Map.of(
            "DELETE FROM orders",
            "one SELECT",
            "SELECT 1; DROP TABLE orders",
            "one SELECT",
            "WITH x AS (SELECT 1) DELETE FROM orders RETURNING 1",
            "readonly",
            "SELECT email FROM customers",
            "customers(person, country",
            "SELECT * FROM suppressions",
            "no such table",
            endless + "SELECT i FROM n",
            "too large",
            endless + "SELECT MAX(i) FROM n",
            "was stopped")
        .forEach(
            (sql, words) ->
                assertThatThrownBy(() -> views.query(sql))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining(words));
    assertThat(
            views
                .query("SELECT COUNT(*) AS n, ';' AS mark FROM orders JOIN lines USING (order_id)")
                .at("/0/n")
                .asInt())
        .isEqualTo(5);
  }

  @Test
  void aChartIsOfferedOnlyForColumnsThatFitIt() {
    assertThat(
            shop.call(
                    "query_shop",
                    "{'sql':'SELECT month, SUM(net) FROM orders GROUP BY 1','chart':'line'}")
                .path("chart")
                .asText())
        .isEqualTo("line");
    JsonNode misfit =
        shop.call("query_shop", "{'sql':'SELECT month, country FROM orders','chart':'bar'}");
    assertThat(misfit.has("chart")).isFalse();
    assertThat(misfit.path("note").asText()).contains("table");
  }
}
