package dev.pleat.marketing.campaign;

import static dev.pleat.marketing.campaign.TestLaunchpad.EMAIL_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.sending.Transport;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Proposal;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApprovalTest {
  private final Database database = Databases.fresh(Dialect.SQLITE);
  private final TestLaunchpad shop =
      new TestLaunchpad(database, TestLaunchpad.noon(), Map.of()).withPeople(3);

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void theCardShowsWhatWouldBeSentAndApprovalFillsTheOutbox() {
    shop.data.load(Kind.CUSTOMERS, "Customer ID,Email\n4,c4@example.com\n");
    Proposal card = shop.propose(shop.draft(EMAIL_ONLY));
    assertThat(card.message())
        .isEqualTo("Launch \"Spring\"? It goes to 3 people now. (email: local outbox only)");
    assertThat(card.details().at("/audience/matched").asInt()).isEqualTo(4);
    assertThat(card.details().at("/exclusions/no consent").asInt()).isEqualTo(1);
    assertThat(card.details().at("/messages/0/subject").asText()).isEqualTo("Hello Name1");
    assertThat(shop.messages("all")).isEmpty();
    shop.approve("cmp-1", card);
    assertThat(shop.messages("outbox"))
        .extracting(item -> item.to() + " " + item.content().subject())
        .containsExactlyInAnyOrder(
            "c1@example.com Hello Name1",
            "c2@example.com Hello Name2",
            "c3@example.com Hello Name3");
    assertThatThrownBy(() -> shop.approve("cmp-1", card)).hasMessageContaining("already launched");
  }

  @ParameterizedTest
  @ValueSource(strings = {"template", "segment", "journey", "members"})
  void anApprovalIsVoidOnceAnythingHasChanged(String what) {
    Proposal card = shop.propose(shop.draft(EMAIL_ONLY));
    switch (what) {
      case "template" ->
          shop.call("update_template", "{'template':'resource(tpl-1)','subject':'Hi'}");
      case "segment" ->
          shop.data.segments.update(
              "seg-1", null, Condition.where(Field.NET_SPEND, Operator.AT_LEAST, 0));
      case "journey" ->
          shop.call(
              "update_campaign",
              "{'campaign':'cmp-1','journey':{'holdout_percent':5,"
                  + EMAIL_ONLY.substring(1)
                  + "}");
      default ->
          shop.data.load(Kind.CUSTOMERS, "Email,Accepts Email Marketing\nnew@example.com,yes\n");
    }
    assertThatThrownBy(() -> shop.approve("cmp-1", card))
        .hasMessageContaining("Nothing was launched");
    assertThat(shop.messages("all")).isEmpty();
  }

  @Test
  void aRunningCampaignKeepsItsApprovedWordsUntilTheChangeIsApproved() {
    String send = "{'type':'message','templates':['tpl-1']}";
    String day = "{'type':'delay','duration':'1d'}";
    String campaign =
        shop.launch("{'steps':[" + String.join(",", send, day, send, day, send) + "]}");
    assertThat(shop.pad.campaigns().view(shop.pad.campaigns().get(campaign)).needsApproval())
        .isFalse();
    shop.pad.templates().update("tpl-1", null, null, "New", null, null);
    assertThat(shop.pad.campaigns().view(shop.pad.campaigns().get(campaign)).needsApproval())
        .isTrue();
    shop.pass(Duration.ofDays(1));
    shop.approve(campaign, shop.propose(campaign));
    shop.pass(Duration.ofDays(1));
    assertThat(shop.messages("all"))
        .filteredOn(item -> item.customer().equals("1"))
        .extracting(item -> item.content().subject())
        .containsExactly("New", "Hello Name1", "Hello Name1");
  }

  @Test
  void aRealSendNeedsASenderAPostalAddressAndAWayOut() {
    shop.pad.brands().clear();
    Transport unused = envelope -> Uni.createFrom().failure(new AssertionError());
    var bare =
        new Providers(
            Map.of(Channel.EMAIL, unused),
            false,
            Optional.empty(),
            Duration.ofSeconds(1),
            Map.of());
    var real = new TestLaunchpad(shop.data.shop, bare);
    String campaign = real.draft(EMAIL_ONLY);
    Outcome preflight = real.call("preflight_campaign", "{'campaign':'cmp-1'}");
    assertThat(preflight.failed()).isTrue();
    assertThat(preflight.text()).contains("PLEAT_MAIL_FROM", "postal address", "PLEAT_PUBLIC_URL");
    assertThatThrownBy(() -> real.propose(campaign)).hasMessageContaining("cannot be launched");
  }

  @Test
  void whatWasApprovedForTheOutboxStaysThereWhenAProviderIsSetLater() {
    shop.launch(
        "{'steps':[{'type':'delay','duration':'1h'},{'type':'message','templates':['tpl-1']}]}");
    Transport unused = envelope -> Uni.createFrom().failure(new AssertionError());
    new TestLaunchpad(database, shop.clock, Map.of(Channel.EMAIL, unused))
        .pass(Duration.ofHours(1));
    assertThat(shop.messages("outbox")).hasSize(3);
  }

  @Test
  void preflightRendersForEveryoneAndFlagsWhatNobodyVouchedFor() {
    shop.pad
        .templates()
        .update(
            "tpl-1",
            null,
            null,
            null,
            "<a href='https://made.up/x'>SAVE20</a> {{ customer.country }}",
            null);
    shop.draft(EMAIL_ONLY);
    Outcome flagged = shop.call("preflight_campaign", "{'campaign':'cmp-1'}", "Give them SAVE20");
    assertThat(flagged.failed()).isFalse();
    assertThat(flagged.text())
        .contains("nor the brand: https://made.up/x", "nothing for customer.country to 3 people")
        .doesNotContain("SAVE20");
    shop.pad
        .templates()
        .update("tpl-1", null, null, "{% if customer.orders > 0 %}Hi{% endif %}", null, null);
    Outcome broken = shop.call("preflight_campaign", "{'campaign':'cmp-1'}");
    assertThat(broken.failed()).isTrue();
    assertThat(broken.text()).contains("cannot be rendered for 2 people");
  }

  @Test
  void eachReasonForAnExclusionIsCountedApart() {
    shop.data.load(
        Kind.CUSTOMERS,
        "Customer ID,Email,Email Marketing Consent\n3,,UNSUBSCRIBED\n4,c4@example.com,\n5,c5@example.com,\n6,,\n");

    assertThat(shop.propose(shop.draft(EMAIL_ONLY)).details().path("exclusions"))
        .hasToString("{\"no address\":1,\"no consent\":2,\"unsubscribed or suppressed\":1}");
  }

  @Test
  void aWelcomeFlowSaysThatTodaysMembersDoNotEnter() {
    Proposal card =
        shop.propose(shop.draft("{'start':{'type':'segment_entry'}," + EMAIL_ONLY.substring(1)));

    assertThat(card.message())
        .contains("Nobody gets it now, and the 3 who are already in the segment do not enter");
    assertThat(card.details().path("recipients").asInt()).isZero();
    assertThat(card.details().at("/exclusions/already in the segment").asInt()).isEqualTo(3);
  }

  @Test
  void aTriggerThatWasNeverSeenIsRefused() {
    shop.track("1", "Signed Up", "{}");
    String campaign =
        shop.draft("{'start':{'type':'event','event':'sign_up'}," + EMAIL_ONLY.substring(1));

    assertThatThrownBy(() -> shop.propose(campaign))
        .hasMessageContainingAll("never been seen", "The events seen are: Signed Up.");
  }

  @Test
  void preflightNamesABlockThatNobodySeesASoldOutProductAndThoseWithNoOrder() {
    shop.data.load(
        Kind.PRODUCTS,
        "SKU,Name,Price,Stock,URL\nPOT22,Teapot,30,0,https://elsewhere.example/pot\n");
    shop.pad
        .templates()
        .update(
            "tpl-1",
            null,
            null,
            null,
            "{% if customer.country == 'Eire' %}a{% elsif customer.orders > 0 %}b{% endif %}{{ order.number }}{{ products['POT22'] | cards }}",
            null);

    assertThat(shop.propose(shop.draft(EMAIL_ONLY)).details().path("warnings"))
        .extracting(JsonNode::asText)
        .containsExactly(
            "tpl-1 names order, so the 2 people who have none would not get it.",
            "tpl-1 has a block that nobody would see: {% if customer.country == 'Eire' %}",
            "tpl-1 shows products that are sold out or not published: Teapot");
  }

  @Test
  void opensThatWereNotTrackedAreUnknownAndVariantsAreCalledAAndB() {
    var untracked =
        new TestLaunchpad(
            shop.data.shop,
            new Providers(Map.of(), false, Optional.empty(), Duration.ofSeconds(1), Map.of()));
    untracked.launch(
        "{'steps':[{'type':'ab','percent':50},{'type':'message','templates':['tpl-1']}]}");

    assertThat(shop.call("campaign_results", "{'campaign':'cmp-1'}").text())
        .contains("Opens and clicks are unknown for these", "\"experiments\":{\"1\":{\"a\":")
        .doesNotContain("\"opened\"", "\"holdout\"");
    assertThat(shop.results(shop.launch(EMAIL_ONLY)).messages().get(0).opened()).isZero();
  }

  @Test
  void aStartInThePastIsRefused() {
    String campaign =
        shop.draft(
            "{'start':{'type':'schedule','at':'2026-03-10T11:00'}," + EMAIL_ONLY.substring(1));
    assertThatThrownBy(() -> shop.propose(campaign))
        .hasMessageContaining("it is now 2026-03-10T12:00 there");
  }

  @Test
  void anAgentSendsATestOnlyWhereTheUserSaid() {
    String arguments = "{'template':'tpl-1','to':'me@example.com'}";
    assertThatThrownBy(() -> shop.call("send_test", arguments, "Test it on home@example.com"))
        .hasMessageContaining("Ask the user");
    shop.call("send_test", arguments, "Send a test to me@example.com.");
    assertThat(shop.messages("all"))
        .extracting(item -> item.to() + " " + item.content().subject())
        .containsExactly("me@example.com [Test] Hello Name1");
  }

  @Test
  void asOfAnotherDateResultsCountFromThatDate() {
    Function<String, TestLaunchpad> asOf =
        day ->
            new TestLaunchpad(
                Shop.open(database, shop.clock, Shop.Settings.DEFAULT.on(LocalDate.parse(day))),
                shop.providers);
    shop.buy("then", "2", "2026-02-03 10:00", "40", "2026-03-09");
    String campaign = asOf.apply("2026-02-01").launch(EMAIL_ONLY);
    CampaignResults.Revenue atOnce = asOf.apply("2026-02-01").results(campaign).revenue();
    assertThat(atOnce.treated().spend()).isZero();
    assertThat(atOnce.note())
        .contains("orders only through 2026-01-31", "not final", "local outbox");
    assertThat(asOf.apply("2026-02-09").results(campaign).revenue().treated().spend())
        .isEqualTo(40);
  }

  @Test
  void brandSettingsThatWouldBeLostOrCrowdThePromptAreRefused() {
    Brands brands = shop.pad.brands();
    assertThatThrownBy(() -> brands.replace("{\"tone\":\"warm\"}"))
        .hasMessageContaining("tone is unknown");
    assertThatThrownBy(() -> brands.replace("{\"website\":\"fern.example\"}"))
        .hasMessageContaining("whole address");
    assertThatThrownBy(() -> brands.replace("{\"guidelines\":\"" + "Be kind. ".repeat(100) + "\"}"))
        .hasMessageContaining("under 250");
    assertThat(brands.current().name()).isEqualTo("Fern & Fig");
  }

  @Test
  void aSecondCampaignForTheSamePeopleWarnsOfTheOverlapUntilTheFirstIsOld() {
    shop.withPeople(40);
    String first = shop.launch("{'holdout_percent':25," + EMAIL_ONLY.substring(1));
    long held = shop.results(first).people().get("held_out");
    String second = shop.draft(EMAIL_ONLY);
    assertThat(shop.propose(second).details().path("warnings").toString())
        .contains("(cmp-1): " + (40 - held) + " of its recipients", "Another " + held + " are in");
    shop.pass(Duration.ofDays(15));
    assertThat(shop.propose(second).details().path("warnings").toString())
        .doesNotContain("overlaps");
  }

  @Test
  void aCampaignThatIsOnlyScheduledOverlapsToo() {
    shop.launch("{'start':{'type':'schedule','at':'2026-03-11T09:00'}," + EMAIL_ONLY.substring(1));
    assertThat(shop.propose(shop.draft(EMAIL_ONLY)).details().path("warnings").toString())
        .contains("(cmp-1): 3 of its recipients");
  }

  @Test
  void aLaunchedCampaignShowsItsApprovedAudienceAndNotAnEdit() {
    Campaigns campaigns = shop.pad.campaigns();
    Campaign campaign = campaigns.get(shop.launch(EMAIL_ONLY));
    Condition edit = Condition.where(Field.NET_SPEND, Operator.OVER, 0);
    shop.data.segments.update("seg-1", null, edit);
    assertThat(campaigns.view(campaign).audience()).isEqualTo(Condition.EVERYONE.describe());
    assertThat(campaigns.view(campaign).editedAudience()).isEqualTo(edit.describe());
  }

  @Test
  void realEmailIsNotLaunchedWithAnUnsubscribeLinkOverHttp() {
    Transport unused = envelope -> Uni.createFrom().failure(new AssertionError());
    var real =
        new TestLaunchpad(
            shop.data.shop,
            new Providers(
                Map.of(Channel.EMAIL, unused),
                true,
                Optional.of("http://pleat.example"),
                Duration.ofSeconds(1),
                Map.of()));
    assertThatThrownBy(() -> real.propose(real.draft(EMAIL_ONLY)))
        .hasMessageContaining("does not work over http");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      "{% for product in customer.recommendations %}{{ product | money }}{% endfor %}" | product.price
      {{ customer }}                                         | has several parts
      "{{ customer.first_name | money }}"                    | is not an amount
      "{{ customer.email | upcase | money }}"                | no customer could be sent this
      {% if customer.orders > 99 %}Hi{% endif %}             | comes out empty""")
  void aTemplateThatRendersForNobodyIsRefusedAndTheGoodOneStays(String body, String cause) {
    assertThatThrownBy(() -> shop.pad.templates().update("tpl-1", null, null, null, body, null))
        .hasMessageContaining(cause);
    assertThat(shop.pad.templates().get("tpl-1").body()).isEqualTo("<p>First</p>");
  }

  @Test
  void theSecondOfTwoEditsToOneVersionIsAConflict() {
    shop.pad.templates().update("tpl-1", 1, null, null, "Ann's", null);
    assertThatThrownBy(() -> shop.pad.templates().update("tpl-1", 1, null, null, "Bob's", null))
        .hasMessageContaining("somebody else");
    assertThat(shop.pad.templates().get("tpl-1").body()).isEqualTo("Ann's");
  }

  @Test
  void aLargeLaunchIsAnsweredBeforeItsMessagesAreQueued() {
    try (Database own = Databases.fresh(Dialect.SQLITE)) {
      var large = new TestLaunchpad(own, TestLaunchpad.noon(), Map.of()).withPeople(5_001);
      large.launch(TestLaunchpad.EMAIL_ONLY);

      assertThat(large.data.number("SELECT COUNT(*) FROM journey_entries")).isEqualTo(5_001);
      assertThat(large.data.number("SELECT COUNT(*) FROM messages")).isZero();
      large.pad.walker().advance();
      assertThat(large.data.number("SELECT COUNT(*) FROM messages")).isPositive();
    }
  }
}
