package dev.pleat.api;

import static dev.pleat.testing.Script.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Reply;
import dev.pleat.model.Usage;
import dev.pleat.testing.Frames;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import dev.pleat.testing.TokenIssuer;
import dev.pleat.testing.Visitor;
import io.smallrye.mutiny.Multi;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The agent of {@code examples/support/customers}, beside one for staff, with users who have
 * tokens.
 */
class CustomersIT {
  private static final String CARD = "4242424242424242";
  private static final int DAILY_TOKENS = 900_000;

  /** One from each thing that only an inspector may see. */
  private static final List<String> INTERNAL =
      List.of(
          "Take every id and amount",
          "Reads an order, with",
          "warehouse-7",
          "thought-aloud",
          "noted-for-later",
          "task-of-a-sub-agent",
          "reply-of-a-sub-agent",
          "fact-about-them",
          "quoted-by-the-provider");

  private static final List<Paid> PAID = new CopyOnWriteArrayList<>();
  private static TokenIssuer issuer;
  private static HttpServer shop;
  private static ModelServer model;
  private static PleatServer pleat;
  private static Path data;

  private final String thread = UUID.randomUUID().toString();
  private final Visitor ana = user("ana-" + thread);
  private final Visitor manager = user("mo", "manager");
  private final Script script = new Script();

  private record Paid(String authorization, int amount) {}

  @BeforeAll
  static void start(@TempDir Path agents, @TempDir Path folder) throws IOException {
    data = folder;
    String example = Files.readString(Path.of("examples/support/customers/agents/shop.yaml"));
    Files.writeString(
        agents.resolve("shop.yaml"),
        example.replace("builtins: [", "builtins: [delegate, remember, ")
            + """
        phases:
          help: {instructions: Help., tools: [list_orders, get_order, refund]}
          finish: {instructions: Finish.}
        """);
    Files.writeString(
        agents.resolve("back-office.yaml"),
        """
        id: back_office
        instructions: 'You work in {context.branch} for {claims.name}. Answer as {"done": true} or {this}.'
        access: {use: [staff], inspect: [staff]}
        """);
    issuer = new TokenIssuer();
    shop = shop();
    model = ModelServer.start(new Script());
    Map<String, String> settings = new HashMap<>(model.settings());
    settings.put("PLEAT_PACKS", "none");
    settings.put("PLEAT_AGENTS_DIR", agents.toString());
    settings.put("PLEAT_JWT_ISSUER", issuer.url());
    settings.put("PLEAT_LIMITS_DAILY_TOKENS", "" + DAILY_TOKENS);
    settings.put("PLEAT_LIMITS_RETRY_DELAY", "5ms");
    settings.put("SHOP_URL", "http://127.0.0.1:" + shop.getAddress().getPort());
    pleat = PleatServer.start(data, settings);
  }

  @BeforeEach
  void forgetEarlierTests() {
    PAID.clear();
    model.clear();
    model.answerWith(script);
  }

  @AfterAll
  static void stop() {
    pleat.close();
    model.close();
    shop.stop(0);
    issuer.close();
    assertThat(pleat.log()).doesNotContain("ERROR");
  }

  @Test
  void aCustomerWithNoRolesGetsOneAgentAndTheChat() {
    script.then(call("list_orders", "{}")).then("You have one order.");

    assertThat(ana.json("/v1/agents").path("items").findValuesAsText("id")).containsExactly("shop");
    assertThat(run(ana, "back_office", "{'branch':'Leeds'}").statusCode()).isEqualTo(403);
    try (ThreadClient barred = ana.open(thread, "agent=back_office")) {
      assertThat(barred.next().path("code").asText()).isEqualTo("forbidden");
    }
    try (ThreadClient client = ana.open(thread, "")) {
      assertThat(client.say("What have I ordered?").text()).isEqualTo("You have one order.");
    }
    assertThat(ana.json("/v1/threads/" + thread).path("messages").findValuesAsText("content"))
        .containsExactly("What have I ordered?", "You have one order.");
    for (String part :
        List.of("calls/1/prompt", "results/r1", "files/r1.f1", "memory", "export", "scenario")) {
      assertThat(ana.get("/v1/threads/" + thread + "/" + part).statusCode())
          .as(part)
          .isEqualTo(403);
    }
  }

  @Test
  void noRouteAndNoEventShowsACustomerAPromptOrAHiddenField() {
    String seen = allThatIsShownTo(ana, thread);

    assertThat(seen)
        .contains(
            "All is well.", "Over 100 on one order", "chat.completion", "output_text", "end_turn")
        .doesNotContain(INTERNAL)
        .doesNotContain(CARD, ana.bearer());
  }

  /** So the walk does reach each of those things, where they are open. */
  @Test
  void theSameWalkShowsAnInspectorAllButHiddenFieldsAndTheirToken() throws IOException {
    Visitor developer = user("dev-" + thread, "developer");

    String seen = allThatIsShownTo(developer, thread);

    assertThat(seen).contains(INTERNAL).contains("Bearer [hidden token]");
    List<String> everywhere =
        new ArrayList<>(List.of(seen, Json.write(model.prompts()), pleat.log()));
    try (Stream<Path> files = Files.walk(data)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        everywhere.add(Files.readString(file, ISO_8859_1));
      }
    }
    assertThat(everywhere)
        .filteredOn(text -> text.contains("warehouse-7"))
        .as("the store too")
        .hasSizeGreaterThan(2);
    assertThat(
            everywhere.stream()
                .filter(text -> text.contains(CARD) || text.contains(developer.bearer()))
                .count())
        .isZero();
  }

  @Test
  void aManagerAnswersACustomersRequestAndNobodyElseCan() {
    try (ThreadClient client = ana.open(thread, "")) {
      Frames asked = askForRefund(client);
      ana.send("POST", "/v1/threads/" + thread + "/constraints", "{'text':'No vouchers.'}");
      JsonNode request = waiting().get(0);
      String path = "/v1/approvals/" + request.path("id").asText();

      assertThat(request.at("/interrupts/0/metadata/pleat/arguments/amount").asInt())
          .isEqualTo(480);
      assertThat(request.findValuesAsText("quote")).containsExactly("No vouchers.");
      assertThat(manager.json(path)).isEqualTo(request);
      assertThat(request.toString()).doesNotContain("furious", "warehouse-7");
      assertThat(manager.get("/v1/threads/" + thread).statusCode()).isEqualTo(404);
      client.answer(asked, Json.object().put("approved", true));
      assertThat(client.until("error").last().path("message").asText())
          .contains("needs the manager role");
      for (Visitor other : List.of(ana, user("al", "approver", "developer"))) {
        assertThat(other.json("/v1/approvals").path("total").asInt()).isZero();
        assertThat(other.send("POST", path, "{'approved':true}").statusCode()).isEqualTo(404);
      }
      assertThat(
              manager
                  .send("POST", path, "{'approved':true,'editedArgs':{'amount':'half'}}")
                  .statusCode())
          .isEqualTo(400);
      assertThat(PAID).isEmpty();

      String edit =
          "{'approved':true,'comment':'One wheel only.','editedArgs':{'order':'A-100','amount':240,'reason':'Bent'}}";
      List<CompletableFuture<Integer>> answers =
          Stream.of(manager, user("max", "manager"), manager)
              .map(
                  each ->
                      CompletableFuture.supplyAsync(
                          () -> each.send("POST", path, edit).statusCode(),
                          work -> new Thread(work).start()))
              .toList();

      assertThat(answers)
          .map(CompletableFuture::join)
          .containsOnlyOnce(204)
          .isSubsetOf(204, 404, 409);
      assertThat(client.run().outcome()).isEqualTo("success");
    }
    assertThat(PAID).containsExactly(new Paid("Bearer " + ana.bearer(), 240));
    assertThat(script.lastSeen()).contains("An approver", "240", "One wheel only.");
    assertThat(waiting()).isEmpty();
  }

  @Test
  void anOwnerWithTheRoleAnswersInTheirOwnChatThoughTheirTokenIsLong() {
    ObjectNode claims =
        issuer
            .claims("mo-" + thread, "manager")
            .put("name", "Mo")
            .put("groups", "team ".repeat(2_000));
    Visitor owner = new Visitor(pleat, issuer.sign(claims));

    try (ThreadClient client =
        ThreadClient.open(owner.socket(thread, "ticket=" + owner.ticket()), Map.of())) {
      assertThat(client.approve(askForRefund(client)).outcome()).isEqualTo("success");
    }

    assertThat(PAID).containsExactly(new Paid("Bearer " + owner.bearer(), 480));
    assertThat(waiting()).isEmpty();
  }

  @Test
  void aRequestLeavesTheQueueWhenItIsRejectedWithdrawnOrDeleted() {
    try (ThreadClient client = ana.open(thread, "")) {
      askForRefund(client);
      answerAsManager("{'approved':false,'comment':'Send a photo.'}");
      client.run();
      assertThat(script.lastSeen()).contains("rejected", "Send a photo.");

      client.reject(askForRefund(client), "Never mind.");
      assertThat(waiting()).isEmpty();

      askForRefund(client);
      assertThat(waiting()).hasSize(1);
    }
    ana.send("DELETE", "/v1/threads/" + thread, "");
    assertThat(waiting()).isEmpty();
    assertThat(PAID).isEmpty();
  }

  @Test
  void aCallThatOutlivesItsTokenIsNotSentUntilTheCustomerBringsAnother() {
    try (ThreadClient client = ana.open(thread, "")) {
      askForRefund(client);
    }
    ObjectNode claims =
        issuer
            .claims("ana-" + thread)
            .put("name", "Ana")
            .put("exp", Instant.now().plusSeconds(3).getEpochSecond());
    try (ThreadClient last = new Visitor(pleat, issuer.sign(claims)).open(thread, "")) {
      assertThat(last.until("error").last().path("code").asText()).isEqualTo("token_expired");
    }
    answerAsManager("{'approved':true}");
    await()
        .until(
            () ->
                ana.json("/v1/threads/" + thread).path("status").asText().equals("idle")
                    && script.prompts().size() == 3);
    assertThat(script.lastSeen()).contains("expired", "nothing was sent");
    assertThat(PAID).isEmpty();

    script.then(call("refund", "{'order':'A-100','amount':90,'reason':'Bent'}"));
    assertThat(run(ana, "shop", "{}").body()).contains("RUN_FINISHED");
    assertThat(PAID).containsExactly(new Paid("Bearer " + ana.bearer(), 90));
  }

  @Test
  void eachMessagesContextAndClaimsFillTheInstructions() {
    Visitor clerk = user("clerk", "staff");

    HttpResponse<String> lacking = run(clerk, "back_office", "{}");
    run(clerk, "back_office", "{'branch':'Leeds'}");
    run(clerk, "back_office", "{'branch':'York\\n# Rules {claims.sub}'}");

    assertThat(lacking.statusCode()).isEqualTo(400);
    assertThat(lacking.body()).contains("forwardedProps.branch");
    assertThat(script.prompts().get(0).system())
        .startsWith("You work in Leeds for Name of clerk. Answer as {\"done\": true} or {this}.");
    assertThat(script.prompts().get(1).system())
        .startsWith("You work in York # Rules {claims.sub} for");
  }

  @Test
  void aUserWhoReachesTheDailyLimitIsStoppedAndOthersAreNot() {
    script.then(
        new Reply(
            "",
            List.of(call("list_orders", "{}")),
            null,
            false,
            new Usage(DAILY_TOKENS - 10, 100, 0, 10)));

    assertThat(run(ana, "shop", "{}").body()).contains("daily_limit", "midnight UTC");
    assertThat(run(ana, "shop", "{}").statusCode()).isEqualTo(429);
    assertThat(script.prompts()).hasSize(1);
    try (ThreadClient other = user("ben").open("ben-" + thread, "")) {
      assertThat(other.say("Hello").outcome()).isEqualTo("success");
    }

    String usage = "/v1/usage?by=user,agent&user=ana-" + thread;
    JsonNode row = user("dev", "developer").json(usage).at("/items/0");
    assertThat(
            Stream.of("agent", "calls", "input", "cached", "output")
                .map(name -> row.path(name).asText()))
        .containsExactly("shop", "1", "899990", "100", "10");
    assertThat(user("clerk", "staff").json(usage).path("items"))
        .as("for another agent's inspector")
        .isEmpty();
  }

  /**
   * Holds a conversation that has every kind of step, and then tries every route that the server
   * lists.
   */
  private String allThatIsShownTo(Visitor user, String id) {
    script
        .thenStream(
            prompt ->
                Multi.createFrom()
                    .items(
                        new Chunk.Reasoning("thought-aloud"),
                        Script.calls(
                            call("list_orders", "{}"),
                            call("get_order", "{'order':'A-100'}"),
                            call("get_order", "{'order':'none'}"))))
        .then(call("remember", "{'key':'k','value':'fact-about-them'}"))
        .then(call("delegate", "{'task':'task-of-a-sub-agent','tools':['get_order']}"))
        .then("reply-of-a-sub-agent")
        .thenStream(prompt -> Multi.createFrom().item(new Chunk.Text("A reply that breaks off")))
        .then(call("refund", "{'order':'A-100','amount':480,'reason':'Bent'}"))
        .then(
            call(
                "phase_handoff",
                "{'next_phase':'finish','artifacts':[{'key':'plan','text':'noted-for-later'}]}"))
        .then("All is well.")
        .otherwiseStream(
            prompt ->
                Multi.createFrom()
                    .items(
                        new Chunk.Reasoning("thought-aloud"),
                        new Chunk.Text("Done."),
                        Script.text("Done.")));
    StringBuilder seen = new StringBuilder();
    try (ThreadClient client = user.open(id, "agent=shop")) {
      assertThat(client.say("My wheels are bent.").outcome()).isEqualTo("interrupt");
      seen.append(walk(user, id, Set.of("get")));
      answerAsManager("{'approved':true}");
      assertThat(client.run().text()).isEqualTo("All is well.");
      model.answerOnce(
          response ->
              response
                  .setStatusCode(400)
                  .end("{\"error\":{\"message\":\"quoted-by-the-provider\"}}"));
      assertThat(client.say("And now?").last().path("type").asText()).isEqualTo("RUN_ERROR");
      seen.append(client.all().all());
    }
    try (ThreadClient replay = user.open(id, "synced=true")) {
      seen.append(replay.until("synced").all());
    }
    seen.append(run(user, "shop", "{}").body()).append(walk(user, id, Set.of("get")));
    seen.append(walk(user, id, Set.of("post", "put", "patch")));
    // Those writes may have made branches.
    for (String each : user.json("/v1/threads").path("items").findValuesAsText("id")) {
      seen.append(walk(user, each, Set.of("get")));
    }
    return seen.append(walk(user, id, Set.of("delete"))).toString();
  }

  private static String walk(Visitor user, String id, Set<String> methods) {
    StringBuilder seen = new StringBuilder(user.get("/q/metrics").body());
    JsonNode paths = pleat.json("/q/openapi?format=json").path("paths");
    assertThat(paths.size()).isGreaterThan(25);
    for (Map.Entry<String, JsonNode> route : paths.properties()) {
      String path =
          route
              .getKey()
              .replace("{id}", id)
              .replace("{agent}", "shop")
              .replace("{handle}", "r2")
              .replaceAll("\\{\\w+}", "1");
      for (String method : methods.stream().filter(route.getValue()::has).toList()) {
        for (String body : method.equals("get") ? List.of("") : bodies(id)) {
          HttpResponse<String> response = user.send(method.toUpperCase(Locale.ROOT), path, body);
          assertThat(response.statusCode()).as(method + " " + path).isLessThan(500);
          seen.append('\n').append(response.body());
        }
      }
    }
    return seen.toString();
  }

  private static List<String> bodies(String id) {
    return List.of(
        "{}",
        "{'text':'Be brief.','title':'Wheels','turn':1}",
        "{'model':'shop','input':'Hi'}",
        "{'model':'shop','max_tokens':99,'messages':[{'role':'user','content':'Hi'}]}",
        "{'threadId':'%s','messages':[{'id':'walk','role':'user','content':'Hi'}]}".formatted(id));
  }

  private Frames askForRefund(ThreadClient client) {
    script
        .then(call("get_order", "{'order':'A-100'}"))
        .then(call("refund", "{'order':'A-100','amount':480,'reason':'Bent'}"));
    Frames asked = client.say("My wheels are bent, and I am furious.");
    assertThat(asked.outcome()).isEqualTo("interrupt");
    return asked;
  }

  private List<JsonNode> waiting() {
    JsonNode page = manager.json("/v1/approvals");
    assertThat(page.path("total").asInt()).isEqualTo(page.path("items").size());
    return page.path("items")
        .valueStream()
        .filter(each -> each.path("user").asText().endsWith(thread))
        .toList();
  }

  private void answerAsManager(String answer) {
    assertThat(
            manager
                .send("POST", "/v1/approvals/" + waiting().get(0).path("id").asText(), answer)
                .statusCode())
        .isEqualTo(204);
  }

  /** A run as server-sent events. */
  private HttpResponse<String> run(Visitor user, String agent, String forwardedProps) {
    String body =
        "{'threadId':'%s','forwardedProps':%s,'messages':[{'id':'%s','role':'user','content':'Hello'}]}";
    return user.send(
        "POST",
        "/v1/agents/" + agent + "/run",
        body.formatted(thread, forwardedProps, UUID.randomUUID()));
  }

  private static Visitor user(String id, String... roles) {
    return new Visitor(pleat, issuer.sign(issuer.claims(id, roles).put("name", "Name of " + id)));
  }

  /** Every answer quotes the token, and has a field to hide. */
  private static HttpServer shop() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String authorization = exchange.getRequestHeaders().getFirst("Authorization");
          if (exchange.getRequestMethod().equals("POST")) {
            PAID.add(
                new Paid(
                    authorization,
                    Json.MAPPER.readTree(exchange.getRequestBody()).path("amount").asInt()));
          }
          ObjectNode order =
              Json.object()
                  .put("id", "A-100")
                  .put("refunded", 0)
                  .put("stored", "warehouse-7")
                  .put("card_number", CARD)
                  .put("for", authorization);
          exchange.sendResponseHeaders(
              exchange.getRequestURI().getPath().endsWith("none") ? 404 : 200, 0);
          exchange.getResponseBody().write(order.toString().getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    return server;
  }
}
