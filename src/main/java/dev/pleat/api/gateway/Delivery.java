package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Writes the response to one request. A stream begins only when there is something to say, so that
 * an early failure still has its status.
 */
final class Delivery implements Run.Listener {
  /** Proxies close a response that is idle for 30 or 60 seconds, and a model can think longer. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(10);

  private final HttpServerResponse response;
  private final Wire wire;
  private final AnswerFormat format;
  private final boolean streams;
  private boolean textSent;

  Delivery(HttpServerResponse response, Wire wire, AnswerFormat format, boolean streams) {
    this.response = response;
    this.wire = wire;
    this.format = format;
    this.streams = streams;
  }

  /** Answers with a failure and its status. Pleat has already retried whatever was worth it. */
  static void refuse(HttpServerResponse response, Wire wire, ApiError error) {
    if (error.code() != null) {
      response.putHeader("x-should-retry", "false");
    }
    sendJson(response.setStatusCode(error.status()), wire.error(error));
  }

  /** Keeps a stream open while the work goes on. */
  Uni<Void> during(Uni<Void> work) {
    Cancellable heartbeat =
        Multi.createFrom()
            .ticks()
            .startingAfter(HEARTBEAT)
            .every(HEARTBEAT)
            .subscribe()
            .with(tick -> write(() -> ": keep-alive\n\n"));
    return work.eventually(heartbeat::cancel);
  }

  @Override
  public void reasoning(String piece) {
    write(() -> format.reasoning(piece));
  }

  @Override
  public void text(String piece) {
    textSent = true;
    write(() -> format.text(piece));
  }

  synchronized void answer(Answer answer) {
    if (!streams) {
      sendJson(response, format.whole(answer));
      return;
    }
    if (!textSent && !answer.text().isEmpty()) {
      text(answer.text());
    }
    write(() -> format.end(answer));
    response.end();
  }

  synchronized void fail(ApiError error) {
    if (response.headWritten()) {
      response.end(format.failure(error));
    } else {
      refuse(response, wire, error);
    }
  }

  private synchronized void write(Supplier<String> events) {
    if (!streams || response.ended()) {
      return;
    }
    String start = "";
    if (!response.headWritten()) {
      response.setChunked(true).putHeader("Content-Type", "text/event-stream");
      response.putHeader("Cache-Control", "no-cache").putHeader("X-Accel-Buffering", "no");
      start = format.start();
    }
    String text = start + events.get();
    if (!text.isEmpty()) {
      response.write(text);
    }
  }

  private static void sendJson(HttpServerResponse response, JsonNode body) {
    response.putHeader("Content-Type", "application/json").end(Json.write(body));
  }
}
