package dev.pleat.marketing.journey;

import static dev.pleat.marketing.campaign.TestLaunchpad.EMAIL_ONLY;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.content.Rendered;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.tool.Proposal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Dialect.class)
class LiveEventsTest {
  private static final String REMINDER =
      """
      {'start':{'type':'event','event':'Checkout Started','where':[{'property':'total','op':'>=','value':20}]},
       'steps':[{'type':'wait','until':'purchase','timeout':'45m','no':[{'type':'message','templates':['tpl-1']}]}]}""";

  @Parameter Dialect dialect;
  private Database database;
  private TestLaunchpad shop;

  @BeforeEach
  void open() {
    database = Databases.fresh(dialect);
    shop = new TestLaunchpad(database, TestLaunchpad.noon(), Map.of()).withPeople(4);
  }

  @AfterEach
  void close() {
    database.close();
  }

  private List<String> whose(String where) {
    return shop.data.who("{'field':'event','op':'=','value':'Cart','where':[" + where + "]}");
  }

  @Test
  void aFilterTestsThePropertiesOfOneEventAtAnyDepth() {
    shop.track(
        "1",
        "Cart",
        "{'total':60,'gift':true,'products':[{'sku':'A'},{'sku':'B'}],'note':'\\u0000'}");
    shop.track("2", "Cart", "{'total':'54.50','tags':['sale','new'],'Coupon Code':'X'}");
    shop.track("3", "Cart", "{'total':5,'sku':'B'}");
    shop.track("3", "Cart", "{'total':'lots','sku':{'id':'A'}}");
    shop.data.load(Kind.EVENTS, "Event,User ID,Timestamp\nCart,4,2026-03-09\n");

    assertThat(whose("{'property':'total','op':'>','value':50}")).containsExactly("1", "2");
    assertThat(whose("{'property':'sku','op':'=','value':'b'}")).containsExactly("1", "3");
    assertThat(
            whose(
                "{'property':'sku','op':'=','value':'B'},{'property':'total','op':'=','value':'lots'}"))
        .isEmpty();
    assertThat(whose("{'property':'sku','op':'!=','value':'A'}")).containsExactly("2", "3", "4");
    assertThat(whose("{'property':'gift','op':'=','value':true}")).containsExactly("1");
    assertThat(whose("{'property':'tags','op':'=','value':'new'}")).containsExactly("2");
    assertThat(whose("{'property':'Coupon Code','op':'is_set'}")).containsExactly("2");
    assertThat(shop.data.call("segment_fields", "{}").path("event_properties").toString())
        .contains("sku", "total");
  }

  @Test
  void aDateRangeIncludesBothItsDaysAndACycleIsTheMedianGap() {
    String[] times = {
      "2026-01-01 00:00",
      "2026-01-11 09:00",
      "2026-01-11 23:59",
      "2026-01-23 09:00",
      "2026-03-01 09:00"
    };
    for (String at : times) {
      shop.buy(at, "2", at, "5", "2026-03-09");
    }

    assertThat(
            shop.data.who(
                "{'field':'orders','op':'=','value':3,'from':'2026-01-01','to':'2026-01-11'}"))
        .containsExactly("2");
    assertThat(
            shop.data.who(
                "{'field':'product','op':'=','value':'Mug','from':'2026-01-02','to':'2026-01-10'}"))
        .containsExactly("1");
    assertThat(shop.data.who("{'field':'usual_gap_days','op':'is_set'}")).containsExactly("2");
    assertThat(shop.data.profile("2").usualGapDays()).isEqualTo(12);
    assertThat(shop.data.who("{'field':'days_overdue','op':'=','value':-3}")).containsExactly("2");
    shop.track("2", "Order Completed", "{}");
    assertThat(shop.data.who("{'field':'days_overdue','op':'=','value':-12}")).containsExactly("2");
  }

  @Test
  void anOrderEventIsOnePurchaseBeforeAndAfterItsOrderIsImported() {
    String once =
        "{'all':[{'field':'orders','op':'=','value':1},{'field':'orders','op':'=','value':1,'within_days':3},{'field':'days_since_last_purchase','op':'=','value':0}]}";
    shop.track("2", "Order Completed", "{'revenue':30}");
    assertThat(shop.data.who(once)).containsExactly("2");
    assertThat(shop.data.profile("2").daysSinceLastPurchase()).isZero();

    shop.buy("#1001", "2", "2026-03-10 11:58", "30", "2026-03-09");
    assertThat(shop.data.who(once)).containsExactly("2");
    assertThat(shop.data.profile("2").netSpend()).isEqualTo("30.00");
  }

  @Test
  void aCartReminderGoesWithinTheHourToThoseWhoDidNotOrder() {
    shop.track("4", "Checkout Started", "{'total':30}");
    shop.launch(REMINDER);
    shop.pass(ofSeconds(5));
    shop.track("1", "Checkout Started", "{'total':30}");
    shop.track("2", "Checkout Started", "{'total':30}");
    shop.track("3", "Checkout Started", "{'total':10}");
    shop.pass(ofSeconds(20));
    shop.track("2", "Order Completed", "{}");
    shop.pass(ofMinutes(1));

    shop.pass(ofMinutes(45));

    assertThat(shop.got("tpl-1")).containsExactly("1");
  }

  @Test
  void aCartIsWhatItsEventsAddUpToAndAnEmptyOneGetsNoReminder() {
    shop.data.load(
        Kind.PRODUCTS, "SKU,Name,Price,Image\nPOT,Teapot,30,https://cdn.example/pot.jpg\n");
    shop.pad
        .templates()
        .update(
            "tpl-1",
            null,
            null,
            "{{ event.properties.coupon }} {{ cart.total | money }}",
            "{{ cart.items | cards }}<a href='{{ cart.url }}'>Back</a>",
            null);
    String mugs =
        "{'total':20,'coupon':'C','checkout_url':'https://pay.example/1','products':[{'sku':'10001','name':'Blue <b>mug','price':'9.50','quantity':2,'url':'javascript:x'}]}";
    shop.track("4", "Checkout Started", mugs);
    shop.pass(ofSeconds(1));
    shop.track("4", "Order Completed", "{}");
    String campaign = shop.draft(REMINDER);
    Proposal card = shop.propose(campaign);
    assertThat(card.details().path("warnings")).as("replayed from the latest checkout").isEmpty();
    assertThat(card.details().at("/messages/0/subject").asText()).isEqualTo("C 20.00");
    shop.approve(campaign, card);

    shop.track("1", "Checkout Started", mugs);
    shop.track("1", "Product Added", "{'sku':'POT'}");
    shop.track("1", "Product Removed", "{'sku':'10001','quantity':1}");
    shop.track("2", "Checkout Started", mugs);
    shop.track("2", "Cart Viewed", "{'products':[]}");
    shop.pass(ofMinutes(1));
    shop.pass(ofMinutes(45));

    Rendered email = shop.messages("outbox").get(0).content();
    assertThat(shop.got("tpl-1")).containsExactly("1");
    assertThat(email.subject()).isEqualTo("C 39.50");
    assertThat(email.text()).containsSubsequence("Blue <b>mug\n1 × 9.50", "Teapot\n1 × 30.00");
    assertThat(email.links()).containsExactly("https://pay.example/1");
    assertThat(email.html()).contains("https://cdn.example/pot.jpg", "Blue &lt;b&gt;mug");
    assertThat(shop.results(campaign).messages().get(0).skipped()).isEqualTo(Map.of("no cart", 1L));
  }

  @Test
  void aReviewRequestNamesThePurchaseThatStartedItAndNotALaterOne() {
    shop.pad
        .templates()
        .update(
            "tpl-1",
            null,
            null,
            "{{ order.number }}: {{ order.items | cards }} at {{ order.items.first.paid }}",
            null,
            null);
    shop.launch(
        "{'start':{'type':'event','event':'purchase'},'steps':[{'type':'delay','duration':'7d'},{'type':'message','templates':['tpl-1']}]}");
    shop.buy("first", "2", "2026-03-10 12:00", "8", "2026-03-09");
    shop.track(
        "3", "Order Completed", "{'order_id':'E1','products':[{'name':'Teapot','price':30}]}");
    shop.pass(ofMinutes(1));
    shop.pass(ofDays(2));
    shop.buy("second", "2", "2026-03-11 12:00", "9", "2026-03-11");

    shop.pass(ofDays(5));

    assertThat(shop.messages("outbox"))
        .extracting(item -> item.content().subject())
        .containsExactlyInAnyOrder("first: Mug at 8.00", "E1: Teapot at 30");
  }

  @Test
  void withNoLiveOrderEventsTheReminderWaitsForTheOrders() {
    shop.track("4", "Checkout Started", "{'total':30}");
    shop.data.load(Kind.EVENTS, "Event,User ID,Timestamp\nOrder Completed,4,2026-03-10 12:00\n");
    String campaign = shop.launch(REMINDER);
    shop.track("1", "Checkout Started", "{'total':30}");
    shop.pass(ofMinutes(1));

    shop.pass(ofHours(2));

    assertThat(shop.results(campaign).people()).isEqualTo(Map.of("awaiting_orders", 1L));
  }

  @Test
  void anOrderEventStartsAJourneyAndItsImportedOrderDoesNotStartAnother() {
    shop.launch(
        "{'start':{'type':'event','event':'purchase'},'reenter_after':'1d',"
            + EMAIL_ONLY.substring(1));
    shop.track("3", "Placed Order", "{}");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-1")).containsExactly("3");

    shop.pass(ofDays(2));
    shop.buy("#1001", "3", "2026-03-10 12:01", "30", "2026-03-11");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-1")).containsExactly("3");
  }

  @Test
  void aSignUpCarriesConsentButLiftsNoOptOut() {
    shop.data.load(Kind.CUSTOMERS, "Customer ID,Email Marketing Consent\n2,UNSUBSCRIBED\n");
    shop.track("4", "Signed Up", "{}");
    shop.launch("{'start':{'type':'event','event':'Signed Up'}," + EMAIL_ONLY.substring(1));
    shop.track("1", "Signed Up", "{'email_consent':false}");
    shop.track("2", "Signed Up", "{'email_consent':true}");
    shop.track(
        "8",
        "Signed Up",
        "{'email':'eight@example.com','firstName':'Ada','acceptsMarketing':true}");
    shop.track("9", "Signed Up", "{'email':'nine@example.com'}");
    shop.pass(ofMinutes(1));

    assertThat(shop.messages("all"))
        .extracting(item -> item.to() + " " + item.content().subject())
        .containsExactlyInAnyOrder("c1@example.com Hello Name1", "eight@example.com Hello Ada");
  }

  @Test
  void peopleAreInACampaignForTwoWeeksButNeverInTheirOwn() {
    shop.data.segments.update("seg-1", null, Condition.where(Field.NET_SPEND, Operator.OVER, 0));
    shop.launch(EMAIL_ONLY);
    String free = "{'field':'in_campaign','op':'is_not_set'}";
    shop.data.segments.update("seg-1", null, Condition.parse(TestShop.json(free)));

    String second =
        shop.launch(
            "{'steps':[{'type':'delay','duration':'20d'},{'type':'split','condition':"
                + free
                + ",'yes':[{'type':'message','templates':['tpl-1']}]}]}");

    assertThat(shop.results(second).people()).isEqualTo(Map.of("active", 3L));
    assertThat(shop.data.who("{'field':'in_campaign','op':'=','value':'cmp-1'}"))
        .containsExactly("1");
    shop.pass(ofDays(15));
    assertThat(shop.data.who(free)).containsExactly("1");
    shop.pass(ofDays(5));
    assertThat(shop.got("tpl-1")).containsExactly("1", "2", "3", "4");
  }
}
