package dev.pleat.app.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.playbook.PlaybookModel;
import dev.pleat.testing.ChatCaller;
import dev.pleat.testing.Databases;
import dev.pleat.testing.Frames;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.RedisCluster;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.SharedData;
import dev.pleat.testing.ThreadClient;
import dev.pleat.testing.TokenIssuer;
import dev.pleat.testing.Visitor;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users with tokens, on two replicas over a three-node Redis Cluster and PostgreSQL. */
class UsersIT {
  private static TokenIssuer issuer;
  private static RedisCluster redis;
  private static Errands errands;
  private static Pair pair;

  private final String thread = UUID.randomUUID().toString();
  private final Visitor ana = at("a", "ana-" + thread);
  private final Visitor ben = at("b", "ben-" + thread);

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    issuer = new TokenIssuer();
    redis = RedisCluster.start();
    errands = new Errands();
    Map<String, String> settings = new HashMap<>(redis.settings());
    settings.put("PLEAT_DATABASE_URL", Databases.freshPostgresUrl());
    settings.put("PLEAT_JWT_ISSUER", issuer.url());
    settings.put("PLEAT_AS_OF", "2011-12-10");
    settings.put("PLEAT_LIMITS_RUNS_PER_USER", "1");
    pair = new Pair(data, errands, settings);
    pair.revive();
  }

  @BeforeEach
  void useTheUsualModel() {
    Stream.of("a", "b").forEach(name -> errands.model(name).answerWith(errands.usualModel(name)));
  }

  @AfterAll
  static void stop() {
    pair.close();
    errands.close();
    redis.close();
    issuer.close();
  }

  @Test
  void everyRouteButOneWantsAToken() {
    Visitor nobody = new Visitor(pair.get("a"), "not-a-token");
    assertThat(pair.get("a").json("/v1/auth").path("mode").asText()).isEqualTo("jwt");
    assertThat(routes("/v1/"))
        .hasSizeGreaterThan(40)
        .filteredOn(route -> !route.equals(List.of("GET", "/v1/auth")))
        .allSatisfy(
            route -> {
              HttpResponse<String> response = nobody.send(route.get(0), route.get(1), "{}");
              if (route.get(1).matches("/v1/(chat/completions|responses|messages|models)")) {
                assertThat(response.statusCode()).isEqualTo(401);
                assertThat(response.body()).contains("authentication_error");
              } else {
                assertProblem(response, 401);
              }
            });
    for (String path :
        List.of(
            "//v1/outbox",
            "/x/../v1/outbox",
            "/%761/outbox",
            "/v1;a/outbox",
            "/r/../v1/outbox",
            "/q/metrics")) {
      assertProblem(pair.get("a").get(path), 401);
    }
    assertThat(pair.get("a").get("/").statusCode()).isEqualTo(200);
    assertThat(pair.get("a").get("/r/unsubscribe/none").statusCode()).isNotIn(401, 403);
    assertRefusedSocket(nobody.socket(thread, "agent=errands"), 401);
  }

  @Test
  void twoUsersWithOneHistoryAtTheGatewayShareNothing() {
    Stream.of("a", "b").forEach(name -> errands.model(name).answerWith(new Script()));
    ChatCaller hers = new ChatCaller(ModelServer.OTHER_MODEL).add("user", "Hello.");
    hers.ask(pair.get("a"), "x-api-key", ana.bearer());
    String request =
        "{'model':'other-model','input':'More.','previous_response_id':'%s'}"
            .formatted(hers.answer().path("id").asText().replace("chatcmpl-", "resp_"));
    ChatCaller his = hers.copy().add("user", "More.");

    his.ask(
        pair.get("b"), "Authorization", "Bearer " + ben.bearer(), "Pleat-Thread", hers.thread());

    assertThat(ben.get("/v1/threads/" + his.thread() + "/export").body())
        .doesNotContain(hers.thread());
    assertThat(ben.send("POST", "/v1/responses", request).statusCode()).isEqualTo(404);
    assertThat(ana.send("POST", "/v1/responses", request).headers().firstValue("Pleat-Thread"))
        .contains(hers.thread());
    assertThat(his.post(pair.get("a")).statusCode()).isEqualTo(401);
    assertThat(his.answer().at("/error/type").asText()).isEqualTo("authentication_error");
  }

  @Test
  void anAttachmentIsServedOnlyToItsOwner() {
    errands.model("a").answerWith(new Script());
    String part = "{'type':'document','source':{'type':'data','value':'SGVsbG8='}}";
    try (ThreadClient client = ana.open(thread, "agent=errands")) {
      client.send(("{'type':'message','id':'u','content':[" + part + "]}").replace('\'', '"'));
      client.run();
    }
    String file = "/v1/threads/" + thread + "/files/m1.f1";

    assertThat(ana.get(file).body()).isEqualTo("Hello");
    assertProblem(ben.get(file), 404);
  }

  @Test
  void oneUserCannotReadListResumeCancelOrApproveAnothersThreadByAnyRoute() {
    Visitor ben = at("b", "ben", "importer", "approver");
    try (ThreadClient early = ben.open(thread, "agent=errands");
        ThreadClient client = ana.open(thread, "agent=errands")) {
      Frames asking = client.say(Errands.request(thread, Errands.JOB));
      ana.send("PUT", "/v1/facts/colour", "{'value':'green'}");
      String log = ana.get("/v1/threads/" + thread + "/export").body();

      String body = "{'id':'x','agent':'errands','text':'x','title':'x','before':'x'}";
      assertThat(routes("/v1/threads/"))
          .hasSizeGreaterThan(10)
          .allSatisfy(route -> assertProblem(ben.send(route.get(0), route.get(1), body), 404));
      assertProblem(ben.send("POST", "/v1/agents/errands/run", approval(asking)), 404);
      String message = "{'threadId':'%s','messages':[{'id':'1','role':'user','content':'Hi'}]}";
      assertProblem(ben.send("POST", "/v1/agents/errands/run", message.formatted(thread)), 404);
      assertThat(ben.json("/v1/threads").path("items")).isEmpty();
      assertThat(ben.json("/v1/facts").path("items")).isEmpty();
      assertThat(early.next().path("code").asText()).isEqualTo("not_found");
      for (String query : List.of("agent=errands", "after=" + asking.cursor())) {
        try (ThreadClient other = ben.open(thread, query)) {
          sendUnlessClosed(() -> other.answer(asking, Json.object().put("approved", true)));
          sendUnlessClosed(other::cancel);
          assertThat(other.next().path("code").asText()).isEqualTo("not_found");
          assertThat(other.closeStatus()).isEqualTo(1008);
        }
      }

      assertThat(ana.get("/v1/threads/" + thread + "/export").body()).isEqualTo(log);
      assertThat(ana.json("/v1/threads").path("items")).hasSize(1);
      assertThat(ana.json("/v1/facts").path("items")).hasSize(1);
      assertThat(client.approve(asking).outcome()).isEqualTo("success");
    }
  }

  @Test
  void aTicketFromOneReplicaOpensASocketOnTheOtherAndNothingElse() {
    String ticket = ana.ticket();
    try (ThreadClient client =
        ThreadClient.open(ben.socket(thread, "agent=errands&ticket=" + ticket), Map.of())) {
      assertThat(client.say(Errands.request(thread, 1)).outcome()).isEqualTo("success");
    }

    assertThat(ana.json("/v1/threads/" + thread).path("owner").asText()).startsWith("ana");
    assertProblem(pair.get("b").get("/v1/threads?ticket=" + ticket), 401);
    assertProblem(new Visitor(pair.get("b"), ticket).send("POST", "/v1/auth/tickets", ""), 401);
    assertRefusedSocket(ben.socket(thread, "ticket=" + ana.bearer()), 401);
  }

  @Test
  void aSocketDoesNotOutliveItsToken() {
    ana.json("/v1/agents");
    long soon = Instant.now().plusSeconds(4).getEpochSecond();
    Visitor brief = new Visitor(pair.get("a"), issuer.sign(issuer.claims("ana").put("exp", soon)));
    try (ThreadClient client =
        ThreadClient.open(brief.socket(thread, "ticket=" + brief.ticket()), Map.of())) {
      assertThat(client.next().path("code").asText()).isEqualTo("token_expired");
      assertThat(client.closeStatus()).isEqualTo(1008);
    }
    assertProblem(brief.get("/v1/threads"), 401);
  }

  @Test
  void aUserAtTheLimitOfRunsIsRefusedAndOthersAreNot() {
    Hold hold = errands.hold(thread, Hold.Moment.BEFORE_FIRST_TOKEN, 1);
    try (ThreadClient first = ana.open(thread, "agent=errands")) {
      first.post(Errands.request(thread, Errands.JOB));
      String busy = hold.awaitReached();
      try (ThreadClient second = at(busy, "ana-" + thread).open(thread + "-2", "agent=errands");
          ThreadClient others = at(busy, "cy").open(thread + "-3", "agent=errands")) {
        second.post(Errands.request(thread, 1));
        assertThat(second.next().path("message").asText()).contains("1 runs in progress");
        assertThat(others.say(Errands.request(thread, 1)).outcome()).isEqualTo("success");
      }
      first.cancel();
      first.run();
    }
  }

  @Test
  void changesToTheShopNeedTheirRoles() {
    Visitor importer = at("a", "ida", "importer");
    Visitor approver = at("a", "abe", "approver");

    assertProblem(approver.send("POST", "/v1/imports/orders", "x".repeat(2_000_000)), 403);
    assertProblem(approver.send("PUT", "/v1/customers/1/consent/email", "{}"), 403);
    assertProblem(approver.send("POST", "/v1/documents", "{}"), 403);
    assertProblem(importer.send("PUT", "/v1/brand", "{}"), 403);
    assertProblem(importer.send("POST", "/v1/campaigns/cmp-0/resume", ""), 403);
    assertProblem(approver.send("POST", "/v1/campaigns/cmp-0/resume", ""), 404);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "content | send_test        | {'template':'tpl-0','to':'ana@example.com'} | tpl-0",
        "journey | control_campaign | {'campaign':'cmp-0','action':'cancel'}      | cmp-0"
      })
  void anAgentIsNoWayRoundTheApproverRole(
      String phase, String tool, String arguments, String missing) {
    Script model = new Script().then(Script.handoff(phase)).then(Script.call(tool, arguments));
    Stream.of("a", "b").forEach(name -> errands.model(name).answerWith(model));
    Frames asking;
    try (ThreadClient client = ana.open(thread, "agent=launchpad")) {
      asking = client.say("Do it, for ana@example.com");
      assertThat(asking.outcome()).isEqualTo("interrupt");
      assertThat(asking.interrupts().get(0).at("/metadata/pleat/tool").asText()).isEqualTo(tool);
      client.answer(asking, Json.object().put("approved", true));
      assertThat(client.until("error").last().path("code").asText()).isEqualTo("forbidden");
    }
    assertThat(model.prompts()).hasSize(2);

    at("a", "ana-" + thread, "approver").send("POST", "/v1/agents/launchpad/run", approval(asking));

    assertThat(model.prompts()).hasSize(3);
    assertThat(model.lastSeen()).as("the tool ran, and looked for it").contains(missing);
  }

  @Test
  void theMainJobLaunchesOnceAndOnlyForAnApprover() throws IOException {
    upload("orders", SharedData.file("online-retail/online_retail.csv.gz"));
    upload("customers", SharedData.file("online-retail/contacts.csv"));
    Stream.of("a", "b").forEach(name -> errands.model(name).answerWith(new PlaybookModel()));
    Frames asking;
    try (ThreadClient client = ana.open(thread, "agent=launchpad")) {
      asking = client.say(Samples.MAIN_JOB);
      assertThat(asking.phases())
          .containsExactly("analyse", "audience", "content", "journey", "launch");
      assertThat(asking.toolUses()).hasSizeGreaterThan(20).noneMatch(Frames.ToolUse::failed);
      assertThat(asking.text()).contains("219");
      client.answer(asking, Json.object().put("approved", true));
      assertThat(client.until("error").last().path("code").asText()).isEqualTo("forbidden");
    }
    assertProblem(ana.send("POST", "/v1/agents/launchpad/run", approval(asking)), 403);
    assertThat(ana.json("/v1/outbox").path("total").asInt()).isZero();

    Visitor colleague = at("b", "cy", "approver");
    JsonNode request = colleague.json("/v1/approvals").at("/items/0");
    assertThat(request.at("/interrupts/0/metadata/pleat/tool").asText())
        .isEqualTo("launch_campaign");
    assertThat(
            colleague
                .send("POST", "/v1/approvals/" + request.path("id").asText(), "{'approved':true}")
                .statusCode())
        .isEqualTo(204);

    await()
        .atMost(Duration.ofSeconds(45))
        .until(() -> ana.json("/v1/outbox").path("total").asInt() >= 187);
    assertThat(ben.json("/v1/outbox?limit=200").path("items").findValuesAsText("to"))
        .hasSize(187)
        .doesNotHaveDuplicates();
  }

  private static Visitor at(String replica, String user, String... roles) {
    return new Visitor(pair.get(replica), issuer.token(user, roles));
  }

  private static void upload(String kind, Path file) throws IOException {
    Visitor importer = at("b", "ida", "importer");
    HttpResponse<String> answer =
        importer
            .server()
            .send(
                importer
                    .request("/v1/imports/" + kind)
                    .POST(HttpRequest.BodyPublishers.ofFile(file)));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
  }

  private String approval(Frames asking) {
    return "{'threadId':'%s','resume':[{'interruptId':'%s','status':'resolved','payload':{'approved':true}}]}"
        .formatted(thread, asking.interrupts().get(0).path("id").asText());
  }

  /** Each method and path under a prefix, as the server itself lists them, so none is forgotten. */
  private List<List<String>> routes(String prefix) {
    List<List<String>> routes = new ArrayList<>();
    for (var path : pair.get("a").json("/q/openapi?format=json").path("paths").properties()) {
      if (path.getKey().startsWith(prefix)) {
        String filled =
            path.getKey()
                .replace("{id}", thread)
                .replace("{handle}", "r1")
                .replaceAll("\\{\\w+}", "1");
        path.getValue()
            .fieldNames()
            .forEachRemaining(
                method -> routes.add(List.of(method.toUpperCase(Locale.ROOT), filled)));
      }
    }
    return routes;
  }

  private static void sendUnlessClosed(Runnable sending) {
    try {
      sending.run();
    } catch (java.util.concurrent.CompletionException closed) {
      assertThat(closed).hasCauseInstanceOf(IOException.class);
    }
  }

  private static void assertProblem(HttpResponse<String> response, int status) {
    assertThat(response.statusCode()).as(response + response.body()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type").orElse(""))
        .as(response.toString())
        .startsWith("application/problem+json");
  }

  private static void assertRefusedSocket(String url, int status) {
    assertThatThrownBy(() -> ThreadClient.open(url, Map.of()))
        .cause()
        .isInstanceOfSatisfying(
            WebSocketHandshakeException.class,
            refused -> assertThat(refused.getResponse().statusCode()).isEqualTo(status));
  }
}
