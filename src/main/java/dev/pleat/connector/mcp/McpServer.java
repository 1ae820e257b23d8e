package dev.pleat.connector.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FailureReason;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.Secrets;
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
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * An MCP server that an agent file names. When its session is lost, the next call opens another.
 */
public final class McpServer {
  private static final Logger LOG = Logger.getLogger(McpServer.class);
  private static final Duration LISTING = Duration.ofSeconds(60);
  private static final int MAX_TOOLS = 5_000;

  private final FileEntry entry;
  private final McpAddress address;
  private final Secrets secrets;

  /** The session, or the attempt to open one. Calls that arrive during an attempt share it. */
  private CompletableFuture<McpSession> current =
      CompletableFuture.failedFuture(new IllegalStateException());

  private volatile @Nullable McpSession newest;
  private volatile boolean closed;

  public McpServer(FileEntry entry, EnvVariables variables, Secrets secrets) {
    this.entry = entry;
    this.address = McpAddress.of(entry, variables);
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
          entry.value().has("url")
              ? "Start the server, or correct its url and headers."
              : "Correct its command and env. What it printed is in the log above.";
      throw entry.mistake(
          secrets.hide(
              "The MCP server did not list its tools (" + FailureReason.of(e) + "). " + fix));
    }
  }

  /**
   * Runs a tool at most once: a call is sent again only if the server had forgotten the session.
   */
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
            .onErrorMap(McpError.class, e -> failure("refused the call", e))
            .onErrorMap(
                e -> !(e instanceof Refusal),
                e -> failure("gave no answer, so the outcome is unknown", e))
            .onErrorResume(Refusal.class, e -> Mono.just(Outcome.failure(e.getMessage())))
            .map(secrets::hide)
            .subscribeOn(Schedulers.boundedElastic());
    return Uni.createFrom().publisher(JdkFlowAdapter.publisherToFlowPublisher(outcome));
  }

  public CompletableFuture<Void> close() {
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
        Mono.fromCallable(this::start).subscribeOn(Schedulers.boundedElastic());
    return closeNewest().then(fresh).flatMap(McpSession::initialize);
  }

  private McpSession start() throws IOException {
    if (closed) {
      throw new IOException("Pleat is stopping");
    }
    McpSession session = new McpSession(address.open(this::log));
    newest = session;
    return session;
  }

  private Mono<Void> closeNewest() {
    McpSession session = newest;
    return session == null ? Mono.empty() : session.close();
  }

  private Refusal failure(String what, Throwable cause) {
    return Refusal.invalid(
        "The server %s %s (%s).".formatted(entry.key(), what, FailureReason.of(cause)));
  }

  private void log(String line) {
    if (!line.isEmpty()) {
      LOG.infof("%s: %.2000s", entry.key(), secrets.hide(line));
    }
  }
}
