package dev.pleat.marketing.sending;

import static dev.pleat.marketing.campaign.TestLaunchpad.EMAIL_ONLY;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.outbound.Hmac;
import dev.pleat.route.Paging;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.TestClock;
import dev.pleat.tool.Proposal;
import io.vertx.core.Vertx;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Dialect.class)
class DispatcherTest {
  private static final String SECOND_ONLY = EMAIL_ONLY.replace("tpl-1", "tpl-2");
  private static Vertx vertx;

  @Parameter Dialect dialect;
  private final TestClock clock = TestLaunchpad.noon();
  private Database database;
  private SmtpServer smtp;
  private HookServer hook;
  private TestLaunchpad shop;

  @BeforeAll
  static void startVertx() {
    vertx = Vertx.vertx();
  }

  @AfterAll
  static void stopVertx() {
    vertx.close();
  }

  @BeforeEach
  void open() throws IOException {
    database = Databases.fresh(dialect);
    smtp = new SmtpServer();
    hook = new HookServer();
    shop = replica(smtp.url()).withPeople(20);
  }

  @AfterEach
  void close() throws IOException {
    smtp.close();
    hook.close();
    database.close();
  }

  private TestLaunchpad replica(String smtpUrl) {
    return replica(smtpUrl, ofMinutes(1));
  }

  private TestLaunchpad replica(String smtpUrl, Duration timeout) {
    var email = new Smtp(vertx, URI.create(smtpUrl), "Fern, Fig <hi@fern.example>", timeout);
    return new TestLaunchpad(
        database,
        clock,
        Map.of(
            Channel.EMAIL, email, Channel.SMS, hook.asTwilio(), Channel.PUSH, hook.asPush(clock)));
  }

  private Map<String, Long> statuses(String campaign) {
    return shop.results(campaign).messages().get(0).statuses();
  }

  private boolean reachable(String customer, Channel channel) {
    return shop.data.profile(customer).reachableBy().contains(channel.key());
  }

  @Test
  void afterSmtpErrorsOnlyTheUnsentAreSentAndNothingIsFinishedUntilThen() {
    smtp.onRecipient = to -> to.startsWith("c1") ? "451 4.3.0 try later" : "250 OK";
    String campaign = shop.launch(EMAIL_ONLY);
    for (int i = 0; i < 3; i++) {
      shop.pass(ofMinutes(1));
    }
    assertThat(statuses(campaign)).isEqualTo(Map.of("sent", 9L, "queued", 11L));
    assertThat(shop.results(campaign).state()).isEqualTo("running");
    smtp.onRecipient = to -> "250 OK";
    shop = replica(smtp.url());
    shop.pass(ofMinutes(30));
    assertThat(smtp.recipients()).hasSize(20).doesNotHaveDuplicates();
    assertThat(shop.results(campaign).state()).isEqualTo("finished");
  }

  @Test
  void aServerThatIsDownCostsNobodyTheirMessage() {
    shop = replica("smtp://127.0.0.1:" + PleatServer.freePort());
    String campaign = shop.launch(EMAIL_ONLY);
    shop.settle();
    assertThat(statuses(campaign)).isEqualTo(Map.of("queued", 20L));
    replica(smtp.url()).pass(ofMinutes(2));
    assertThat(smtp.recipients()).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void replicasThatRaceSendEachMessageOnce() {
    shop.withPeople(80);
    shop.launch("{'start':{'type':'schedule','at':'2026-03-10T13:00'}," + EMAIL_ONLY.substring(1));
    clock.advance(ofMinutes(60));
    List<TestLaunchpad> replicas = Stream.generate(() -> replica(smtp.url())).limit(4).toList();
    replicas.stream()
        .map(each -> CompletableFuture.runAsync(each::settle, work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(smtp.recipients()).hasSize(80).doesNotHaveDuplicates();
  }

  @Test
  void eachSmtpAnswerGetsItsOwnOutcomeAndOnlyADeadMailboxIsSuppressed() {
    smtp.onRecipient =
        to ->
            Map.of(
                    "c2@example.com",
                    "550 5.1.1 no such user",
                    "c3@example.com",
                    "550 5.7.1 relaying denied")
                .getOrDefault(to, "250 OK");
    smtp.onMessage = to -> to.startsWith("c4@") ? SmtpServer.HANG_UP : "250 OK";
    String campaign = shop.launch(EMAIL_ONLY);
    for (int i = 0; i < 13; i++) {
      shop.pass(Duration.ofHours(4));
    }
    assertThat(statuses(campaign))
        .isEqualTo(Map.of("sent", 17L, "bounced", 1L, "failed", 1L, "unknown", 1L));
    assertThat(smtp.recipients()).containsOnlyOnce("c4@example.com");
    assertThat(reachable("2", Channel.EMAIL)).isFalse();
    assertThat(reachable("3", Channel.EMAIL)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "RCPT, 550 Sender verify failed",
    "RCPT, 550 5.1.1 User unknown in local recipient table",
    "DATA, 550 The from address does not match a verified Sender Identity",
    "DATA, 554 Transaction failed"
  })
  void aProviderThatRefusesEverybodyPausesTheCampaignAndNobodyIsBlamed(
      String command, String reply) {
    smtp.onRecipient = to -> command.equals("RCPT") ? reply : "250 OK";
    smtp.onMessage = to -> reply;
    String campaign = shop.launch(EMAIL_ONLY);
    shop.settle();
    shop.pass(Duration.ofDays(2));
    shop.pad.launches().resume(campaign);
    shop.pass(ofMinutes(5));
    assertThat(shop.results(campaign).state()).isEqualTo("paused");
    assertThat(shop.results(campaign).pauseReason()).contains(reply);
    assertThat(statuses(campaign)).isEqualTo(Map.of("queued", 20L));
    assertThat(shop.data.number("SELECT COUNT(*) FROM suppressions")).isZero();

    int refused = smtp.taken().size();

    smtp.onRecipient = to -> "250 OK";
    smtp.onMessage = to -> "250 OK";
    shop.pad.launches().resume(campaign);
    shop.settle();
    assertThat(smtp.recipients().stream().skip(refused)).hasSize(20).doesNotHaveDuplicates();
    assertThat(shop.results(campaign).state()).isEqualTo("finished");
    assertThat(shop.results(campaign).pauseReason()).isNull();
  }

  @Test
  void messagesThatCanNeverGoDoNotPauseACampaignForEver() {
    var seen = new AtomicInteger();
    smtp.onRecipient = to -> seen.incrementAndGet() <= 12 ? "250 OK" : "550 5.7.1 blocked";
    String campaign = shop.launch(EMAIL_ONLY);
    shop.settle();
    assertThat(statuses(campaign)).isEqualTo(Map.of("sent", 12L, "queued", 8L));
    for (int i = 0; i < 2; i++) {
      assertThat(shop.results(campaign).state()).isEqualTo("paused");
      shop.pad.launches().resume(campaign);
      shop.pass(ofMinutes(1));
    }
    assertThat(statuses(campaign)).isEqualTo(Map.of("sent", 12L, "failed", 8L));
  }

  @Test
  void aProviderThatRefusesMostButTakesSomePausesTheCampaignToo() {
    shop.data.load(
        Kind.CUSTOMERS,
        "Email,Accepts Email Marketing\n"
            + IntStream.range(0, 40).mapToObj(n -> n + "@more.example,yes\n").collect(joining()));
    var seen = new AtomicInteger();
    smtp.onRecipient = to -> seen.incrementAndGet() % 4 == 0 ? "250 OK" : "550 5.7.1 blocked";
    String campaign = shop.launch(EMAIL_ONLY);
    shop.settle();
    assertThat(shop.results(campaign).pauseReason()).contains("5.7.1 blocked");
    assertThat(statuses(campaign)).isEqualTo(Map.of("sent", 6L, "failed", 12L, "queued", 42L));
    assertThat(shop.messages(null)).hasSize(18);
  }

  @Test
  void aServerThatHangsUpBeforeItsGreetingIsTriedAgain() {
    smtp.greeting = () -> SmtpServer.HANG_UP;
    String campaign = shop.launch(EMAIL_ONLY);
    // The mail client does not report this hang-up, so only the time limit ends the wait.
    replica(smtp.url(), Duration.ofSeconds(2)).settle();
    assertThat(statuses(campaign)).isEqualTo(Map.of("queued", 20L));
    smtp.greeting = () -> "220 ready";
    shop.pass(ofMinutes(2));
    assertThat(smtp.recipients()).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void aServerThatConfirmsNothingCostsOneBatchWhichIsNotSentAgain() {
    smtp.onMessage = to -> SmtpServer.HANG_UP;
    String campaign = shop.launch(EMAIL_ONLY);
    shop.settle();
    shop.pass(Duration.ofHours(1));
    assertThat(statuses(campaign)).isEqualTo(Map.of("unknown", 8L, "queued", 12L));
    shop.pad.templates().update("tpl-1", null, null, "Edited", null, null);
    assertThat(shop.propose(campaign).details().path("warnings").toString())
        .contains("not confirming");
    smtp.onMessage = to -> "250 OK";
    shop.pad.launches().resume(campaign);
    shop.settle();
    assertThat(smtp.recipients()).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void aRateHoldsOverAllReplicasAndRepliesGoWhereTheBrandSays() throws Exception {
    var limited =
        new Providers(
            shop.providers.transports(),
            true,
            shop.providers.publicUrl(),
            ofMinutes(1),
            Map.of(Channel.EMAIL, Rate.of("PLEAT_EMAIL_RATE", "9/m")));
    shop.pad.brands().replace("{\"postalAddress\":\"Leeds\",\"replyTo\":\"help@fern.example\"}");
    shop.launch(EMAIL_ONLY);
    for (int expected : List.of(9, 9, 18, 18, 20)) {
      new TestLaunchpad(shop.data.shop, limited).settle();
      assertThat(smtp.taken()).hasSize(expected);
      clock.advance(Duration.ofSeconds(30));
    }
    assertThat(smtp.taken().get(0).parsed().getHeader("Reply-To"))
        .containsExactly("help@fern.example");
  }

  @Test
  void anApprovedNarrowerAudienceTakesBackWhatIsQueued() {
    shop.data.load(Kind.CUSTOMERS, "Customer ID,Country\n1,France\n2,France\n");
    String campaign = shop.launch(EMAIL_ONLY);
    shop.data.segments.update(
        "seg-1",
        null,
        Condition.parse(TestShop.json("{'none':[{'field':'country','op':'=','value':'France'}]}")));
    Proposal card = shop.propose(campaign);
    assertThat(card.details().path("warnings").toString()).contains("2 people on their way");
    shop.approve(campaign, card);
    shop.settle();
    assertThat(smtp.recipients()).hasSize(18).doesNotContain("c1@example.com", "c2@example.com");
    assertThat(shop.results(campaign).people()).isEqualTo(Map.of("completed", 18L, "left_out", 2L));
    assertThat(shop.pad.outbox().list(campaign, "skipped", "NAME2", new Paging(0, 9)).items())
        .extracting(Outbox.Item::customer)
        .containsExactly("2");
  }

  @Test
  void aGatewayThatFetchesLinksIsCountedApartAndTakesNoBranch() {
    shop.pad
        .templates()
        .update("tpl-1", null, null, null, "<a href='https://fern.example'>New</a>", null);
    shop.template(Channel.SMS, null, "Thanks");
    String campaign =
        shop.launch(
            "{'steps':[{'type':'message','templates':['tpl-1']},{'type':'wait','until':'click','timeout':'1d','yes':[{'type':'message','templates':['tpl-2']}]}]}");
    shop.settle();
    List<Outbox.Item> mail = shop.messages("sent");
    visit(mail.get(0), Links.Purpose.CLICK, 0, "Mozilla/5.0");
    shop.pass(ofMinutes(5));
    visit(mail.get(1), Links.Purpose.CLICK, 0, "Mozilla/5.0");
    shop.pass(Duration.ofSeconds(1));
    visit(mail.get(1), Links.Purpose.UNSUBSCRIBE, Visits.UNSUBSCRIBE_PAGE, "Mozilla/5.0");
    visit(mail.get(2), Links.Purpose.CLICK, 0, "Barracuda Sentinel (EE)");
    shop.pass(ofMinutes(5));
    assertThat(shop.results(campaign).messages().get(0))
        .extracting(step -> List.of(step.scanned(), step.opened(), step.clicked()))
        .isEqualTo(List.of(3L, 0L, 0L));
    assertThat(shop.results(campaign).waiting()).isEqualTo(Map.of("2", 20L));

    visit(mail.get(0), Links.Purpose.OPEN, Visits.IMAGE, "Mozilla/5.0");
    visit(mail.get(0), Links.Purpose.CLICK, 0, "Mozilla/5.0");
    shop.pass(Duration.ofSeconds(5));
    assertThat(shop.got("tpl-2")).containsExactly(mail.get(0).customer());
  }

  private void visit(Outbox.Item mail, Links.Purpose purpose, int link, String agent) {
    String token = shop.pad.links().url(purpose, mail.id()).replaceAll(".*/", "");
    shop.pad.responses().visited(purpose, token, link, agent);
  }

  @Test
  void reportsThatCarriersAreFilteringItsTextsPauseACampaign() {
    shop.template(Channel.SMS, null, "Hi");
    String campaign = shop.launch(SECOND_ONLY);
    shop.pad.dispatcher().sendThrough(Channel.SMS);
    shop.pad.dispatcher().sendThrough(Channel.SMS);
    for (HookServer.Post post : hook.posts()) {
      var form =
          Map.of(
              "MessageStatus",
              List.of("undelivered"),
              "ErrorCode",
              List.of("30007"),
              "To",
              List.of(post.field("To")));
      String id =
          post.field("StatusCallback").replace("https://pleat.example/r/twilio?message=", "");
      new Reports(shop.data.shop).record(Twilio.reports(form, id));
    }
    shop.settle();
    assertThat(statuses(campaign)).isEqualTo(Map.of("failed", 16L, "queued", 4L));
    assertThat(shop.results(campaign).pauseReason()).contains("30007");
    assertThat(shop.data.number("SELECT COUNT(*) FROM suppressions")).isZero();
  }

  @Test
  void aBounceCanBeLiftedButNotOnceItsOwnerHasOptedOut() {
    var suppressions = new Suppressions(shop.data.shop);
    new Reports(shop.data.shop)
        .record(
            List.of(
                Report.ofEmail(Report.Kind.BOUNCED, "c1@example.com", "", ""),
                Report.ofEmail(Report.Kind.BOUNCED, "c2@example.com", "", ""),
                Report.ofEmail(Report.Kind.COMPLAINED, "c2@example.com", "", ""),
                Report.ofEmail(Report.Kind.BOUNCED, "c2@example.com", "", "")));
    suppressions.lift(Channel.EMAIL, "C1@example.com");
    assertThatThrownBy(() -> suppressions.lift(Channel.EMAIL, "c2@example.com"))
        .hasMessageContaining("opted out");
    assertThat(reachable("1", Channel.EMAIL)).isTrue();
    assertThat(suppressions.list("EXAMPLE", new Paging(0, 9)).items())
        .extracting(item -> item.address() + " " + item.reason())
        .containsExactly("c2@example.com complained");
  }

  @Test
  void pausingStopsASendAndCancellingGivesTheRestAnOutcome() {
    String campaign = shop.launch(EMAIL_ONLY);
    shop.pad.dispatcher().sendThrough(Channel.EMAIL);
    shop.pad.launches().pause(campaign);
    shop.pass(ofMinutes(5));
    assertThat(smtp.recipients()).hasSize(8);
    shop.pad.launches().cancel(campaign);
    assertThat(statuses(campaign)).isEqualTo(Map.of("sent", 8L, "cancelled", 12L));
  }

  @Test
  void consentAndSharedAddressesAreCheckedAtSendTime() {
    shop.data.load(
        Kind.CUSTOMERS, "Customer ID,Email,Accepts Email Marketing\n21,c1@example.com,yes\n");
    shop.launch(EMAIL_ONLY);
    new Suppressions(shop.data.shop).report(Channel.EMAIL, "C5@example.com");
    shop.settle();
    assertThat(smtp.recipients())
        .hasSize(19)
        .doesNotHaveDuplicates()
        .doesNotContain("c5@example.com");
    assertThat(shop.messages("skipped")).extracting(Outbox.Item::detail).contains("suppressed");
  }

  @Test
  void hostileNamesStayTextInHeadersAndHtml() throws Exception {
    String name = "<b>Gus</b> O'Né 😀\r\nBcc: spy@example.com =?UTF-8?Q?x?=";
    database.change(
        sql -> sql.update("UPDATE customers SET first_name = ? WHERE external_id = '7'", name));
    shop.pad
        .templates()
        .update("tpl-1", null, null, null, "<p>{{ customer.first_name }}</p>", null);
    shop.launch(EMAIL_ONLY);
    shop.settle();
    MimeMessage mail =
        smtp.taken().stream()
            .filter(each -> each.to().startsWith("c7@"))
            .findFirst()
            .orElseThrow()
            .parsed();
    assertThat(mail.getSubject()).isEqualTo("Hello " + name.replace("\r\n", " "));
    assertThat(mail.getHeader("Bcc")).isNull();
    assertThat(mail.getFrom())
        .extracting(Object::toString)
        .containsExactly("\"Fern, Fig\" <hi@fern.example>");
    assertThat(mail.getHeader("List-Unsubscribe-Post"))
        .containsExactly("List-Unsubscribe=One-Click");
    var parts = (Multipart) mail.getContent();
    String unsubscribe = mail.getHeader("List-Unsubscribe")[0].replaceAll("[<>]", "");
    assertThat((String) parts.getBodyPart(0).getContent())
        .contains("<b>Gus</b> O'Né 😀", "1 Mill Lane", unsubscribe);
    assertThat((String) parts.getBodyPart(1).getContent())
        .contains("&lt;b&gt;Gus&lt;/b&gt;", unsubscribe)
        .doesNotContain("<b>");
  }

  @Test
  void withNoPublicUrlLinksAreUntrackedAndTheBrandsOwnUnsubscribeIsUsed() throws Exception {
    shop =
        new TestLaunchpad(
            shop.data.shop,
            new Providers(
                shop.providers.transports(), true, Optional.empty(), ofMinutes(1), Map.of()));
    shop.pad
        .brands()
        .replace(
            "{\"postalAddress\":\"Leeds\",\"unsubscribeUrl\":\"https://fern.example/bye?e={email}\"}");
    shop.pad
        .templates()
        .update("tpl-1", null, null, null, "<a href='https://fern.example/new'>New</a>", null);
    shop.pad.tests().send("tpl-1", "me@example.com", null);
    assertThat(smtp.taken().get(0).parsed().getHeader("List-Unsubscribe"))
        .containsExactly("<https://fern.example/bye?e=me%40example.com>");
    assertThat(shop.messages("sent").get(0).content().html())
        .contains("href=\"https://fern.example/new\"")
        .doesNotContain("/r/");
  }

  @Test
  void aClickMovesAWaitingPersonOnAndReachesTheShopsHistory() {
    shop.pad
        .templates()
        .update("tpl-1", null, null, null, "<a href='https://fern.example'>New</a>", null);
    shop.template(Channel.SMS, null, "Thanks");
    String campaign =
        shop.launch(
            "{'steps':[{'type':'message','templates':['tpl-1']},{'type':'wait','until':'click','timeout':'1d','yes':[{'type':'message','templates':['tpl-2']}]}]}");
    shop.settle();
    Outbox.Item mail = shop.messages("sent").get(0);
    shop.pass(ofMinutes(1));
    visit(mail, Links.Purpose.CLICK, 0, "Mozilla/5.0");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-2")).containsExactly(mail.customer());
    assertThat(shop.results(campaign).messages().get(0).opened()).isEqualTo(1L);
    assertThat(shop.data.who("{'field':'messages_clicked','op':'>','value':0}"))
        .containsExactly(mail.customer());
    assertThat(
            shop.data
                .call("rank_campaigns", "{'period':'all','by':'click_rate'}")
                .at("/campaigns/0/click_rate")
                .asDouble())
        .isEqualTo(5);
  }

  @Test
  void anSmsWaitsForMorningInItsRecipientsZoneAndAStopSuppresses() {
    shop.data.load(Kind.CUSTOMERS, "Customer ID,Time Zone\n1,Asia/Tokyo\n");
    shop.template(Channel.SMS, null, "Hi {{ customer.first_name }} & co");
    hook.answers =
        post ->
            post.field("To").endsWith("02")
                ? new HookServer.Answer(400, "{\"code\":21610,\"message\":\"unsubscribed\"}")
                : new HookServer.Answer(201, "{}");
    String campaign = shop.launch(SECOND_ONLY);
    shop.pass(Duration.ofHours(11).minusSeconds(1));
    assertThat(hook.posts()).as("everyone is asleep by now").isEmpty();
    shop.pass(Duration.ofSeconds(1));
    HookServer.Post tokyo = hook.posts().get(0);
    assertThat(hook.posts()).hasSize(1);
    assertThat(tokyo.path()).isEqualTo("/2010-04-01/Accounts/AC123/Messages.json");
    assertThat(tokyo.headers().getFirst("Authorization"))
        .isEqualTo("Basic QUMxMjM6dHdpbGlvLXRva2Vu");
    assertThat(Stream.of("To", "From", "Body").map(tokyo::field))
        .containsExactly("+447700900001", "+15005550006", "Hi Name1 & co");
    shop.pass(Duration.ofHours(9));
    assertThat(statuses(campaign)).isEqualTo(Map.of("sent", 19L, "bounced", 1L));
    assertThat(reachable("2", Channel.SMS)).isFalse();
  }

  @Test
  void eachPersonGetsTheFirstChannelThatReachesThem() {
    shop.data.load(
        Kind.CUSTOMERS,
        "Customer ID,Device Token,Accepts Push,Accepts In App\n1,device-1,yes,yes\n2,,,yes\n");
    shop.template(Channel.PUSH, "Psst", "It's here");
    shop.template(Channel.IN_APP, "Welcome", "Look inside");
    shop.launch("{'steps':[{'type':'message','templates':['tpl-2','tpl-3']}]}");
    shop.settle();
    assertThat(hook.posts()).hasSize(1);
    HookServer.Post push = hook.posts().get(0);
    assertThat(push.body())
        .contains("\"token\":\"device-1\",\"title\":\"Psst\",\"body\":\"It's here\"");
    byte[] signature = Hmac.sign("HmacSHA256", "push-secret", "1773144000." + push.body());
    assertThat(push.headers().getFirst("Pleat-Signature"))
        .isEqualTo("t=1773144000,v1=" + HexFormat.of().formatHex(signature));
    assertThat(shop.pad.outbox().inbox(shop.data.profile("2").id()).items())
        .extracting(Outbox.Notice::title)
        .containsExactly("Welcome");
    assertThat(shop.pad.outbox().inbox(shop.data.profile("1").id()).items()).isEmpty();
  }
}
