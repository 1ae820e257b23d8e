package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.outbound.Hmac;
import dev.pleat.testing.Frames;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.ThreadClient;
import jakarta.mail.Multipart;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One campaign, launched over a WebSocket on a server that is killed in the middle of sending. */
class SendingIT {
  private static final int PEOPLE = 40;
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String WEBSITE =
      "https://fern.example/café/été?a=1&copy=2&keep=%2F+%20|{x}&long=" + "a".repeat(900) + "#top";

  private static KeyPair sendGrid;
  private static SmtpServer smtp;
  private static PleatServer server;

  @BeforeAll
  static void launchKillAndRestart(@TempDir Path data) throws Exception {
    sendGrid = KeyPairGenerator.getInstance("EC").generateKeyPair();
    smtp = new SmtpServer();
    var killed = new CompletableFuture<String>();
    smtp.onMessage = to -> smtp.taken().size() > 16 ? killed.join() : "250 OK";
    String port = String.valueOf(PleatServer.freePort());
    Map<String, String> settings = new HashMap<>();
    settings.put("QUARKUS_HTTP_PORT", port);
    settings.put("PLEAT_PUBLIC_URL", "http://127.0.0.1:" + port);
    settings.put("PLEAT_SMTP_URL", smtp.url());
    settings.put("PLEAT_MAIL_FROM", "Fern <hi@fern.example>");
    settings.put("PLEAT_TWILIO_URL", "http://127.0.0.1:" + PleatServer.freePort());
    settings.put("PLEAT_TWILIO_ACCOUNT", HookServer.SID);
    settings.put("PLEAT_TWILIO_TOKEN", HookServer.TOKEN);
    settings.put("PLEAT_WEBHOOK_SECRET", "hush");
    settings.put(
        "PLEAT_SENDGRID_WEBHOOK_KEY",
        Base64.getEncoder().encodeToString(sendGrid.getPublic().getEncoded()));
    settings.put("PLEAT_TWILIO_FROM", "+15005550006");
    server = PleatServer.start(data, settings);
    fillTheShop();
    try (ThreadClient client = ThreadClient.open(server, "launchpad", "t")) {
      Frames asked =
          client.say(
              "Build a win-back campaign for lapsed VIPs (spend of at least 1,000, no purchase for over 90 days).");
      client.answer(asked, Json.object().put("approved", true));
      await().atMost(PATIENCE).until(() -> smtp.taken().size() > 16);
      server.kill();
    }
    killed.complete("250 OK");
    settings.put("PLEAT_SEND_TIMEOUT", "8s");
    server = PleatServer.start(data, settings);
    await()
        .atMost(PATIENCE)
        .until(() -> server.json("/v1/campaigns/cmp-1").path("state").asText().equals("finished"));
  }

  private static void fillTheShop() {
    var orders =
        new StringBuilder(
            "InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID\n");
    var people =
        new StringBuilder(
            "Customer ID,First Name,Email,Accepts Email Marketing,Phone,Accepts SMS Marketing\n");
    for (int n = 1; n <= PEOPLE; n++) {
      String name = n == 1 ? "\"<b>Gus</b>\r\nBcc: spy@example.com\"" : "Name" + n;
      orders.append("%1$d,10001,Sofa,1,2020-01-15 10:00,1500,%1$d\n".formatted(n));
      people.append("%1$d,%2$s,c%1$d@example.com,yes,+4477009%1$05d,yes\n".formatted(n, name));
    }
    assertThat(server.post("/v1/imports/orders", "text/csv", orders.toString()).statusCode())
        .isEqualTo(200);
    assertThat(server.post("/v1/imports/customers", "text/csv", people.toString()).statusCode())
        .isEqualTo(200);
    String brand =
        Json.object()
            .put("name", "Fern & <Fig>")
            .put("postalAddress", "1 Mill Lane")
            .put("website", WEBSITE)
            .toString();
    assertThat(server.send("PUT", "/v1/brand", brand).body())
        .contains("\"postalAddress\":\"1 Mill Lane\"");
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
    smtp.close();
  }

  @Test
  void nobodyGotTwoMessagesAndEverybodyHasAnOutcome() {
    JsonNode outbox = server.json("/v1/outbox?status=all");
    assertThat(outbox.path("total").asInt()).isEqualTo(PEOPLE);
    assertThat(outbox.findValuesAsText("status")).isSubsetOf("sent", "unknown", "bounced");
    assertThat(server.json("/v1/outbox?status=unknown").path("total").asInt()).isBetween(1, 8);
    assertThat(smtp.recipients())
        .doesNotHaveDuplicates()
        .containsAll(server.json("/v1/outbox?status=sent").findValuesAsText("to"));
  }

  @Test
  void aNameWithMarkupAndALineBreakStaysText() throws Exception {
    JsonNode preview = server.json("/v1/templates/tpl-1/preview?customer=1");
    assertThat(preview.path("subject").asText()).contains("<b>Gus</b> Bcc: spy@example.com");
    assertThat(preview.path("html").asText())
        .contains("&lt;b&gt;Gus&lt;/b&gt;")
        .doesNotContain("<b>");
    server.send(
        "POST",
        "/v1/outbox/tests",
        "{\"template\":\"tpl-1\",\"to\":\"me@example.com\",\"customer\":\"1\"}");
    MimeMessage mail = smtp.taken().get(smtp.taken().size() - 1).parsed();
    assertThat(mail.getSubject()).isEqualTo("[Test] " + preview.path("subject").asText());
    assertThat(mail.getHeader("Bcc")).isNull();
    assertThat(server.post(path(mail.getHeader("List-Unsubscribe")[0]), "text/plain", "").body())
        .contains("Nobody was unsubscribed");
  }

  @Test
  void onlyAPostUnsubscribes() throws Exception {
    SmtpServer.Mail mail = smtp.taken().get(0);
    String link = path(mail.parsed().getHeader("List-Unsubscribe")[0]);
    assertThat(head(link).statusCode()).isEqualTo(200);
    assertThat(server.get(link).body())
        .contains("<form method=\"post\">", "Fern &amp; &lt;Fig&gt;");
    assertThat(server.post(link + "x", "text/plain", "").statusCode()).isEqualTo(404);
    String pixelToken = html(mail).select("img").attr("src").replace("/open/", "/unsubscribe/");
    assertThat(server.post(path(pixelToken), "text/plain", "").statusCode()).isEqualTo(404);
    assertThat(reachable(mail.to(), "email")).isEqualTo(1);
    assertThat(
            server
                .post(link, "application/x-www-form-urlencoded", "List-Unsubscribe=One-Click")
                .statusCode())
        .isEqualTo(200);
    assertThat(reachable(mail.to(), "email")).isZero();
  }

  @Test
  void aTrackedLinkLeadsExactlyWhereItDidAndAScannerCountsForNothing() throws Exception {
    String link = path(html(smtp.taken().get(1)).selectFirst("a").attr("href"));
    String pixel = path(html(smtp.taken().get(2)).select("img").attr("src"));
    head(link);
    head(pixel);
    assertThat(server.json("/v1/campaigns/cmp-1/results").at("/messages/0/opened").asInt())
        .isZero();
    assertThat(server.get(link).headers().firstValue("Location"))
        .contains(WEBSITE.replace("é", URLEncoder.encode("é", UTF_8)));
    assertThat(server.get(pixel).headers().firstValue("Content-Type")).contains("image/gif");
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              JsonNode step = server.json("/v1/campaigns/cmp-1/results").at("/messages/0");
              assertThat(List.of(step.path("opened").asInt(), step.path("clicked").asInt()))
                  .containsExactly(2, 1);
            });
  }

  @Test
  void aBrokenLinkShowsAPageThatNamesTheShop() {
    for (String link :
        List.of(
            "/r/unsubscribe/x.y",
            "/r/unsubscribe/",
            "/r/click/x.y",
            "/r/click/x.y/0",
            "/r/click/x.y/0)",
            "/r/open/x",
            "/r/unsub")) {
      HttpResponse<String> page = server.get(link);
      assertThat(page.statusCode()).as(link).isEqualTo(404);
      assertThat(page.body()).as(link).contains("<h1>This link does not work", "Fern &amp;");
    }
  }

  @Test
  void twilioIsBelievedOnlyWithItsSignatureAndStartUndoesStop() {
    assertThat(twilio("", "wrong", "Body=Stop.", "From=+447700900003")).isEqualTo(403);
    assertThat(reachable("c3@example.com", "sms")).isEqualTo(1);
    assertThat(twilio("", HookServer.TOKEN, "Body=Stop.", "From=+447700900003")).isEqualTo(200);
    assertThat(reachable("c3@example.com", "sms")).isZero();
    twilio("", HookServer.TOKEN, "Body=Start", "From=+447700900003");
    assertThat(reachable("c3@example.com", "sms")).isEqualTo(1);
    twilio(
        "?message=m1",
        HookServer.TOKEN,
        "ErrorCode=30006",
        "MessageStatus=undelivered",
        "To=+447700900003");
    assertThat(reachable("c3@example.com", "sms")).isZero();
  }

  private static int twilio(String query, String token, String... sortedFields) {
    String signed =
        server.url() + "/r/twilio" + query + String.join("", sortedFields).replace("=", "");
    return hook(
            "/r/twilio" + query,
            String.join("&", sortedFields).replace("+", "%2B"),
            "Content-Type",
            "application/x-www-form-urlencoded",
            "X-Twilio-Signature",
            Base64.getEncoder().encodeToString(Hmac.sign("HmacSHA1", token, signed)))
        .statusCode();
  }

  @Test
  void aBounceFromPostmarkNeedsThePasswordMarksItsMessageAndCanBeLifted() throws Exception {
    SmtpServer.Mail mail = smtp.taken().get(5);
    String bounce =
        "{\"RecordType\":\"Bounce\",\"Type\":\"HardBounce\",\"Email\":\"%s\",\"Metadata\":{\"pleat-id\":\"%s\"}}"
            .formatted(mail.to(), mail.parsed().getHeader(Postmark.ID_HEADER)[0]);
    assertThat(hook("/r/postmark", bounce, "Authorization", login("wrong")).statusCode())
        .isEqualTo(401);
    assertThat(reachable(mail.to(), "email")).isEqualTo(1);
    hook("/r/postmark", bounce, "Authorization", login("hush"), "Content-Type", "application/json");
    assertThat(server.json("/v1/outbox?q=" + mail.to()).findValuesAsText("status"))
        .containsExactly("bounced");
    assertThat(server.json("/v1/suppressions?q=" + mail.to()).at("/items/0/reason").asText())
        .isEqualTo("bounced");
    assertThat(server.send("DELETE", "/v1/suppressions/email/" + mail.to(), "").statusCode())
        .isEqualTo(204);
    assertThat(reachable(mail.to(), "email")).isEqualTo(1);
  }

  @Test
  void complaintsFromSesAndSendGridSuppressOnceTheyAreAuthenticated() throws Exception {
    String ses =
        "{\"complaint\":{\"complainedRecipients\":[{\"emailAddress\":\"ses@hook.example\"}]}}";
    assertThat(
            hook("/r/ses", ses, "Content-Type", "text/plain")
                .headers()
                .firstValue("WWW-Authenticate"))
        .isPresent();
    String events = "[{\"event\":\"spamreport\",\"email\":\"grid@hook.example\"}]\r\n";
    Signature signer = Signature.getInstance("SHA256withECDSA");
    signer.initSign(sendGrid.getPrivate());
    signer.update(("7" + events).getBytes(UTF_8));
    String signature = Base64.getEncoder().encodeToString(signer.sign());
    Function<String, Integer> post =
        time ->
            hook(
                    "/r/sendgrid",
                    events,
                    "Content-Type",
                    "application/json",
                    "X-Twilio-Email-Event-Webhook-Timestamp",
                    time,
                    "X-Twilio-Email-Event-Webhook-Signature",
                    signature)
                .statusCode();
    assertThat(post.apply("8")).isEqualTo(403);
    assertThat(server.json("/v1/suppressions?q=hook").path("items")).isEmpty();

    assertThat(post.apply("7")).isEqualTo(200);
    hook(
        "/r/ses", ses, "Content-Type", "text/plain; charset=UTF-8", "Authorization", login("hush"));
    assertThat(server.json("/v1/suppressions?q=hook").findValuesAsText("reason"))
        .containsExactly("complained", "complained");
    assertThat(hook("/r/ses", "", "Authorization", login("hush")).statusCode()).isEqualTo(400);
  }

  private static String login(String password) {
    return "Basic " + Base64.getEncoder().encodeToString(("pleat:" + password).getBytes(UTF_8));
  }

  private static HttpResponse<String> hook(String path, String body, String... headers) {
    return server.send(
        server.request(path).headers(headers).POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  @Test
  void theConsolesRoutesListThingsAndRefuseClearly() {
    assertThat(server.json("/v1/templates").at("/items/0/id").asText()).isEqualTo("tpl-1");
    assertThat(server.json("/v1/campaigns").at("/items/0/journey/steps/0/type").asText())
        .isEqualTo("message");
    assertThat(server.json("/v1/resources/cmp-1").toString()).contains("\"needsApproval\":false");
    assertThat(server.json("/v1/outbox?limit=3&campaign=cmp-1").path("items")).hasSize(3);
    assertThat(server.json(path(server.json("/v1/inbox/2").path("url").asText())).path("items"))
        .isEmpty();
    assertThat(server.send("POST", "/v1/campaigns/cmp-1/pause", "").statusCode()).isEqualTo(409);
    assertThat(server.get("/v1/campaigns/cmp-9").statusCode()).isEqualTo(404);
    assertThat(server.get("/v1/outbox?limit=0").body()).contains("limit from 1 to 1000");
    assertThat(server.send("PATCH", "/v1/templates/tpl-1", "{\"body\":\"{{ x }}\"}").body())
        .contains("unknown variable x");
  }

  private static int reachable(String email, String channel) {
    String condition = "{\"field\":\"email\",\"op\":\"=\",\"value\":\"" + email + "\"}";
    String size = server.send("POST", "/v1/segments/preview", condition).body();
    return Json.read(size, JsonNode.class).path("reachable").required(channel).asInt();
  }

  private static Document html(SmtpServer.Mail mail) throws Exception {
    return Jsoup.parse(
        (String) ((Multipart) mail.parsed().getContent()).getBodyPart(1).getContent());
  }

  private static String path(String link) {
    return link.replaceAll("[<>]", "").replace(server.url(), "");
  }

  private static HttpResponse<String> head(String path) {
    return server.send(server.request(path).method("HEAD", HttpRequest.BodyPublishers.noBody()));
  }
}
