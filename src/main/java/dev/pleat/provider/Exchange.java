package dev.pleat.provider;

import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import io.smallrye.common.vertx.ContextLocals;
import io.smallrye.common.vertx.VertxContext;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.io.EOFException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One request and its streamed response.
 *
 * <p>This class decides what becomes of the connection, because the REST client gets both cases
 * wrong. On a cancel it waits for the response to begin, which can take minutes. At the end of a
 * response it closes the connection, even if the pool has already lent it to another request.
 */
final class Exchange {
  private static final String CONTEXT_KEY = "pleat.exchange";

  /** How long the end of the body may follow the reply's last event, before we stop waiting. */
  private static final long LINGER_MILLIS = 1_000;

  private final Vertx vertx;
  private final Endpoint endpoint;
  private final Duration silence;

  /** Says whether the whole reply arrived. */
  private final Promise<Boolean> finished = Promise.promise();

  private volatile @Nullable HttpClientResponse response;
  private volatile long lastHeard = System.nanoTime();
  private volatile long timer = -1;
  private volatile boolean bodyBegun;
  private volatile boolean ended;
  private volatile Runnable onClosed = () -> {};

  Exchange(Vertx vertx, Endpoint endpoint, Duration silence) {
    this.vertx = vertx;
    this.endpoint = endpoint;
    this.silence = silence;
  }

  Multi<Chunk> read(Multi<byte[]> request, ReplyReader reader) {
    return Multi.createFrom()
        .emitter(
            out -> {
              EventStream events = new EventStream(endpoint, reader, out);
              out.onTermination(
                  () -> {
                    finished.tryComplete(events.replied());
                    onClosed = () -> {};
                    vertx.cancelTimer(timer);
                  });
              start(request, events);
            });
  }

  /** The REST client calls this with each request, in a child of its exchange's Vert.x context. */
  static void attach(HttpClientRequest request) {
    Exchange exchange = ContextLocals.<Exchange>getFromParent(CONTEXT_KEY).orElseThrow();
    // The response reports the same failure; without a handler Vert.x would log it as well.
    request.exceptionHandler(ignored -> {});
    request.response().onSuccess(exchange::responded);
    request.connection().closeHandler(closed -> exchange.onClosed.run());
    exchange.finished.future().onSuccess(replied -> exchange.release(request, replied));
  }

  private void start(Multi<byte[]> request, EventStream events) {
    Context context = VertxContext.newNestedContext(vertx.getOrCreateContext());
    context.putLocal(CONTEXT_KEY, this);
    onClosed = () -> vertx.setTimer(LINGER_MILLIS, late -> failUnlessOver(events));
    context.runOnContext(
        ignored -> {
          watchSilence(events);
          request
              .subscribe()
              .with(bytes -> pass(bytes, events), failure -> fail(failure, events), events::end);
        });
  }

  /**
   * The content type is changed to bypass the client's event parser, which drops whatever is not a
   * well-formed event. A response filter can't do this: it runs on a worker, and a close in the
   * meantime is never reported.
   */
  private void responded(HttpClientResponse begun) {
    begun.headers().set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_OCTET_STREAM);
    begun.end().onSuccess(ignored -> ended = true);
    response = begun;
  }

  private void pass(byte[] bytes, EventStream events) {
    lastHeard = System.nanoTime();
    if (!bodyBegun && response != null) {
      bodyBegun = true;
      // The client's own handler would look up a body reader for every token.
      response.handler(more -> pass(more.getBytes(), events));
      // Replaces the client's handler, which would close the connection.
      response.endHandler(
          ignored -> {
            ended = true;
            events.end();
          });
    }
    events.feed(bytes);
  }

  /** Once the model has accepted, a broken connection just ends the body; the reader sees a cut. */
  private void fail(Throwable failure, EventStream events) {
    HttpClientResponse begun = response;
    if ((begun != null && begun.statusCode() < 300) || finished.future().isComplete()) {
      events.end();
    } else if (failure instanceof ModelFailure) {
      ended = true;
      events.fail(failure);
    } else {
      events.fail(Failures.unanswered(endpoint, failure));
    }
  }

  /** A close that comes right after the response's headers is reported to none of its handlers. */
  private void failUnlessOver(EventStream events) {
    if (!ended && !finished.future().isComplete()) {
      fail(new EOFException("Connection was closed"), events);
    }
  }

  /** A model that has not begun its answer may be thinking, so it gets twice as long. */
  private void watchSilence(EventStream events) {
    if (finished.future().isComplete()) {
      return;
    }
    Duration limit = events.answering() ? silence : silence.multipliedBy(2);
    long left = limit.minusNanos(System.nanoTime() - lastHeard).toMillis();
    if (left > 0) {
      timer = vertx.setTimer(Math.min(left, silence.toMillis()), ignored -> watchSilence(events));
    } else {
      events.fail(Failures.silent(endpoint, limit));
    }
  }

  /** A connection whose response has ended is back in the pool. Any other is closed. */
  private void release(HttpClientRequest request, boolean replied) {
    if (replied && !ended) {
      vertx.setTimer(LINGER_MILLIS, ignored -> closeUnlessEnded(request));
    } else {
      closeUnlessEnded(request);
    }
  }

  private void closeUnlessEnded(HttpClientRequest request) {
    if (!ended) {
      request.connection().close();
    }
  }
}
