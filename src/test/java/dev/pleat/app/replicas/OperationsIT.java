package dev.pleat.app.replicas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.pleat.json.Json;
import dev.pleat.model.Prompt;
import dev.pleat.testing.Frames;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import dev.pleat.testing.Visitor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One server as an operator would set it up: a shared key, low limits, a collector, JSON logs. */
class OperationsIT {
  private static final String KEY = "key-5d1c0e9b7a";
  private static final String SHOP = "https://shop.example";
  private static final Queue<String> EXPORTS = new LinkedBlockingQueue<>();

  private static Errands errands;
  private static HttpServer collector;
  private static PleatServer server;

  private final String thread = UUID.randomUUID().toString();
  private final Visitor user = new Visitor(server, KEY);

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    collector.createContext(
        "/v1/traces",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1);
          EXPORTS.add(exchange.getRequestHeaders().getFirst("X-Team") + body);
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    collector.start();
    errands = new Errands();
    Map<String, String> settings = errands.settings("a");
    settings.put("PLEAT_API_KEY", KEY);
    settings.put("PLEAT_METRICS_KEY", "scraper");
    settings.put("PLEAT_ALLOWED_ORIGINS", SHOP);
    settings.put("PLEAT_LOG_JSON", "true");
    settings.put("PLEAT_OTLP_URL", "http://127.0.0.1:" + collector.getAddress().getPort());
    settings.put("PLEAT_OTLP_HEADERS", "X-Team=growth");
    settings.put("PLEAT_LIMITS_RUNS", "2");
    settings.put("PLEAT_LIMITS_QUEUED", "2");
    settings.put("PLEAT_LIMITS_TURN_TOKENS", "10000");
    server = PleatServer.start(data, settings);
  }

  @BeforeEach
  void rest() {
    errands.model("a").answerWith(errands.usualModel("a"));
    await().until(() -> user.get("/q/metrics").body().contains("pleat_runs_active 0"));
  }

  @AfterAll
  static void stop() {
    server.kill();
    errands.close();
    collector.stop(0);
  }

  @Test
  void theKeyOpensEverythingAndTheMetricsKeyOnlyTheMetrics() {
    Visitor scraper = new Visitor(server, "scraper");

    assertThat(server.json("/v1/auth").path("mode").asText()).isEqualTo("key");
    assertThat(server.get("/v1/threads").headers().firstValue("WWW-Authenticate"))
        .contains("Bearer");
    assertThat(new Visitor(server, KEY + "x").get("/v1/threads").statusCode()).isEqualTo(401);
    assertThat(scraper.get("/v1/threads").statusCode()).isEqualTo(401);
    assertThat(scraper.get("/q/metrics").statusCode()).isEqualTo(200);
    assertThat(server.get("/q/metrics").statusCode()).isEqualTo(401);
    String address = user.socket(thread, "agent=errands&ticket=" + user.ticket());
    try (ThreadClient client = ThreadClient.open(address, Map.of("Origin", SHOP))) {
      client.say(Errands.request(thread, 1));
    }
    assertThat(user.json("/v1/threads/" + thread).path("owner").asText()).isEqualTo("local");
  }

  @Test
  void aListedSiteGetsItsPreflightAndCanReadRefusals() {
    HttpResponse<String> preflight =
        server.send(
            server
                .request("/v1/agents/errands/run")
                .header("Origin", SHOP)
                .header("Access-Control-Request-Headers", "authorization,content-type")
                .method("OPTIONS", HttpRequest.BodyPublishers.noBody()));
    HttpResponse<String> refused =
        server.send(server.request("/v1/threads").header("Origin", SHOP));

    assertThat(preflight.statusCode()).isEqualTo(204);
    assertThat(preflight.headers().firstValue("Access-Control-Allow-Headers"))
        .contains("authorization,content-type");
    assertThat(List.of(preflight, refused))
        .allMatch(
            each -> each.headers().allValues("Access-Control-Allow-Origin").equals(List.of(SHOP)));
  }

  @Test
  void aTurnShowsInMetricsAndSpansAndItsWordsShowNowhere() {
    try (ThreadClient client = user.open(thread, "agent=errands")) {
      client.approve(client.say(Errands.request(thread, Errands.JOB)));
      String metrics = user.get("/q/metrics").body();
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> exported().contains("execute_tool refund"));

      assertThat(metrics)
          .containsPattern("pleat_prompt_tokens_total\\{.*region=\"tool_results\".* [1-9]")
          .containsPattern("pleat_model_first_token_seconds_count\\{.* [1-9]")
          .containsPattern("pleat_model_tokens_total\\{.*type=\"output\".* [1-9]")
          .containsPattern("pleat_tool_calls_total\\{.*tool=\"refund\".* 1")
          .containsPattern("pleat_runs_total\\{.*outcome=\"approval\".* 1")
          .containsPattern("pleat_folds_total\\{agent=\"errands\".* 1")
          .containsPattern("pleat_sockets_open [1-9]");
      assertThat(exported())
          .startsWith("growth")
          .contains("invoke_agent errands", "chat test-model", "gen_ai.conversation.id", thread);
      assertThat(server.log().lines())
          .isNotEmpty()
          .allMatch(line -> Json.parse(line).orElseThrow().has("level"));
      assertThat(metrics + exported() + server.log())
          .doesNotContain("great care", "valued customer", "3.119", KEY, ModelServer.KEY);
    }
  }

  @Test
  void aTurnJoinsItsCallersTraceAndEachToolIsGivenItsOwnSpanInIt() {
    String trace = UUID.randomUUID().toString().replace("-", "");
    String parent = "0123456789abcdef";
    Map<String, String> headers =
        Map.of(
            "Authorization", "Bearer " + KEY, "traceparent", "00-" + trace + "-" + parent + "-01");
    try (ThreadClient client = ThreadClient.open(user.socket(thread, "agent=errands"), headers)) {
      client.approve(client.say(Errands.request(thread, Errands.JOB)));
    }

    List<String> sent = errands.traceparents(thread);
    assertThat(sent)
        .hasSize(3)
        .doesNotHaveDuplicates()
        .allMatch(header -> header.startsWith("00-" + trace));
    for (String span :
        Stream.concat(Stream.of(parent), sent.stream().map(header -> header.split("-", -1)[2]))
            .toList()) {
      String bytes = new String(HexFormat.of().parseHex(span), ISO_8859_1);
      await().atMost(Duration.ofSeconds(30)).until(() -> exported().contains(bytes));
    }
  }

  @Test
  void pastTheLimitsOnRunsAndQueuedMessagesComesARefusal() {
    errands.model("a").answerWith(ModelServer.model(prompt -> Script.stalling("Wait")));
    try (ThreadClient one = user.open(thread + "-1", "agent=errands");
        ThreadClient two = user.open(thread + "-2", "agent=errands");
        ThreadClient three = user.open(thread + "-3", "agent=errands")) {
      for (ThreadClient client : List.of(one, two)) {
        client.post("Go.");
        client.until("TEXT_MESSAGE_CONTENT");
      }
      three.post("Go.");
      Stream.of("First.", "Second.", "Third.").forEach(one::post);

      assertThat(three.next().path("message").asText()).contains("limit of 2 runs");
      assertThat(one.until("error").last().path("message").asText()).contains("2 messages waiting");
      assertThat(one.all().ofType("accepted")).hasSize(3);
    }
    Stream.of("-1", "-2").forEach(each -> user.send("DELETE", "/v1/threads/" + thread + each, ""));
  }

  @Test
  void aTurnStopsAtItsLimitOfTokens() {
    AtomicInteger step = new AtomicInteger();
    errands
        .model("a")
        .answerWith(
            new Script()
                .otherwise(
                    prompt ->
                        prompt.purpose() == Prompt.Purpose.SUMMARY
                            ? Script.text("{}")
                            : Script.calls(
                                Script.call(
                                    "lookup", "{'thread':'" + step.incrementAndGet() + "'}"))));
    try (ThreadClient client = user.open(thread, "agent=errands")) {
      assertThat(client.say("Go on for ever.").outcome()).isEqualTo("token_limit");
    }
  }

  @Test
  void whatIsTooLargeOrTooDeepIsRefused() throws IOException {
    String deep = "[".repeat(101) + "]".repeat(101);
    try (ThreadClient client = user.open(thread, "agent=errands")) {
      client.send("{\"type\":\"message\",\"id\":\"1\",\"text\":\"Hi\",\"more\":" + deep + "}");
      assertThat(client.next().path("message").asText()).contains("100 deep");
      client.post("x".repeat(500_001));
      assertThat(client.next().path("message").asText()).contains("500000 characters");
      client.send("x".repeat((4 << 20) + 1));
      assertThat(client.next().path("message").asText()).contains("4 MiB");
    }
    HttpResponse<String> nested = user.send("POST", "/v1/agents/errands/run", deep);
    assertThat(nested.statusCode()).isEqualTo(400);
    assertThat(nested.body()).contains("depth");
    assertThat(announce("/v1/agents/errands/run", (10L << 20) + 1)).contains("413");
    assertThat(announce("/v1/imports/orders", (1L << 30) + 1)).contains("413");
  }

  @Test
  void aSocketThatDoesNotReadIsClosedSlowsNobodyAndCanResume() {
    errands.model("a").answerWith(new Script());
    Deaf deaf = new Deaf();
    String address = user.socket(thread, "agent=errands&ticket=" + user.ticket());
    WebSocket socket =
        HttpClient.newHttpClient()
            .newWebSocketBuilder()
            .buildAsync(URI.create(address.replace("http", "ws")), deaf)
            .join();
    int turns = 36;
    try (ThreadClient reader = user.open(thread, "agent=errands")) {
      for (int turn = 0; turn < turns; turn++) {
        assertThat(reader.say(turn + " lorem ipsum".repeat(40_000)).outcome()).isEqualTo("success");
      }
    }
    socket.request(Long.MAX_VALUE);
    Frames had = deaf.frames();

    assertThat(had.outcome()).isEqualTo("too_slow");
    try (ThreadClient resumed = user.open(thread, "after=" + had.cursor())) {
      for (int turn = had.ofType("RUN_FINISHED").size(); turn < turns; turn++) {
        resumed.run();
      }
      assertThat(had.text() + resumed.all().text()).isEqualTo("Done.".repeat(turns));
    }
  }

  private static String exported() {
    return String.join("", EXPORTS);
  }

  /** The status line that answers a request of this length, of which only the head is sent. */
  private static String announce(String path, long length) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())) {
      socket.setSoTimeout(30_000);
      String head =
          "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n";
      socket.getOutputStream().write(head.formatted(path, KEY, length).getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }

  /** Reads nothing until its socket is told to. */
  private static final class Deaf implements WebSocket.Listener {
    private final StringBuilder lines = new StringBuilder();
    private final CompletableFuture<String> closed = new CompletableFuture<>();

    @Override
    public void onOpen(WebSocket socket) {}

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
      lines.append(text).append(last ? "\n" : "");
      return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
      closed.complete(lines.toString());
      return null;
    }

    Frames frames() {
      String all = closed.orTimeout(30, TimeUnit.SECONDS).join();
      return new Frames(all.lines().map(line -> Json.read(line, JsonNode.class)).toList());
    }
  }
}
