package dev.pleat.connector.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.async.Worker;
import dev.pleat.connector.config.Secrets;
import dev.pleat.connector.http.ExchangeFailure;
import dev.pleat.json.Json;
import dev.pleat.text.FailureReason;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** An MCP server that an agent file names. When its session is lost, the next use opens another. */
final class McpServer {
  private static final Logger LOG = Logger.getLogger(McpServer.class);
  private static final int MAX_ROUNDS = 100;
  private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(250);

  private final String name;
  private final McpAddress address;
  private final Secrets secrets;
  private final Runnable onStaleList;
  private final boolean listens;

  /** The session, or the attempt to open one. Calls that arrive during an attempt share it. */
  private CompletableFuture<McpSession> current =
      CompletableFuture.failedFuture(new IllegalStateException());

  private @Nullable McpSession newest;
  private boolean closed;
  private boolean cannotLaunch;

  /**
   * Nothing is connected yet.
   *
   * @param listens whether its sessions keep a stream open for news of the tool list
   */
  McpServer(
      String name, McpAddress address, Secrets secrets, Runnable onStaleList, boolean listens) {
    this.listens = listens;
    this.name = name;
    this.address = address;
    this.secrets = secrets;
    this.onStaleList = onStaleList;
  }

  /** Runs a tool at most once: a call is sent again only if the server turned it away unread. */
  Uni<Outcome> call(String tool, Invocation call, Map<String, String> headers) {
    ObjectNode params = Json.object().put("name", tool).set("arguments", call.arguments());
    call.sender()
        .traceHeaders()
        .forEach((name, value) -> params.withObjectProperty("_meta").put(name, value));
    return inSession(session -> callUntilComplete(session, params, headers, MAX_ROUNDS))
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .map(McpResult::outcome)
        .onFailure(McpRejection.class)
        .invoke(() -> onStaleList.run())
        .onFailure()
        .recoverWithItem(this::explain)
        .map(secrets::hide);
  }

  /** Does the work, and does it again in a new session if the server had forgotten the last. */
  <T> Uni<T> inSession(Function<McpSession, Uni<? extends T>> work) {
    Uni<T> attempt =
        Uni.createFrom()
            .completionStage(this::session)
            .onFailure()
            .transform(Unreachable::new)
            .chain(work);
    return attempt
        .onFailure(e -> e instanceof McpRejection rejection && rejection.sessionLost())
        .recoverWithUni(attempt);
  }

  /** Whether the program could not even be run, as when the command names none. */
  synchronized boolean cannotLaunch() {
    return cannotLaunch;
  }

  synchronized CompletableFuture<?> close() {
    closed = true;
    return closeNewest();
  }

  /** A server may answer with only its state, which it wants back with the same call. */
  private static Uni<JsonNode> callUntilComplete(
      McpSession session, ObjectNode params, Map<String, String> headers, int rounds) {
    return session
        .request("tools/call", params, headers)
        .chain(
            result -> {
              if (rounds == 1 || !McpResult.asksOnlyForItsState(result)) {
                return Uni.createFrom().item(result);
              }
              ObjectNode again = params.deepCopy().set("requestState", result.get("requestState"));
              return Uni.createFrom()
                  .item(again)
                  .onItem()
                  .delayIt()
                  .by(BETWEEN_ROUNDS)
                  .onItem()
                  // The server has read this call, so a lost session must not start it again.
                  .transformToUni(next -> callUntilComplete(session, next, headers, rounds - 1))
                  .onFailure()
                  .transform(IOException::new);
            });
  }

  /** A copy, so that a caller who cancels does not cancel the attempt that others share. */
  private synchronized CompletableFuture<McpSession> session() {
    if (current.isDone() && (current.isCompletedExceptionally() || current.join().isOver())) {
      current =
          Uni.createFrom()
              .completionStage(closeNewest())
              .chain(() -> Worker.start(this::open))
              .subscribeAsCompletionStage();
    }
    return current.copy();
  }

  private synchronized Uni<McpSession> open() {
    try {
      if (closed) {
        throw new IOException("Pleat is stopping");
      }
      boolean replacesAnother = newest != null;
      newest = new McpSession(address.open(this::log), onStaleList);
      Uni<McpSession> opened = listens ? newest.open().invoke(McpSession::listen) : newest.open();
      return replacesAnother ? opened.invoke(onStaleList) : opened;
    } catch (IOException e) {
      cannotLaunch = true;
      return Uni.createFrom().failure(e);
    }
  }

  private synchronized CompletableFuture<?> closeNewest() {
    return newest == null ? CompletableFuture.completedFuture(true) : newest.close();
  }

  private Outcome explain(Throwable e) {
    String text = "The server %s %s (%s).";
    String why = FailureReason.of(e);
    if (e instanceof Unreachable || (e instanceof ExchangeFailure failure && !failure.sent())) {
      return Outcome.failure(
          text.formatted(name, "could not be reached, so nothing was sent", why));
    }
    return e instanceof McpRejection
        ? Outcome.failure(text.formatted(name, "refused the call", why))
        : Outcome.unknown(text.formatted(name, "gave no answer, so the outcome is unknown", why));
  }

  private void log(String line) {
    if (!line.isEmpty()) {
      LOG.infof("%s: %.2000s", name, secrets.hide(line));
    }
  }

  /** No session could be opened. */
  private static final class Unreachable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreachable(Throwable cause) {
      super(cause);
    }
  }
}
