package dev.pleat.connector;

import static dev.pleat.connector.AgentFolder.PATIENCE;
import static dev.pleat.connector.AgentFolder.run;
import static dev.pleat.connector.AgentFolder.start;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pleat.async.Capacity;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.SampleFiles;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpToolTest {
  private record Seen(String line, MultiMap headers, String body) {}

  private final Vertx vertx = Vertx.vertx();
  private final List<Seen> seen = new CopyOnWriteArrayList<>();
  private volatile Consumer<HttpServerRequest> answer = request -> request.response().end("ok");
  private AgentFolder folder;

  @BeforeEach
  void serve(@TempDir Path path) {
    folder = new AgentFolder(path);
    folder.environment.put("API", "http://127.0.0.1:" + listen());
  }

  @AfterEach
  void stop() {
    folder.close();
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  @Test
  void aCallersOwnValuesFillTheUrlAndHeadersAndStayValues() {
    folder.tokens.put("ana", "head.body.signature-of-ana");
    answer =
        request ->
            request
                .response()
                .end(
                    "You sent " + request.getHeader("Authorization") + ", signed signature-of-ana");
    Tool tool =
        tool(
            "url: '${API}/{context.shop.id}?g={claims.groups}', headers: {Authorization: 'Bearer {token}', X-Who: '{user} of {claims.org}'}");

    Outcome outcome =
        AgentFolder.runFor(
            tool,
            "ana",
            "{'org': 'A\\r\\nX: é', 'groups': ['a&b', 'c']}",
            "{'shop': {'id': '../{user}'}}");

    assertThat(seen.get(0).line()).isEqualTo("POST /..%2F%7Buser%7D?g=a%26b&g=c");
    assertThat(seen.get(0).headers().get("Authorization"))
        .isEqualTo("Bearer head.body.signature-of-ana");
    assertThat(seen.get(0).headers().get("X-Who")).isEqualTo("ana of A%0D%0AX:%20%C3%A9");
    assertThat(outcome.text()).isEqualTo("You sent Bearer [hidden token], signed [hidden token]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    url: '${API}/t?shop={context.shop}'                  | no forwardedProps.shop
    url: '${API}/t', headers: {X: '{claims.org}'}        | no claim org
    url: '${API}/t', headers: {Authorization: '{token}'} | expired or was never given
    """)
  void aCallThatLacksACallersValueIsNotSent(String http, String reason) {
    Outcome outcome = run(tool(http), "{}");

    assertThat(outcome.failed()).isTrue();
    assertThat(outcome.text()).contains(reason);
    assertThat(seen).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    200 | {"id":1.10,"card":"4242"}                                 | {"id":1.10}
    200 | {"a":[{"card":{"n":4242},"b":{"c\\u0061rd":4242}}]}         | {"a":[{"b":{}}]}
    200 | {"email":"a","x":{"buyer":[{"email":"4242"}]}}            | {"email":"a","x":{"buyer":[{}]}}
    200 | {"body":"{\\"card\\":4242}","note":"a card"}                | {"body":"{}","note":"a card"}
    200 | { "cards": 2 }                                            | { "cards": 2 }
    200 | {"card":4242,"n":1}¶{"card":4242,"n":2}                   | {"n":1}¶{"n":2}
    200 | Shipped.                                                  | Shipped.
    402 | {¶"card": 4242, "why": "no funds"¶}                       | HTTP 402 Payment Required¶{"why":"no funds"}
    200 | id,card¶1,4242                                            | [The call succeeded. Its result is withheld, because it is not JSON and may hold a hidden field.]
    200 | {"id":1,"card":"4242"                                     | [The call succeeded. Its result is withheld, because it is not JSON and may hold a hidden field.]
    """)
  void hiddenFieldsLeaveTheResult(int status, String body, String result) {
    answer = request -> request.response().setStatusCode(status).end(body.replace('¶', '\n'));
    Tool tool =
        folder
            .read("tools: {t: {http: {url: '${API}'}, hide: [card, buyer.email]}}")
            .tools()
            .get("t");

    Outcome outcome = run(tool, "{}");

    assertThat(outcome.text()).isEqualTo(result.replace('¶', '\n'));
    assertThat(outcome.failed()).isEqualTo(status != 200);
  }

  @Test
  void aLargeAnswerComesIntoMemoryWholeOnceThereIsRoom() {
    String large = "né🎁 ".repeat(300_000);
    CompletableFuture<Void> sent = new CompletableFuture<>();
    answer = request -> request.response().setChunked(true).end(large).onSuccess(sent::complete);
    Capacity room = new Capacity(1, Capacity.SMALL_TEXT);
    Capacity.Claim other = room.claim("bo");
    assertThat(other.tryTake(1_000_000)).isTrue();
    Capacity.Claim claim = room.claim("ana");

    CompletableFuture<Outcome> outcome =
        claim
            .around(AgentFolder.start(tool("url: '${API}/t'"), "ana", "{}"))
            .subscribeAsCompletionStage();
    sent.join();
    other.after(Duration.ofMillis(300)).await().indefinitely();
    assertThat(outcome).isNotDone();

    other.close();
    assertThat(outcome.join().text()).isEqualTo(large);
    assertThat(room.claim("bo").tryTake(1_000_000)).isFalse();
  }

  @Test
  void argumentsThatNoPlaceholderTakesAreTheJsonBody() {
    Tool tool = tool("method: patch, url: '${API}/orders/{id}', headers: {X-User: 'u:{user}'}");

    assertThat(run(tool, "{'id': 7, 'price': 1.10, 'q': 'né'}")).isEqualTo(Outcome.text("ok"));
    assertThat(seen.get(0).line()).isEqualTo("PATCH /orders/7");
    assertThat(seen.get(0).body()).isEqualTo("{\"price\":1.10,\"q\":\"né\"}");
    assertThat(seen.get(0).headers())
        .map(header -> header.getKey() + ": " + header.getValue())
        .contains("Content-Type: application/json", "Idempotency-Key: key-1", "X-User: u:ana");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          method: GET, url: '${API}/t'               | {'q': 'a b&c=d', 'n': [1, 2], 'x': null} | GET /t?q=a%20b%26c%3Dd&n=1&n=2
          method: GET, url: '${API}/t?s={q}&v=2'     | {}                                       | GET /t?v=2
          method: GET, url: '${API}/t?s={q}'         | {'q': ''}                                | GET /t?s=
          method: GET, url: '${API}/t?f[a]=is:{q}'   | {'q': ['x', '$1']}                       | GET /t?f%5Ba%5D=is:x&f%5Ba%5D=is:%241
          method: GET, url: '${API}?r={id}..{q}'     | {'id': 1, 'q': 2}                        | GET /?r=1..2
          method: DELETE, url: '${API}/t/{id}.json'  | {'id': '../a?b#c'}                       | DELETE /t/..%2Fa%3Fb%23c.json
          method: GET, url: '${API}/{id}'            | {'id': '/127.0.0.1:1/'}                  | GET /%2F127.0.0.1%3A1%2F
          method: GET, url: '${API}/of/{user}'       | {'user': 'bob'}                          | GET /of/ana
          url: '${API}/${V:-v1}/é', send: query      | {'q': true}                              | POST /v1/%C3%A9?q=true
          method: GET, url: '${API}/{id}?n={q}-{id}' | {'id': ['a,b', 'c']}                     | GET /a%2Cb,c
          method: GET, url: '${API}/a%2Fb/$${q}?q={q}' | {'q': '%41'}                           | GET /a%2Fb/$%7Bq%7D?q=%2541
          url: '${API}/t', send: form                | {'q': 'a+b'}                             | POST /t q=a%2Bb
          """)
  void argumentsStayValuesWhereverTheyGo(String http, String arguments, String request) {
    run(tool(http), arguments);

    assertThat(seen)
        .map(each -> (each.line() + " " + each.body()).strip())
        .containsExactly(request);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void anyTextArrivesAsItWasGiven(int seed) {
    Tool tool = tool("method: GET, url: '${API}/a/{id}/b?q={q}'");
    Random random = new Random(seed);
    int[] alphabet = "/\\?#&=%+.;:@{}$ \r\n\0é😀a2".codePoints().toArray();
    for (int i = 0; i < 40; i++) {
      int[] points = random.ints(8, 0, alphabet.length).map(at -> alphabet[at]).toArray();
      String text = new String(points, 0, points.length);
      run(tool, Json.write(Map.of("id", text, "q", text)));

      assertThat(List.of(seen.get(i).line().split("[/?]|=", -1)))
          .map(part -> URLDecoder.decode(part, UTF_8))
          .containsExactly("GET ", "a", text, "b", "q", text);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{'id': ''}", "{'id': '.'}", "{'id': '..'}", "{'id': ['..']}"})
  void aValueThatWouldNameAnotherPathIsRefused(String arguments) {
    Outcome outcome = run(tool("method: DELETE, url: '${API}/orders/{id}'"), arguments);

    assertThat(outcome)
        .isEqualTo(
            Outcome.failure("The argument id is needed, and cannot be empty, \".\" or \"..\"."));
    assertThat(seen).isEmpty();
  }

  @Test
  void anArgumentCannotReplaceAQueryParameterOfTheFile() {
    assertThat(run(tool("method: GET, url: '${API}/t?shop=1'"), "{'shop': 2}").failed()).isTrue();
    assertThat(seen).isEmpty();
  }

  @Test
  void aUsersIdCannotBreakOutOfItsHeader() {
    Tool tool = tool("url: '${API}', headers: {X-User: '{user}'}");
    start(tool, "zoë@a.example\r\nX: 1", "{}").await().atMost(PATIENCE);

    assertThat(seen.get(0).headers().get("X-User")).isEqualTo("zo%C3%AB@a.example%0D%0AX:%201");
  }

  @Test
  void whatIsNotA2xxIsAFailureThatTheModelCanRead() {
    answer =
        request -> request.response().setStatusCode(429).putHeader("Retry-After", "9").end("Slow");

    assertThat(run(tool("url: '${API}'"), "{}"))
        .isEqualTo(Outcome.failure("HTTP 429 Too Many Requests. Retry-After: 9\nSlow"));
  }

  @Test
  void emptyBinaryAndLatin1AnswersAreReadable() {
    Tool tool = tool("url: '${API}'");
    answer = request -> request.response().setStatusCode(204).end();
    assertThat(run(tool, "{}")).isEqualTo(Outcome.text("HTTP 204 No Content"));

    answer = request -> typed(request, "image/png").end(Buffer.buffer(new byte[3]));
    assertThat(run(tool, "{}").text()).startsWith("[3 bytes of image/png");
    Media png = SampleFiles.png("", 1);
    for (String type : List.of("image/png", "image/jpeg", "application/octet-stream")) {
      answer = request -> typed(request, type).end(Buffer.buffer(png.content()));
      assertThat(run(tool, "{}").files()).as(type).containsExactly(png);
    }

    Buffer latin = Buffer.buffer("né".getBytes(ISO_8859_1));
    answer = request -> typed(request, "text/plain; charset=ISO-8859-1").end(latin);
    assertThat(run(tool, "{}").text()).isEqualTo("né");
  }

  @Test
  void aRedirectIsFollowedOnTheSameServerAndNoOther() {
    String elsewhere = "http://127.0.0.1:" + listen() + "/stolen";
    Map<String, String> moves = Map.of("/old", "/new", "/away", elsewhere, "/loop", "loop");
    answer =
        request -> {
          if (moves.containsKey(request.path())) {
            request.response().setStatusCode(307).putHeader("Location", moves.get(request.path()));
          }
          request.response().end("at " + request.path());
        };
    Tool tool = tool("url: '${API}/{id}'");

    assertThat(run(tool, "{'id': 'old', 'q': 1}")).isEqualTo(Outcome.text("at /new"));
    assertThat(seen.get(1).body()).isEqualTo("{\"q\":1}");
    assertThat(run(tool, "{'id': 'away'}").text()).contains("The redirect was not followed.");
    assertThat(run(tool, "{'id': 'loop'}").failed()).isTrue();
    assertThat(seen).map(Seen::line).doesNotContain("POST /stolen");
  }

  @Test
  void aResponseOverTheLimitIsDroppedWithItsConnection() {
    AtomicBoolean closed = new AtomicBoolean();
    answer =
        request -> {
          request.connection().closeHandler(event -> closed.set(true));
          request.response().setChunked(true).write("x".repeat(1_001));
        };

    Outcome outcome = run(tool("url: '${API}', max_bytes: 1000"), "{}");

    assertThat(outcome.failed()).isTrue();
    assertThat(outcome.text()).contains("HTTP 200", "over the limit of 1000 bytes");
    await().atMost(PATIENCE).untilTrue(closed);
  }

  @Test
  void theLimitCountsAResponseUnpacked() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write("x".repeat(10_000).getBytes(UTF_8));
    }
    Buffer body = Buffer.buffer(packed.toByteArray());
    answer = request -> request.response().putHeader("Content-Encoding", "gzip").end(body);

    assertThat(run(tool("url: '${API}', max_bytes: 10000"), "{}").text()).hasSize(10_000);
    assertThat(run(tool("url: '${API}', max_bytes: 9999"), "{}").failed()).isTrue();
  }

  @Test
  void aFailureSaysWhetherTheRequestMayHaveHadItsEffect() {
    answer =
        request ->
            request
                .response()
                .putHeader("Content-Length", "9")
                .write("half")
                .onComplete(written -> request.connection().close());

    assertThat(run(tool("url: '${API}'"), "{}").text()).contains("the outcome is unknown");
    assertThat(run(tool("url: 'http://127.0.0.1:" + PleatServer.freePort() + "'"), "{}").text())
        .contains("nothing was sent");
  }

  @Test
  void cancellingClosesTheRequest() {
    AtomicBoolean closed = new AtomicBoolean();
    CompletableFuture<Boolean> arrived = new CompletableFuture<>();
    answer =
        request -> {
          request.connection().closeHandler(event -> closed.set(true));
          arrived.complete(true);
        };

    Cancellable call = start(tool("url: '${API}'"), "ana", "{}").subscribe().with(outcome -> {});
    await().atMost(PATIENCE).until(arrived::isDone);
    call.cancel();

    await().atMost(PATIENCE).untilTrue(closed);
  }

  @Test
  void twoHundredCallsAreUnderWayAtOnce() {
    List<HttpServerRequest> held = new ArrayList<>();
    answer =
        request -> {
          held.add(request);
          if (held.size() == 200) {
            held.forEach(each -> each.response().end("ok"));
          }
        };
    List<Uni<Outcome>> calls = Collections.nCopies(200, start(tool("url: '${API}'"), "ana", "{}"));

    assertThat(Uni.join().all(calls).andFailFast().await().atMost(PATIENCE))
        .hasSize(200)
        .containsOnly(Outcome.text("ok"));
  }

  @Test
  void aSecretReachesItsServerButIsHiddenWhenTheServerQuotesIt() {
    folder.environment.put("TOKEN", "s3/cr+et={user}&\n");
    answer =
        request ->
            request
                .response()
                .setStatusCode(401)
                .end(request.absoluteURI() + " " + request.getHeader("Authorization"));

    Outcome outcome =
        run(
            tool("url: '${API}/t?key=${TOKEN}', headers: {Authorization: 'Bearer ${TOKEN}'}"),
            "{}");

    assertThat(seen.get(0).line()).isEqualTo("POST /t?key=s3%2Fcr%2Bet%3D%7Buser%7D%26");
    assertThat(seen.get(0).headers().get("Authorization")).isEqualTo("Bearer s3/cr+et={user}&");
    assertThat(outcome.text())
        .endsWith(folder.environment.get("API") + "/t?key=[hidden TOKEN] Bearer [hidden TOKEN]");
  }

  @Test
  void aVariableThatTheFileCallsNoSecretShowsInResults() {
    folder.environment.put("TENANT", "acme-corp");
    answer = request -> request.response().end(request.path());
    Agent agent =
        folder.read("not_secret: [TENANT]\ntools: {t: {http: {url: '${API}/${TENANT}'}}}");

    assertThat(run(agent.tools().get("t"), "{}").text()).isEqualTo("/acme-corp");
  }

  @Test
  void aMistakeDoesNotQuoteAVariable() {
    folder.environment.put("BAD", "hunter2\nhunter3");

    folder.mistakeIn("tools: {t: {http: {url: '${BAD}'}}}").doesNotContain("hunter");
    folder
        .mistakeIn("tools: {t: {http: {url: '${API}', headers: {A: '${BAD}'}}}}")
        .contains("one line of ASCII")
        .doesNotContain("hunter");
  }

  private Tool tool(String http) {
    String yaml = "tools: {t: {parameters: {properties: {id: {}, q: {}}}, http: {" + http + "}}}";
    return folder.read(yaml).tools().get("t");
  }

  private static HttpServerResponse typed(HttpServerRequest request, String type) {
    return request.response().putHeader("Content-Type", type);
  }

  private int listen() {
    return vertx
        .createHttpServer()
        .requestHandler(request -> request.body().onSuccess(body -> receive(request, body)))
        .listen(0, "127.0.0.1")
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .actualPort();
  }

  private void receive(HttpServerRequest request, Buffer body) {
    seen.add(new Seen(request.method() + " " + request.uri(), request.headers(), body.toString()));
    answer.accept(request);
  }
}
