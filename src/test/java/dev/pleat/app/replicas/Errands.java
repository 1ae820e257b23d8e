package dev.pleat.app.replicas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pleat.app.replicas.Hold.Moment;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Script;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The world around the agent {@code errands}: its model and its tools. Each replica gets addresses
 * of its own, so a test knows which one is doing a thread's work.
 *
 * <p>The model reads only its prompt. It answers every turn at length, so that five need a
 * compaction. In turn {@link #JOB} it first calls two tools at once, folds, and asks for a refund.
 */
final class Errands implements AutoCloseable {
  static final int JOB = 3;
  static final int ANSWER_WORDS = 120;
  private static final Pattern REQUEST = Pattern.compile("Turn (\\d+) of ([\\w-]+)");

  private final Map<String, Hold> holds = new ConcurrentHashMap<>();
  private final Map<String, ModelServer> models = new ConcurrentHashMap<>();
  private final List<Hit> hits = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer tools;

  private record Hit(String thread, String tool, String key, String traceparent) {}

  Errands() throws IOException {
    tools = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    tools.createContext("/", this::serveTool);
    tools.setExecutor(threads);
    tools.start();
  }

  static String request(String thread, int turn) {
    return "Turn %d of %s.".formatted(turn, thread) + " Please take great care.".repeat(40);
  }

  static String answer(int turn) {
    return IntStream.range(0, ANSWER_WORDS).mapToObj(n -> turn + "." + n).collect(joining(" "));
  }

  Map<String, String> settings(String replica) {
    Map<String, String> settings = new HashMap<>(model(replica).settings());
    settings.put("PLEAT_AGENTS_DIR", Path.of("src/test/resources/errands").toAbsolutePath() + "");
    settings.put("ERRANDS_URL", "http://127.0.0.1:" + tools.getAddress().getPort() + "/" + replica);
    return settings;
  }

  ModelServer model(String replica) {
    return models.computeIfAbsent(replica, name -> ModelServer.start(usualModel(name)));
  }

  Model usualModel(String replica) {
    return ModelServer.model(prompt -> reply(prompt, replica));
  }

  Hold hold(String thread, Moment moment, int words) {
    return holds.computeIfAbsent(thread, id -> new Hold(moment, words));
  }

  /** The idempotency key of each request that a tool has had from a thread. */
  List<String> calls(String thread, String tool) {
    return hits.stream()
        .filter(hit -> hit.thread().equals(thread) && hit.tool().equals(tool))
        .map(Hit::key)
        .toList();
  }

  /** The trace that each request from a thread to a tool was part of. */
  List<String> traceparents(String thread) {
    return hits.stream().filter(hit -> hit.thread().equals(thread)).map(Hit::traceparent).toList();
  }

  List<String> refusals() {
    return models.values().stream().flatMap(model -> model.refusals().stream()).toList();
  }

  private Multi<Chunk> reply(Prompt prompt, String replica) {
    var request = REQUEST.matcher(Prompts.text(prompt)).results().reduce((a, b) -> b).orElseThrow();
    int turn = Integer.parseInt(request.group(1));
    String thread = request.group(2);
    String arguments = "{'thread':'" + thread + "'}";
    boolean hasResults =
        prompt.messages().get(prompt.messages().size() - 1) instanceof Message.ToolResult;
    boolean folded = Prompts.tools(prompt).contains("refund");
    if (prompt.purpose() == Prompt.Purpose.SUMMARY) {
      Reply summary = Script.text("{\"goal\":\"Turn 1 of " + thread + ".\"}");
      return after(thread, Moment.IN_COMPACTION, replica, Script.streamed(summary));
    }
    if (turn != JOB || (folded && hasResults)) {
      return answering(thread, turn, replica);
    }
    if (folded) {
      return after(thread, Moment.AFTER_FOLD, replica, calling(Script.call("refund", arguments)));
    }
    if (hasResults) {
      return after(thread, Moment.BEFORE_FOLD, replica, calling(Script.handoff("settle")));
    }
    ToolCall lookup = Script.call("lookup", arguments);
    ToolCall charge = Script.call("charge", arguments);
    Multi<Chunk> both =
        Multi.createBy()
            .concatenating()
            .streams(
                Multi.createFrom()
                    .<Chunk>items(
                        new Chunk.Arguments(0, lookup.name(), lookup.arguments()),
                        new Chunk.Arguments(1, charge.name(), charge.arguments().substring(0, 9))),
                after(thread, Moment.IN_ARGUMENTS, replica, calling(lookup, charge)));
    return after(thread, Moment.BEFORE_FIRST_TOKEN, replica, both);
  }

  private Multi<Chunk> answering(String thread, int turn, String replica) {
    Multi<Chunk> whole =
        Script.streamed(new Reply(answer(turn), List.of(), null, false, new Usage(900, 0, 0, 70)));
    Hold hold = holds.get(thread);
    if (hold == null || turn != JOB) {
      return whole;
    }
    return Multi.createBy()
        .concatenating()
        .streams(
            whole.select().first(hold.words()),
            after(thread, Moment.IN_TEXT, replica, whole.skip().first(hold.words())));
  }

  private static Multi<Chunk> calling(ToolCall... calls) {
    return Script.streamed(Script.calls(calls));
  }

  private Multi<Chunk> after(String thread, Moment moment, String replica, Multi<Chunk> rest) {
    return Uni.createFrom()
        .completionStage(() -> pass(thread, moment, replica))
        .onItem()
        .transformToMulti(go -> rest);
  }

  private CompletableFuture<Boolean> pass(String thread, Moment moment, String replica) {
    Hold hold = holds.get(thread);
    return hold == null ? CompletableFuture.completedFuture(true) : hold.pass(moment, replica);
  }

  private void serveTool(HttpExchange exchange) throws IOException {
    String[] path = exchange.getRequestURI().getPath().split("/", -1);
    String thread = Json.MAPPER.readTree(exchange.getRequestBody()).path("thread").asText();
    hits.add(
        new Hit(
            thread,
            path[2],
            exchange.getRequestHeaders().getFirst("Idempotency-Key"),
            exchange.getRequestHeaders().getFirst("traceparent")));
    Moment moment =
        switch (path[2]) {
          case "lookup" -> Moment.IN_REPEATABLE_TOOL;
          case "charge" -> Moment.IN_UNREPEATABLE_TOOL;
          default -> Moment.IN_APPROVED_TOOL;
        };
    pass(thread, moment, path[1]).join();
    exchange.sendResponseHeaders(200, 0);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write("Done for a valued customer".getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    holds.values().forEach(Hold::release);
    tools.stop(0);
    threads.shutdownNow();
    models.values().forEach(ModelServer::close);
  }
}
