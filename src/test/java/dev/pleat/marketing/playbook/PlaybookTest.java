package dev.pleat.marketing.playbook;

import static dev.pleat.testing.Samples.MAIN_JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.sample.SampleShop;
import dev.pleat.marketing.sending.Outbox;
import dev.pleat.route.Paging;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.thread.Event;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PlaybookTest {
  private final Database database = Databases.fresh(Dialect.SQLITE);
  private final TestLaunchpad shop = new TestLaunchpad(database, TestLaunchpad.noon(), Map.of());
  private final Conversation thread = new Conversation(shop, "launchpad");

  @AfterEach
  void close() {
    thread.close();
    database.close();
  }

  /** Three lapsed VIPs, of whom one is in France and one gave no consent, and two others. */
  private void smallShop() {
    shop.data.load(
        Kind.ORDERS,
        """
        InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID,Country
        1,10001,Sofa,1,2025-10-05 10:00,3000,1,United Kingdom
        2,10002,Table,1,2025-10-06 10:00,1000,2,France
        3,10002,Table,2,2025-11-07 10:00,1000,3,EIRE
        4,10003,Mug,1,2025-10-08 10:00,600,4,United Kingdom
        5,10001,Sofa,1,2026-03-09 10:00,3000,5,United Kingdom
        """);
    shop.data.load(
        Kind.CUSTOMERS,
        """
        Customer ID,First Name,Email,Accepts Email Marketing
        1,Ada,c1@example.com,yes
        2,,c2@example.com,yes
        3,Cy,c3@example.com,no
        4,Di,c4@example.com,yes
        5,Ed,c5@example.com,yes
        """);
  }

  @Test
  void theMainJobTakesTwentyDistinctCallsAndSendsOnlyAfterApproval() {
    smallShop();
    thread.say(MAIN_JOB);
    assertThat(thread.card().at("/audience/matched").asInt()).isEqualTo(3);
    assertThat(shop.messages("all")).isEmpty();
    assertThat(thread.approve())
        .contains("no campaign history", "net sales were 6,600.00", "2 in the local outbox");
    assertThat(thread.failures()).isEmpty();
    assertThat(thread.calls()).hasSizeGreaterThanOrEqualTo(20).doesNotHaveDuplicates();
    assertThat(shop.got("tpl-1")).containsExactly("1", "2");
  }

  @Test
  void onTheSampleShopTwoRecipientsGetDifferentRecommendations() {
    SampleShop.seed(shop.data.shop);
    thread.say(
        "Rank our Q4 campaigns, find the most valuable segment, build a win-back campaign for lapsed VIPs with an email personalised from profile data and predictions, and launch it.");
    int recipients = thread.card().path("recipients").asInt();
    String best =
        shop.data.call("rank_campaigns", "{'period':'Q4'}").at("/campaigns/0/name").asText();
    assertThat(thread.approve())
        .contains("the best were " + best, "most valuable tier", "synthetic");
    assertThat(thread.failures()).isEmpty();
    List<Outbox.Item> sent = shop.messages("outbox");
    assertThat(sent).hasSize(recipients);
    Function<Outbox.Item, List<String>> recommended =
        mail -> shop.data.profile(mail.to()).recommendations().stream().map(Product::name).toList();
    assertThat(sent)
        .allSatisfy(mail -> assertThat(mail.content().text()).contains(recommended.apply(mail)));
    assertThat(sent.stream().map(recommended).distinct()).hasSizeGreaterThan(1);
  }

  @Test
  void aSecondTurnEditsTheTemplateThroughItsPointerAndAsksAgain() {
    smallShop();
    thread.say(MAIN_JOB);
    String first = thread.card().path("version").asText();
    thread.approve();
    thread.say("Make the subject shorter");
    assertThat(thread.card().path("version").asText()).isNotEqualTo(first);
    assertThat(thread.card().at("/messages/0/subject").asText()).isEqualTo("We miss you, Ada");
    assertThat(shop.pad.templates().list(new Paging(0, 10)).items())
        .extracting(Template::version)
        .containsExactly(2);
    assertThat(shop.pad.campaigns().view(shop.pad.campaigns().get("cmp-1")).approvedVersion())
        .isEqualTo(first);
    thread.approve();
    assertThat(thread.failures()).isEmpty();
    assertThat(shop.got("tpl-1")).as("nobody gets a second copy").containsExactly("1", "2");
  }

  @Test
  void afterARejectionNothingIsSentAndTheAudienceCanBeNarrowed() {
    smallShop();
    thread.say(MAIN_JOB);
    thread.engine.reject("Not France");
    assertThat(thread.engine.answer()).contains("nothing was sent", "Not France");
    assertThat(shop.messages("all")).isEmpty();
    thread.say("Leave out France.");
    thread.approve();
    assertThat(shop.got("tpl-1")).containsExactly("1");
  }

  @Test
  void aRejectionThatAsksForAChangeLeadsToARevisedVersion() {
    smallShop();
    thread.say(MAIN_JOB);
    String subject = "/messages/0/subject";
    String first = thread.engine.questions().get(0).details().at(subject).asText();

    thread.engine.reject("Make the subject shorter.");
    assertThat(first)
        .startsWith(thread.engine.questions().get(0).details().at(subject).asText() + ",");
    thread.engine.reject("Leave out France");
    assertThat(shop.messages("all")).isEmpty();
    thread.approve();
    assertThat(shop.got("tpl-1")).containsExactly("1");
    assertThat(thread.say("How is the campaign doing?")).contains("resource(cmp-1) is");
    assertThat(thread.engine.events(Event.Folded.class).get(0).retired()).isEmpty();
  }

  @Test
  void aMissingThresholdIsAskedForAndTheWorkGoesOnFromThere() {
    smallShop();
    assertThat(thread.say("Build a win-back campaign for lapsed VIPs and launch it."))
        .contains("net spend", "days")
        .endsWith("?");
    assertThat(thread.say("500")).doesNotContain("net spend").contains("days");
    thread.say("four months");
    assertThat(thread.card().at("/audience/definition").asText())
        .isEqualTo("net spend is at least 500 and days since the last purchase is over 120");
    assertThat(thread.calls()).doesNotHaveDuplicates();
  }

  @Test
  void aStandingRuleHoldsForALaterJobAndASecondJobStartsAfresh() {
    smallShop();
    thread.say("Never email anyone in France.");
    thread.say(MAIN_JOB);
    thread.approve();
    assertThat(shop.got("tpl-1")).containsExactly("1");
    thread.say(MAIN_JOB.replace("1,000", "500").replace("and launch it", "but don't launch it"));
    assertThat(thread.engine.questions()).isEmpty();
    thread.say("Launch it.");
    thread.approve();
    assertThat(shop.got("tpl-2")).containsExactly("1", "4");
  }

  @Test
  void itSaysSoWhenThereIsNothingToWorkOnOrNoPlaybook() {
    assertThat(thread.say(MAIN_JOB)).contains("no orders yet", "bin/pleat import");
    assertThat(thread.say("Write me a poem"))
        .contains("not a language model", "PLEAT_MODEL_PROVIDER");
    smallShop();
    assertThat(thread.say(MAIN_JOB.replace("1,000", "9,000"))).startsWith("Nobody matches");
    assertThat(thread.say(MAIN_JOB + " Leave out wholesalers.")).contains("only countries");
    assertThat(thread.say(MAIN_JOB + " Only in EIRE."))
        .contains("Preflight did not pass", "Nobody would get it");
    assertThat(shop.messages("all")).isEmpty();
  }
}
