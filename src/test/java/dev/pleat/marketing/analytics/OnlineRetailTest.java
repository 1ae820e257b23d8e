package dev.pleat.marketing.analytics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.marketing.audience.AudienceSize;
import dev.pleat.marketing.imports.ImportReport;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.opportunity.Finding;
import dev.pleat.marketing.opportunity.Opportunity;
import dev.pleat.marketing.privacy.CustomerData;
import dev.pleat.marketing.privacy.Erasure;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.testing.SharedData;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The answers that are known for the UCI Online Retail data (Chen, 2015). */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OnlineRetailTest {
  private static final String LAPSED_VIP =
      "{'field':'net_spend','op':'>=','value':1000}, {'field':'days_since_last_purchase','op':'>','value':90}";

  private static Database database;
  private static TestShop retail;
  private static ImportReport report;
  private static List<Finding> findings;

  @BeforeAll
  static void importTheData(@TempDir Path folder) {
    Path orders = SharedData.file("online-retail/online_retail.csv.gz");
    database = Database.sqlite(folder.resolve("shop.db"));
    retail = TestShop.on(database, "2011-12-10");
    report = retail.load(Kind.ORDERS, orders);
    retail.load(Kind.CUSTOMERS, SharedData.file("online-retail/contacts.csv"));
    findings = retail.scan().stream().map(Opportunity::finding).toList();
  }

  @AfterAll
  static void close() {
    if (database != null) {
      database.close();
    }
  }

  @Test
  void everyLineIsImportedAndTheTotalsAreExact() {
    assertThat(List.of(report.imported(), report.skipped())).containsExactly(541_909L, 0L);
    assertThat(report.problems()).isEmpty();
    assertThat(report.changes().sales()).isEqualTo("9747747.934");
    assertThat(retail.number("SELECT COUNT(*) FROM orders")).isEqualTo(25_900);
    assertThat(retail.everyone().matched()).isEqualTo(4_372);
    assertThat(Money.exact(retail.number("SELECT SUM(net) FROM orders"))).isEqualTo("9747747.934");
    assertThat(retail.call("sales_summary", "{'period':'all'}").path("net_sales").asText())
        .isEqualTo("9747747.93");
  }

  @Test
  void theFourthQuarterIsTheOneThatTheDataEndsIn() {
    JsonNode summary = retail.call("sales_summary", "{'period':'Q4'}");

    assertThat(summary.path("period").asText()).isEqualTo("2011-Q4");
    assertThat(summary.path("net_sales").asText()).isEqualTo("2966128.93");
    assertThat(summary.path("note").asText()).isEqualTo("Orders only through 2011-12-09.");
  }

  @Test
  void aCancelledOrderMakesNobodyValuable() {
    assertThat(retail.number("SELECT COUNT(*) FROM customer_totals WHERE gross >= 168472500000"))
        .isEqualTo(4);
    assertThat(retail.profile("16446").netSpend()).isEqualTo("2.90");
    assertThat(retail.profile("16446").prediction().monetaryScore()).isEqualTo(1);
    assertThat(retail.call("top_customers", "{'limit':50}").findValuesAsText("customer"))
        .startsWith("14646")
        .doesNotContain("16446");
  }

  @Test
  void thereAre219LapsedVipsOfWhom187CanBeEmailed() {
    AudienceSize size = retail.count("{'all':[" + LAPSED_VIP + "]}");

    assertThat(size.matched()).isEqualTo(219);
    assertThat(size.netSpend().setScale(2, RoundingMode.HALF_UP)).isEqualTo("446663.37");
    assertThat(size.reachableBy(Channel.EMAIL)).isEqualTo(187);
  }

  @Test
  void leavingOutFranceLeaves217And185() {
    AudienceSize size =
        retail.count(
            "{'all':[" + LAPSED_VIP + ", {'field':'country','op':'!=','value':'France'}]}");

    assertThat(size.matched()).isEqualTo(217);
    assertThat(size.reachableBy(Channel.EMAIL)).isEqualTo(185);
  }

  @Test
  void anEarlierAsOfDateHidesTheLaterOrders() {
    assertThat(TestShop.on(database, "2011-09-11").count("{'all':[" + LAPSED_VIP + "]}").matched())
        .isEqualTo(177);
  }

  @Test
  void theTopOpportunityIsNetOfThoseWhoWouldComeBackAnyway() {
    Finding top = findings.get(0);

    assertThat(top.condition().toJson())
        .hasToString(TestShop.json("{'all':[" + LAPSED_VIP + "]}").toString());
    assertThat(top.customers()).isEqualTo(219);
    assertThat(top.evidence())
        .contains(
            "On 2011-09-11 the same rule found 177, and 102 of them bought within 90 days anyway.");
    assertThat(top.impact().low()).isPositive().isLessThan(top.impact().high());
    assertThat(top.impact().high()).isLessThan(top.impact().baseline());
  }

  @Test
  void buyersOfTheGreenTeacupAreOfferedTheOneWithRoses() {
    assertThat(findings)
        .filteredOn(found -> found.subject().equals("cross-sell:22697:22699"))
        .extracting(Finding::customers)
        .containsExactly(66L);
  }

  @Test
  void theFitSaysThatItIsDegenerate() {
    assertThat(retail.predictions.models().purchases().degenerate()).isTrue();
    assertThat(retail.call("value_tiers", "{}").path("note").asText()).contains("degenerate");
  }

  @Test
  void withNoCampaignHistoryTheRankingSaysSo() {
    JsonNode ranking = retail.call("rank_campaigns", "{'period':'Q4'}");

    assertThat(ranking.path("campaigns")).isEmpty();
    assertThat(ranking.path("note").asText()).startsWith("There is no campaign history.");
  }

  @Test
  void postageIsNeitherABestSellerNorARecommendation() {
    assertThat(retail.call("top_products", "{'limit':50}").findValuesAsText("sku"))
        .startsWith("22423")
        .doesNotContain("DOT", "POST", "M");
    assertThat(retail.profile("12347").recommendations()).hasSize(3);
    assertThat(retail.who("{'field':'recommended_product','op':'contains','value':'postage'}"))
        .isEmpty();
  }

  @Test
  void aMonthIsComparedWithTheMonthBefore() {
    JsonNode march = retail.call("sales_summary", "{'period':'2011-03'}");
    assertThat(march.at("/previous/period").asText()).isEqualTo("2011-02-01..2011-02-28");
    assertThat(march.path("change_percent").asText()).isEqualTo("37.2");
    assertThat(retail.call("sales_summary", "{'period':'2011-12'}").at("/previous/period").asText())
        .isEqualTo("2011-11-01..2011-11-09");
  }

  @Test
  void salesWithNoCustomerAreNamed() {
    JsonNode november = retail.call("sales_summary", "{'period':'2011-11'}");
    assertThat(november.path("sales_with_no_customer").asDouble()).isCloseTo(329_349, within(0.5));
    assertThat(november.at("/previous/sales_with_no_customer").asDouble())
        .isCloseTo(96_101, within(0.5));
  }

  @Test
  void aProductIsKnownByItsCommonestNameAndACountryByItsUsualOne() {
    String heart = "WHITE HANGING HEART T-LIGHT HOLDER";
    assertThat(retail.count("{'field':'product','op':'=','value':'" + heart + "'}").matched())
        .isEqualTo(856);
    JsonNode found = retail.call("find_products", "{'query':'85123A'}").at("/products/0");
    assertThat(found.path("name").asText()).isEqualTo(heart);
    assertThat(found.path("price").asText()).isEqualTo("2.95");
    assertThat(retail.count("{'field':'country','op':'=','value':'Ireland'}").matched())
        .isEqualTo(3);
  }

  // The figures of these three were counted from the raw file, without Pleat.

  @Test
  void cohortRetentionIsOneQuery() {
    JsonNode answer =
        retail.query(
            """
   SELECT cohort, month, COUNT(DISTINCT person) AS buyers
   FROM orders JOIN customers USING (person)
   WHERE is_purchase AND cohort = '2011-01' GROUP BY 1, 2 ORDER BY 1, 2""");
    assertThat(answer.findValues("buyers"))
        .map(JsonNode::asInt)
        .containsExactly(417, 92, 111, 96, 134, 120, 103, 101, 125, 136, 152, 49);
  }

  @Test
  void theTeacupsAreBoughtWithTheCakeStand() {
    JsonNode answer =
        retail.query(
            """
   SELECT sku, name, COUNT(DISTINCT order_id) AS baskets
   FROM lines JOIN products USING (sku)
   WHERE is_purchase AND order_id IN (SELECT order_id FROM lines WHERE sku = '22423' AND is_purchase)
   GROUP BY 1 ORDER BY 3 DESC LIMIT 4""");
    assertThat(answer.findValuesAsText("sku")).containsExactly("22423", "22699", "22697", "47566");
    assertThat(answer.findValues("baskets"))
        .map(JsonNode::asInt)
        .containsExactly(1988, 525, 509, 395);
  }

  @Test
  void novembersRiseIsMostlyOrdersWithNoCustomer() {
    JsonNode answer =
        retail.query(
            """
   SELECT CASE WHEN person IS NULL THEN 'nobody' WHEN cohort = month THEN 'new' ELSE 'returning' END AS who,
          ROUND(SUM(CASE month WHEN '2011-11' THEN o.net ELSE -o.net END), 2) AS change
   FROM orders o LEFT JOIN customers USING (person)
   WHERE month IN ('2011-10', '2011-11') GROUP BY 1 ORDER BY 2 DESC""");
    assertThat(answer.findValuesAsText("who")).containsExactly("nobody", "returning", "new");
    assertThat(answer.findValuesAsText("change"))
        .containsExactly("233247.43", "180756.09", "-22951.94");
  }

  /** This customer is a lapsed VIP, so the test comes after those that count them. */
  @Test
  @Order(Integer.MAX_VALUE)
  void anErasureLeavesEveryFigureAsItWas() {
    long id = retail.profile("17850").id();
    Ledger.migrate(database);
    JsonNode data = new CustomerData(retail.shop, retail.profiles).export(id);
    assertThat(List.of(data.path("orders").size(), data.path("orderLines").size()))
        .containsExactly(35, 312);

    new Erasure(retail.shop).erase(id);

    assertThat(retail.load(Kind.CUSTOMERS, SharedData.file("online-retail/contacts.csv")).skipped())
        .isEqualTo(1);
    assertThat(retail.profiles.named("17850")).isEmpty();
    assertThat(retail.profiles.find(id).orElseThrow().netSpend()).isEqualTo("5288.63");
    assertThat(retail.everyone().matched()).isEqualTo(4_372);
    assertThat(retail.call("sales_summary", "{'period':'all'}").path("net_sales").asText())
        .isEqualTo("9747747.93");
  }
}
