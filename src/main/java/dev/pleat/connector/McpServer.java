package dev.pleat.connector;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpTransportSessionNotFoundException;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * An MCP server that an agent file names. When its session is lost, the next call opens another.
 */
final class McpServer {
  private static final Logger LOG = Logger.getLogger(McpServer.class);
  private static final Duration LISTING = Duration.ofSeconds(60);
  private static final int MAX_TOOLS = 5_000;
  private static final int MAX_LOGGED_CHARACTERS = 2_000;

  private final Entry entry;
  private final McpAddress address;
  private final Secrets secrets;

  /** The session, or the attempt to get one, which calls that arrive meanwhile share. */
  private CompletableFuture<McpSession> current =
      CompletableFuture.failedFuture(new IllegalStateException());

  private volatile @Nullable McpSession newest;
  private volatile boolean closed;

  McpServer(Entry entry, McpAddress address, Secrets secrets) {
    this.entry = entry;
    this.address = address;
    this.secrets = secrets;
  }

  /** Every page of the server's tools, by name. Blocks, so it is for start-up. */
  Map<String, JsonNode> listTools() {
    try {
      Map<String, JsonNode> tools = new LinkedHashMap<>();
      Set<String> cursors = new HashSet<>();
      String cursor = "";
      do {
        JsonNode page = page(cursor);
        page.path("tools").forEach(tool -> tools.putIfAbsent(tool.path("name").asText(), tool));
        cursor = page.path("nextCursor").asText("");
        if (!cursors.add(cursor) || Math.max(tools.size(), cursors.size()) > MAX_TOOLS) {
          throw new IllegalStateException("its list of tools does not end");
        }
      } while (!cursor.isEmpty());
      return tools;
    } catch (RuntimeException e) {
      String fix =
          address instanceof McpAddress.Remote
              ? "Start the server, or correct its url and headers."
              : "Correct its command and env. What it printed is in the log above.";
      throw entry.mistake(
          secrets.hide("The MCP server did not list its tools (" + Cause.of(e) + "). " + fix));
    }
  }

  /** Runs a tool at most once: a call is sent again only if the server turned it away unread. */
  Uni<Outcome> call(String tool, JsonNode arguments) {
    Mono<Outcome> attempt =
        session()
            .onErrorMap(e -> failure("could not be reached, so nothing was sent", e))
            .flatMap(
                session ->
                    session.request(
                        McpSchema.METHOD_TOOLS_CALL, Map.of("name", tool, "arguments", arguments)))
            .map(McpResult::outcome);
    Mono<Outcome> outcome =
        attempt
            .onErrorResume(McpTransportSessionNotFoundException.class, forgotten -> attempt)
            .onErrorResume(e -> Mono.just(Outcome.failure(explain(e).getMessage())))
            .map(secrets::hide)
            .subscribeOn(Schedulers.boundedElastic());
    return Uni.createFrom()
        .emitter(
            emitter ->
                emitter.onTermination(
                    outcome.subscribe(emitter::complete, emitter::fail)::dispose));
  }

  CompletableFuture<Void> close() {
    closed = true;
    return closeNewest().toFuture();
  }

  private JsonNode page(String cursor) {
    Map<String, String> params = cursor.isEmpty() ? Map.of() : Map.of("cursor", cursor);
    McpSession session = requireNonNull(session().block());
    JsonNode page = session.request(McpSchema.METHOD_TOOLS_LIST, params).block(LISTING);
    return Json.read(secrets.hide(Json.write(requireNonNull(page))), JsonNode.class);
  }

  /** One caller that is cancelled does not cancel the attempt that it shares with others. */
  private Mono<McpSession> session() {
    return Mono.fromFuture(this::currentOrNew, true);
  }

  private synchronized CompletableFuture<McpSession> currentOrNew() {
    if (current.isDone()) {
      current =
          Mono.fromFuture(current)
              .filterWhen(McpSession::usable)
              .onErrorComplete()
              .switchIfEmpty(Mono.defer(this::open))
              .toFuture();
    }
    return current;
  }

  private Mono<McpSession> open() {
    Mono<McpSession> fresh =
        Mono.fromCallable(
            () -> {
              if (closed) {
                throw new IOException("Pleat is stopping");
              }
              McpSession session = new McpSession(address.open(this::log));
              newest = session;
              return session;
            });
    return closeNewest()
        .then(fresh.subscribeOn(Schedulers.boundedElastic()))
        .flatMap(McpSession::initialize);
  }

  private Mono<Void> closeNewest() {
    McpSession session = newest;
    return session == null ? Mono.empty() : session.close();
  }

  private Refusal explain(Throwable e) {
    if (e instanceof Refusal refusal) {
      return refusal;
    }
    return e instanceof McpError
        ? failure("refused the call", e)
        : failure("gave no answer, so the outcome is unknown", e);
  }

  private Refusal failure(String what, Throwable cause) {
    return Refusal.invalid("The server %s %s (%s).".formatted(entry.key(), what, Cause.of(cause)));
  }

  private void log(String line) {
    String safe = secrets.hide(line);
    if (!safe.isEmpty()) {
      LOG.infof(
          "%s: %s", entry.key(), safe.substring(0, Math.min(safe.length(), MAX_LOGGED_CHARACTERS)));
    }
  }
}
