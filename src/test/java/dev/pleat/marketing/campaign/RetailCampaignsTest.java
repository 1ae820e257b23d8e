package dev.pleat.marketing.campaign;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.content.Rendered;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.sending.Outbox;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.sending.Readers;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.route.Paging;
import dev.pleat.sql.Database;
import dev.pleat.testing.SharedData;
import dev.pleat.testing.TestClock;
import dev.pleat.tool.Proposal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A marketer's ordinary campaigns on the UCI Online Retail data (Chen, 2015), through the agent's
 * tools. The expected figures were counted from the raw file, apart from this code.
 */
class RetailCampaignsTest {
  private static final String LAPSED = "{'field':'days_since_last_purchase','op':'>','value':90}";
  private static final String SEND = "{'type':'message','templates':['tpl-1']}";
  private static Path imported;

  private Database database;
  private TestLaunchpad shop;

  @BeforeAll
  static void importTheData(@TempDir Path folder) {
    Path orders = SharedData.file("online-retail/online_retail.csv.gz");
    imported = folder.resolve("retail.db");
    try (Database database = Database.sqlite(imported)) {
      TestShop data = open(database).data;
      data.load(Kind.ORDERS, orders);
      data.load(Kind.CUSTOMERS, SharedData.file("online-retail/contacts.csv"));
      data.profile("12347");
    }
  }

  private static TestLaunchpad open(Database database) {
    return new TestLaunchpad(
        Shop.open(
            database,
            new TestClock("2011-12-10T09:00:00Z"),
            new Shop.Settings(ZoneOffset.UTC, Optional.empty(), Optional.of("GBP"))),
        new Providers(
            Map.of(),
            true,
            Optional.of(TestLaunchpad.PUBLIC_URL),
            Duration.ofMinutes(1),
            Map.of()));
  }

  @BeforeEach
  void copy(@TempDir Path folder) throws IOException {
    database = Database.sqlite(Files.copy(imported, folder.resolve("shop.db")));
    shop = open(database);
    shop.pad
        .brands()
        .replace(
            "{\"name\":\"Gifts & Co\",\"website\":\"https://gifts.example\",\"color\":\"#a3243b\",\"postalAddress\":\"1 Mill Lane, Leeds\"}");
  }

  @AfterEach
  void close() {
    database.close();
  }

  private JsonNode segment(String condition) {
    return shop.data.call("create_segment", "{'name':'Audience','condition':" + condition + "}");
  }

  private void email(String subject, String body) {
    ObjectNode template =
        Json.object()
            .put("name", "Email")
            .put("channel", "email")
            .put("subject", subject)
            .put("body", body);
    shop.call("create_template", Json.write(template));
  }

  private Proposal launch(int number, String journey) {
    String campaign = "cmp-" + number;
    shop.call(
        "create_campaign",
        "{'name':'Campaign','segment':'seg-" + number + "','journey':" + journey + "}");
    assertThat(shop.call("preflight_campaign", "{'campaign':'" + campaign + "'}").failed())
        .isFalse();
    Proposal card = shop.propose(campaign);
    shop.approve(campaign, card);
    return card;
  }

  private Rendered sentTo(String customer) {
    return shop.pad
        .outbox()
        .list(null, "outbox", "c" + customer + "@", new Paging(0, 1))
        .items()
        .get(0)
        .content();
  }

  @Test
  void aCrossSellShowsTheUsualPriceAndTheCataloguesPicture() {
    shop.data.load(
        Kind.PRODUCTS,
        "SKU,Image,URL\n20725,https://cdn.example/20725.jpg,https://gifts.example/20725\n");
    JsonNode audience =
        segment(
            """
        {'all':[{'field':'product','op':'=','value':'85099B','from':'2011-09-01','to':'2011-11-30'},
                {'field':'product','op':'!=','value':'20725'}]}""");
    email(
        "Lunch bag for {{ products[\"20725\"].price | money }}",
        "<h1>It matches your jumbo bag</h1>{{ products[\"20725\"] | cards }}<p><a class=button href={{ products[\"20725\"].url }}>See it</a></p>");

    Proposal card = launch(1, "{'steps':[" + SEND + "]}");

    assertThat(audience.path("matched").asInt()).isEqualTo(210);
    assertThat(card.details().path("warnings")).isEmpty();
    assertThat(shop.messages("outbox"))
        .hasSize(186)
        .allSatisfy(
            mail -> {
              assertThat(mail.content().text())
                  .contains("LUNCH BAG RED RETROSPOT\n£1.65 (https://gifts.example/20725)");
              assertThat(mail.content().html()).contains("src=\"https://cdn.example/20725.jpg\"");
            });
  }

  @Test
  void anAbandonedCartIsRemindedWithinTheHour() {
    String cart =
        "{'checkout_url':'https://gifts.example/cart/7','products':[{'sku':'20725','quantity':10},{'sku':'22423','price':12.75,'image_url':'https://cdn.example/22423.jpg'}]}";
    shop.track("12423", "Checkout Started", cart);
    shop.track("12423", "Order Completed", "{}");
    segment("{'all':[]}");
    email(
        "You left {{ cart.total | money }} of gifts",
        "<h1>Still deciding?</h1>{{ cart.items | cards }}<p><a class=button href={{ cart.url }}>Back to your cart</a></p>");
    launch(
        1,
        "{'start':{'type':'event','event':'Checkout Started'},'steps':[{'type':'wait','until':'purchase','timeout':'45m','no':["
            + SEND
            + "]}]}");

    shop.track("12518", "Checkout Started", cart);
    shop.track("12662", "Checkout Started", cart);
    shop.pass(ofMinutes(10));
    shop.track("12662", "Order Completed", "{}");
    shop.pass(ofMinutes(45));

    assertThat(shop.got("tpl-1")).containsExactly("12518");
    assertThat(sentTo("12518").subject()).isEqualTo("You left £29.25 of gifts");
    assertThat(sentTo("12518").links()).contains("https://gifts.example/cart/7");
  }

  @Test
  void aReviewRequestNamesThePurchase() {
    segment("{'field':'orders','op':'>','value':0,'from':'2011-12-09','to':'2011-12-09'}");
    email(
        "How is your {{ order.items.first.name | downcase }}?",
        "<h1>Order {{ order.number }}</h1>{{ order.items | cards: 3 }}");

    launch(1, "{'steps':[" + SEND + "]}");

    assertThat(shop.got("tpl-1")).hasSize(27);
    assertThat(sentTo("12518").subject()).isEqualTo("How is your rabbit night light?");
    assertThat(sentTo("12518").text()).contains("Order 581494").doesNotContain("POSTAGE");
    assertThat(sentTo("12433").text()).as("the later of two that day").contains("Order 581491");
  }

  @Test
  void replenishmentReachesEachPersonOnTheDayThatTheyAreDue() {
    assertThat(
            shop.data
                .count(
                    "{'all':[{'field':'days_overdue','op':'>=','value':0},{'field':'days_overdue','op':'<=','value':7}]}")
                .matched())
        .isEqualTo(108);
    segment("{'field':'days_overdue','op':'>=','value':0}");
    email(
        "Every {{ customer.usual_gap_days }} days",
        "<h2>New for you</h2>{{ customer.recommendations | cards }}");
    launch(1, "{'start':{'type':'segment_entry'},'reenter_after':'7d','steps':[" + SEND + "]}");
    shop.track("12748", "Order Completed", "{}");

    shop.pass(ofDays(1));

    assertThat(shop.got("tpl-1"))
        .as("28 are due, and one has just ordered")
        .hasSize(27)
        .doesNotContain("12748");
    assertThat(sentTo("12415").subject()).isEqualTo("Every 26 days");
    assertThat(sentTo("16503").subject()).isEqualTo("Every 108 days");
  }

  @Test
  void aSubjectTestLeavesOutTheMainJobsPeopleAndSendsItsWinnerToTheRest() {
    JsonNode vips =
        segment("{'all':[{'field':'net_spend','op':'>=','value':1000}," + LAPSED + "]}");
    email("Win-back", "<p>We miss you</p>");
    launch(1, "{'holdout_percent':10,'steps':[" + SEND + "]}");
    assertThat(List.of(vips.path("matched").asInt(), vips.at("/reachable/email").asInt()))
        .containsExactly(219, 187);

    JsonNode others = segment("{'all':[" + LAPSED + ",{'field':'in_campaign','op':'is_not_set'}]}");
    Proposal card =
        launch(
            2,
            "{'steps':[{'type':'test','templates':['tpl-1'],'subjects':['Plain','Curious'],'measure':'open','percent':30,'duration':'4h'}]}");
    assertThat(others.path("matched").asInt()).isEqualTo(1_449 - 187);
    assertThat(card.details().path("recipients").asInt()).isEqualTo(1_053);
    assertThat(card.details().path("warnings")).isEmpty();

    shop.pass(ofHours(1));
    Map<String, List<Outbox.Item>> sample =
        shop.messages("outbox").stream().collect(groupingBy(item -> item.content().subject()));
    sample.get("Plain").stream().limit(20).forEach(item -> Readers.open(shop, item));
    sample.get("Curious").stream().limit(55).forEach(item -> Readers.open(shop, item));
    shop.pass(ofHours(3));

    JsonNode results =
        Json.read(shop.call("campaign_results", "{'campaign':'cmp-2'}").text(), JsonNode.class);
    int plain = sample.get("Plain").size();
    assertThat(results.at("/tests/1/winner").asText()).isEqualTo("b");
    assertThat(results.at("/tests/1/variants").findValuesAsText("responded"))
        .containsExactly("20", "55");
    assertThat(results.path("messages").findValues("outbox"))
        .extracting(JsonNode::asInt)
        .containsExactly(plain, 1_053 - plain);
  }
}
