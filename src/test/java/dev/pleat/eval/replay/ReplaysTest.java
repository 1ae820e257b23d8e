package dev.pleat.eval.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.pleat.eval.measure.Meter;
import dev.pleat.eval.recording.RecordingFile;
import dev.pleat.eval.report.Regressions;
import dev.pleat.eval.report.ReplayTable;
import dev.pleat.eval.strategy.Proxies;
import dev.pleat.eval.strategy.Strategies;
import dev.pleat.eval.strategy.Strategy;
import dev.pleat.json.Json;
import dev.pleat.model.Prompt;
import dev.pleat.testing.Stores;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Policy;
import io.vertx.mutiny.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplaysTest {
  private static final ThreadStore STORE = Stores.embedded();
  private static final String LINE = "say(\"a line that is long enough\");";

  @TempDir Path folder;

  private final ObjectNode log = Json.object();
  private final ArrayNode messages = log.putArray("messages");

  private void say(String role, String text) {
    messages.addObject().put("role", role).put("content", text);
  }

  private void call(String tool, String argument, String result) {
    String id = "c" + messages.size();
    messages
        .addObject()
        .put("role", "assistant")
        .putArray("tool_calls")
        .addObject()
        .put("id", id)
        .putObject("function")
        .put("name", tool)
        .put("arguments", Json.object().put("text", argument).toString());
    messages.addObject().put("role", "tool").put("tool_call_id", id).put("content", result);
  }

  private void otherSteps(int count, String result) {
    IntStream.range(0, count).forEach(step -> call("get", "page " + step, step + result));
  }

  private ReplayReport replay(List<Strategy> strategies) throws IOException {
    Path file = Files.writeString(folder.resolve("<b>.jsonl"), log.toString());
    return Stores.done(
        Replays.of(List.of(new RecordingFile(file)), strategies, Budget.DEFAULT, any -> {}));
  }

  private ReplayReport replay(String... strategies) throws IOException {
    return replay(Strategies.named(List.of(strategies), STORE));
  }

  @Test
  void aStepIsBlindOnceTheIdThatItCopiesHasLeftThePrompt() throws IOException {
    say("user", "Refund my order, ticket T-90001.");
    call("get", "orders", "Order AB-1234. " + "detail ".repeat(100));
    otherSteps(10, "");
    call("refund", "AB-1234 for T-90001, reason R-55555", "Done.");

    ReplayReport report = replay("full", "mask");

    Replayed masked = report.recordings().get(1).replay();
    assertThat(report.sets().get(0).ratio()).isEqualTo(1.0);
    assertThat(report.sets().get(0).figures().blind()).isZero();
    assertThat(masked.figures().copying()).isOne();
    assertThat(masked.blindSteps())
        .containsExactly(
            new Replayed.BlindStep(12, List.of(new Replayed.Missing("AB-1234", "get", 1))));
    // The prompt is too short to be cached, so reading back costs it again, and the result.
    assertThat(masked.figures().readBack() - masked.calls().get(11).tokens()).isBetween(100L, 120L);
    assertThat(ReplayTable.page(report)).contains("&lt;b&gt;", "1 of 1").doesNotContain("<b>");
    assertThat(Regressions.between(Json.read(Json.write(report), ReplayReport.class), report, 0))
        .isEmpty();
  }

  @Test
  void aLineThatAnEarlierCallStillShowsIsInThePrompt() throws IOException {
    log.putObject("exact").putArray("edit").add("text");
    say("user", "Edit it.");
    call("read", "file", "  " + LINE + "\nshort\n" + "more ".repeat(20));
    otherSteps(10, "");
    call("edit", "short", "Done.");
    call("edit", LINE, "Done.");
    call("edit", "    " + LINE + "\n", "Done.");

    Replayed masked = replay("mask").recordings().get(0).replay();

    assertThat(masked.figures().copying()).isEqualTo(2);
    assertThat(masked.blindSteps()).extracting(Replayed.BlindStep::step).containsExactly(13);
  }

  @Test
  void noLimitOrInterruptionEndsAReplayEarly() throws IOException {
    say("user", "Wait for it.");
    IntStream.range(0, 6).forEach(step -> call("recall", "status", "Not yet."));
    say("user", "Stop, and read the pages.");
    otherSteps(Policy.DEFAULT.maxSteps() + 1, "");

    ReplayReport report = replay(Strategies.NAMES.toArray(String[]::new));

    assertThat(report.problems()).isEmpty();
    assertThat(report.recordings())
        .hasSize(5)
        .allSatisfy(run -> assertThat(run.replay().calls()).hasSize(7 + Policy.DEFAULT.maxSteps()));
    assertThat(report.notes()).noneMatch(note -> note.contains("not run"));
  }

  @Test
  void summaryCallsArePaidForAndOnlyPleatCutsAResultThatPassesTheBudget() throws IOException {
    say("user", "Read it all.");
    call("get", "all", IntStream.range(0, 30_000).mapToObj(n -> "w" + n).collect(joining(" ")));
    otherSteps(1, "");
    say("assistant", "Read.");

    ReplayReport report = replay("summary", "pleat");

    Replayed summary = report.recordings().get(0).replay();
    assertThat(summary.calls())
        .filteredOn(call -> call.purpose() == Prompt.Purpose.SUMMARY)
        .hasSize(1);
    assertThat(summary.figures().cost())
        .isEqualTo(summary.calls().stream().mapToLong(Meter.Call::tokens).sum());
    assertThat(report.sets()).extracting(set -> set.figures().cut()).containsExactly(0L, 1L);
  }

  @Test
  void aRecordingThatPleatCannotRunIsAProblemAndTheOthersStillHaveTheirFigures()
      throws IOException {
    say("system", "rule ".repeat(100_000));
    say("user", "Hi");
    say("assistant", "Hello");

    ReplayReport report = replay("full", "pleat");

    assertThat(report.problems()).singleElement().asString().contains(".jsonl:1, under pleat: ");
    assertThat(report.sets()).extracting(ReplayReport.Totals::strategy).containsExactly("full");
  }

  @Test
  void aProxyIsMeasuredByWhatItForwards() throws IOException {
    say("system", "You refund orders.");
    say("user", "Refund my order.");
    call("get", "orders", "Order AB-1234.");
    call("refund", "AB-1234", "Done.");
    Vertx vertx = Vertx.vertx();
    Proxies proxies = new Proxies(vertx);
    int upstream = Stores.done(proxies.listen(0));
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    forward(server, "/same", upstream, body -> body);
    forward(server, "/lossy", upstream, body -> body.replace("Order AB-1234", "An order"));
    server.start();
    String base = "http://127.0.0.1:" + server.getAddress().getPort();
    try {
      ReplayReport report =
          replay(
              Stream.of("same", "lossy", "absent")
                  .map(name -> proxies.at(name, base + "/" + name))
                  .toList());

      assertThat(report.sets().get(0).ratio()).isEqualTo(1.0);
      assertThat(report.sets().get(1).ratio()).isLessThan(1.0);
      assertThat(report.sets()).extracting(set -> set.figures().blind()).containsExactly(0L, 1L);
      assertThat(report.problems())
          .singleElement()
          .asString()
          .contains("under absent", "forwarded this one 0 times. It answered 404");
    } finally {
      server.stop(0);
      Stores.done(proxies.close().chain(vertx::close));
    }
  }

  private static void forward(
      HttpServer server, String path, int upstream, UnaryOperator<String> change) {
    URI address = URI.create("http://127.0.0.1:" + upstream + "/v1/chat/completions");
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    server.createContext(
        path,
        exchange -> {
          String body = change.apply(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          HttpRequest request =
              HttpRequest.newBuilder(address)
                  .POST(HttpRequest.BodyPublishers.ofString(body))
                  .build();
          byte[] answer =
              client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join().body();
          exchange.sendResponseHeaders(200, answer.length);
          exchange.getResponseBody().write(answer);
          exchange.close();
        });
  }
}
