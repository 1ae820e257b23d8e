package dev.pleat.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.json.Json;
import dev.pleat.thread.Input;
import dev.pleat.thread.Memory;
import dev.pleat.thread.ThreadInfo;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One run of a thread as server-sent events, as the stock AG-UI client wants it: from its start to
 * its end, and nothing else.
 */
final class RunStream implements Feed.Client {
  /** Proxies close a response that is idle for 30 or 60 seconds, and a model can think longer. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(10);

  private final HttpServerResponse response;
  private final Wanted wanted;
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();
  private boolean running;

  /**
   * Which run to follow.
   *
   * @param after the position at which to start looking
   * @param runId the client's own name for it
   * @param memory the state that a resumed run's deltas apply to; absent if the user gets no state
   * @param clientState the client's own keys of the state, which every snapshot keeps
   */
  record Wanted(
      User user,
      ThreadInfo thread,
      Input input,
      long after,
      String runId,
      @Nullable Memory memory,
      JsonNode clientState) {

    /** Whether the run carries on a turn. */
    boolean resumes() {
      return !(input instanceof Input.Say);
    }

    boolean hasResultOf(String callId) {
      return input instanceof Input.Results results
          && results.client().results().stream().anyMatch(result -> result.callId().equals(callId));
    }
  }

  private RunStream(HttpServerResponse response, Wanted wanted) {
    this.response = response;
    this.wanted = wanted;
  }

  /** Writes the whole response. It is cancelled if the client goes away. */
  static Uni<Void> to(HttpServerResponse response, Engine engine, Wanted wanted) {
    ThreadInfo thread = wanted.thread();
    RunStream stream = new RunStream(response, wanted);
    Feed feed =
        new Feed(
            engine, thread.id(), wanted.user(), new Playback(thread.id(), wanted.after()), stream);
    response.setChunked(true).putHeader("Content-Type", "text/event-stream");
    response.putHeader("Cache-Control", "no-cache").putHeader("X-Accel-Buffering", "no");
    feed.start();
    Cancellable heartbeat =
        Multi.createFrom()
            .ticks()
            .startingAfter(HEARTBEAT)
            .every(HEARTBEAT)
            .subscribe()
            .with(tick -> stream.beat());
    return Uni.createFrom()
        .completionStage(stream.over)
        .eventually(feed::close)
        .eventually(heartbeat::cancel)
        .replaceWithVoid();
  }

  /** Writes a comment, which every client of server-sent events ignores. */
  private synchronized void beat() {
    if (!response.ended()) {
      response.write(": keep-alive\n\n").onFailure(gone -> over.complete(true));
    }
  }

  @Override
  public synchronized Uni<Void> send(List<ObjectNode> frames) {
    StringBuilder events = new StringBuilder();
    boolean last = false;
    for (Iterator<ObjectNode> rest = frames.iterator(); rest.hasNext() && !last; ) {
      for (ObjectNode event : translate(rest.next())) {
        if (event.get("snapshot") instanceof ObjectNode state
            && wanted.clientState() instanceof ObjectNode own) {
          state.setAll(own);
        }
        events.append("data: ").append(Json.write(event)).append("\n\n");
        last = is(event, "RUN_FINISHED") || is(event, "RUN_ERROR");
      }
    }
    if (events.isEmpty() || response.ended()) {
      return Uni.createFrom().voidItem();
    }
    Future<Void> written =
        last
            ? response.end(events.toString()).onComplete(done -> over.complete(true))
            : response.write(events.toString());
    return Uni.createFrom()
        .completionStage(written.onFailure(gone -> over.complete(true)).toCompletionStage());
  }

  @Override
  public synchronized void end(String code, String message) {
    running = true;
    send(List.of(failure(code, message))).subscribe().with(done -> {}, gone -> {});
  }

  private List<ObjectNode> translate(ObjectNode frame) {
    if (is(frame, "error")) {
      boolean mine = !running && frame.path("id").asText().equals(wanted.input().id());
      return mine
          ? List.of(failure(frame.path("code").asText(), frame.path("message").asText()))
          : List.of();
    }
    boolean starts = !running && is(frame, "RUN_STARTED") && isWanted(frame);
    running |= starts;
    if (!running
        || (is(frame, "TOOL_CALL_RESULT")
            && wanted.hasResultOf(frame.path("toolCallId").asText()))) {
      return List.of();
    }
    // The client has its own message already.
    ObjectNode event =
        frame.has("runId") ? frame.put("runId", wanted.runId()).without("input") : frame;
    return starts && wanted.resumes() && wanted.memory() != null
        ? List.of(event, AgUi.stateSnapshot(wanted.memory()))
        : List.of(event);
  }

  private boolean isWanted(ObjectNode started) {
    return wanted.resumes()
        ? !started.has("input")
        : started.at("/input/messages/0/id").asText().equals(wanted.input().id());
  }

  private static boolean is(ObjectNode frame, String type) {
    return frame.path("type").asText().equals(type);
  }

  private static ObjectNode failure(String code, String message) {
    return AgUi.event("RUN_ERROR").put("code", code).put("message", message);
  }
}
