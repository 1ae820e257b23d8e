package dev.pleat.marketing.playbook;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetupTest;
import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.journey.Lottery;
import dev.pleat.marketing.opportunity.Opportunity;
import dev.pleat.marketing.sample.SampleShop;
import dev.pleat.marketing.sending.HookServer;
import dev.pleat.marketing.sending.Smtp;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.testing.SharedData;
import dev.pleat.testing.TestClock;
import io.vertx.core.Vertx;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** From an opportunity to a measured journey, through the real engine and on a test clock. */
class OpportunityJourneyTest {
  private static final String HEADER =
      "InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID\n";

  private final Database database = Databases.fresh(Dialect.SQLITE);
  private final Vertx vertx = Vertx.vertx();
  private final GreenMail mail = new GreenMail(ServerSetupTest.SMTP.dynamicPort());

  @AfterEach
  void close() {
    mail.stop();
    vertx.close();
    database.close();
  }

  @Test
  void compassExplainsAnOpportunityAndLaunchpadBuildsOnIt() {
    var shop = new TestLaunchpad(database, TestLaunchpad.noon(), Map.of());
    SampleShop.seed(shop.data.shop);
    Opportunity top = shop.data.scan().get(0);
    try (var compass = new Conversation(shop, "compass");
        var launchpad = new Conversation(shop, "launchpad")) {
      assertThat(compass.say("What are our best opportunities?"))
          .contains(top.finding().title(), top.finding().evidence().get(0), "would spend anyway");
      assertThat(compass.say("How did Q4 go?")).contains("net sales were");
      launchpad.say(top.request());
      assertThat(launchpad.card().at("/audience/segment/id").asText())
          .isEqualTo(top.audience().id());
      assertThat(launchpad.approve()).contains(top.finding().title());
      assertThat(compass.say("Dismiss the second one")).startsWith("I dismissed");
      assertThat(launchpad.failures()).isEmpty();
      assertThat(compass.say("Write the weekly digest"))
          .contains("Net sales from 2026-03-0", "- " + top.finding().title() + ": ")
          .doesNotContain("resource(");
    }
  }

  /** On the UCI Online Retail data (Chen, 2015), with made-up phones, devices and later orders. */
  @Test
  void theTopOpportunityBecomesAJourneyThatIsDeliveredAndMeasured() throws IOException {
    Path orders = SharedData.file("online-retail/online_retail.csv.gz");
    mail.start();
    var clock = new TestClock("2011-12-10T09:00:00Z");
    var smtp = URI.create("smtp://127.0.0.1:" + mail.getSmtp().getPort());
    try (var sms = new HookServer();
        var push = new HookServer()) {
      var shop =
          new TestLaunchpad(
              database,
              clock,
              Map.of(
                  Channel.EMAIL, new Smtp(vertx, smtp, "hi@fern.example", Duration.ofMinutes(1)),
                  Channel.SMS, sms.asTwilio(),
                  Channel.PUSH, push.asPush(clock)));
      shop.data.load(Kind.ORDERS, orders);
      shop.data.load(Kind.CUSTOMERS, SharedData.file("online-retail/contacts.csv"));
      Condition audience =
          shop.data.segments.get(shop.data.scan().get(0).audience().id()).condition();
      List<Profile> members = shop.data.profiles.of(shop.data.segments.members(audience, 0, 5_000));
      giveHalfAPhoneAndHalfADevice(shop, members);
      Map<Boolean, List<Profile>> held =
          members.stream()
              .collect(Collectors.partitioningBy(each -> Lottery.holdsOut("cmp-1", each.id(), 10)));
      try (var thread = new Conversation(shop, "launchpad")) {
        thread.say(
            "Take the top opportunity and build a journey: email; wait three days; SMS or push to those who didn't buy; 10% holdout.");
        thread.approve();
        shop.settle();
        assertThat(Stream.of(mail.getReceivedMessages()).map(OpportunityJourneyTest::recipient))
            .containsExactlyInAnyOrderElementsOf(
                held.get(false).stream()
                    .filter(each -> each.reachableBy().contains("email"))
                    .map(Profile::email)
                    .toList());

        shop.pass(Duration.ofDays(4));
        assertThat(sms.posts()).isEmpty();
        assertThat(thread.say("What are the results?"))
            .contains(
                "waiting until later orders",
                "orders only through 2011-12-09",
                "too small to tell");

        String early = held.get(false).get(0).customerId();
        String firstExport =
            HEADER + "900001,22423,Cakestand,10,2011-12-11 10:00,10.00," + early + "\n";
        shop.data.load(Kind.ORDERS, firstExport, "completeTo=2011-12-13");
        shop.pass(Duration.ofMinutes(1));
        Stream<String> texted =
            sms.posts().stream().map(post -> post.field("To").substring("+4477009".length()));
        Stream<String> pushed =
            push.posts().stream()
                .map(post -> Json.read(post.body(), JsonNode.class).path("customer").asText());
        assertThat(sms.posts()).isNotEmpty();
        assertThat(push.posts()).isNotEmpty();
        assertThat(Stream.concat(texted, pushed))
            .containsExactlyInAnyOrderElementsOf(
                held.get(false).stream().skip(1).map(Profile::customerId).toList());

        clock.set("2011-12-19T09:00:00Z");
        shop.data.load(
            Kind.ORDERS,
            firstExport
                + """
                900002,22423,Cakestand,8,2011-12-15 10:00,10.00,%1$s
                C900003,22423,Cakestand,-3,2011-12-16 10:00,10.00,%2$s
                900004,22423,Cakestand,2,2011-12-16 11:00,10.00,%3$s
                900005,22423,Cakestand,50,2011-12-18 11:00,10.00,%1$s
                """
                    .formatted(
                        held.get(false).get(1).customerId(),
                        early,
                        held.get(true).get(0).customerId()));
        shop.settle();
        // 100 counts once, 30 of it came back, and the 500 fell outside the seven days.
        double lift = (100.0 + 80 - 30) / held.get(false).size() - 20.0 / held.get(true).size();
        assertThat(shop.results("cmp-1").revenue().lift().perPerson())
            .isCloseTo(lift, within(0.0005));
        assertThat(thread.say("And the lift now?"))
            .contains("is finished", "for 150.00", "for 20.00", "orders only through 2011-12-18")
            .doesNotContain("not final");
        assertThat(thread.failures()).isEmpty();
      }
    }
  }

  private static void giveHalfAPhoneAndHalfADevice(TestLaunchpad shop, List<Profile> members) {
    String rows =
        members.stream()
            .map(
                each ->
                    (each.id() % 2 == 0 ? "%1$s,+4477009%1$s,yes,,\n" : "%1$s,,,device-%1$s,yes\n")
                        .formatted(each.customerId()))
            .collect(joining());
    shop.data.load(
        Kind.CUSTOMERS,
        "Customer ID,Phone,Accepts SMS Marketing,Device Token,Accepts Push\n" + rows);
  }

  private static String recipient(MimeMessage message) {
    try {
      return message.getHeader("To", ",");
    } catch (MessagingException e) {
      throw new IllegalStateException(e);
    }
  }
}
