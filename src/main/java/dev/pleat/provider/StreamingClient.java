package dev.pleat.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jboss.resteasy.reactive.client.api.QuarkusRestClientProperties.CONNECTION_POOL_SIZE;
import static org.jboss.resteasy.reactive.client.api.QuarkusRestClientProperties.KEEP_ALIVE_ENABLED;

import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import io.quarkus.rest.client.reactive.QuarkusRestClientBuilder;
import io.smallrye.common.vertx.ContextLocals;
import io.smallrye.common.vertx.VertxContext;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.MultiEmitter;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.util.function.Function;
import java.util.function.Supplier;
import org.eclipse.microprofile.rest.client.ext.ResponseExceptionMapper;

/**
 * A Quarkus REST client, set up for replies that stream for minutes.
 *
 * @param <A> the client's interface
 */
public final class StreamingClient<A> {
  /** Each stream holds a connection. This is set high so that the limit on runs applies first. */
  private static final int MAX_STREAMS = 10_000;

  /** The context key of a future that completes when the subscriber finishes or cancels. */
  private static final String FINISHED = "pleat.exchange.finished";

  private final Vertx vertx;
  private final Endpoint endpoint;
  private final A api;

  public StreamingClient(Vertx vertx, Endpoint endpoint, Class<A> type) {
    this.vertx = vertx;
    this.endpoint = endpoint;
    this.api =
        QuarkusRestClientBuilder.newBuilder()
            .baseUri(endpoint.url())
            .followRedirects(false)
            .property(CONNECTION_POOL_SIZE, MAX_STREAMS)
            // The client closes a connection when its stream ends, even if the pool has lent it
            // again.
            .property(KEEP_ALIVE_ENABLED, false)
            .register(new ErrorMapper(endpoint), 1)
            .httpClientRequestCustomizer(StreamingClient::closeWhenFinished)
            .build(type);
  }

  /** Makes one request for each subscription, under the contract of {@link Model#stream}. */
  public Multi<Chunk> stream(Function<A, Multi<byte[]>> request, Supplier<ReplyReader> reader) {
    Multi<byte[]> body = Multi.createFrom().emitter(out -> new Exchange(out).start(request));
    return Multi.createFrom().deferred(() -> EventStream.read(body, reader.get(), endpoint));
  }

  /** The client calls this in a child of the exchange's Vert.x context. */
  private static void closeWhenFinished(HttpClientRequest request) {
    // The response reports the same failure; without a handler Vert.x would log it as well.
    request.exceptionHandler(ignored -> {});
    request.response().onSuccess(StreamingClient::markAsPlainBytes);
    Future<Void> finished = ContextLocals.<Future<Void>>getFromParent(FINISHED).orElseThrow();
    finished.onSuccess(ignored -> request.connection().close());
  }

  /**
   * Bypasses the client's event parser, which drops whatever is not a well-formed event. This can't
   * be a response filter: those run on a worker, and a close in the meantime is never reported.
   */
  private static void markAsPlainBytes(HttpClientResponse response) {
    response.headers().set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_OCTET_STREAM);
  }

  /**
   * One request and the bytes of its response. It is cancelled by closing its connection: the
   * client's own cancel waits for the response to begin, which a provider that is still reading the
   * prompt can put off for minutes.
   */
  private final class Exchange {
    private final MultiEmitter<? super byte[]> out;
    private final Promise<Void> finished = Promise.promise();
    private boolean begun;

    Exchange(MultiEmitter<? super byte[]> out) {
      this.out = out;
    }

    void start(Function<A, Multi<byte[]>> request) {
      out.onTermination(finished::tryComplete);
      Multi<byte[]> response = request.apply(api);
      Context context = VertxContext.newNestedContext(vertx.getOrCreateContext());
      context.putLocal(FINISHED, finished.future());
      context.runOnContext(
          ignored -> response.subscribe().with(this::pass, this::fail, out::complete));
    }

    private void pass(byte[] bytes) {
      begun = true;
      out.emit(bytes);
    }

    /**
     * After the first byte, a broken connection just ends the body; the reader detects a cut reply.
     */
    private void fail(Throwable failure) {
      if (begun || finished.future().isComplete()) {
        out.complete();
      } else if (failure instanceof ModelFailure) {
        out.fail(failure);
      } else {
        out.fail(Failures.unanswered(endpoint, failure));
      }
    }
  }

  /** Turns an error response into a failure, with the retry delay from its headers. */
  record ErrorMapper(Endpoint endpoint) implements ResponseExceptionMapper<ModelFailure> {
    @Override
    public boolean handles(int status, MultivaluedMap<String, Object> headers) {
      return status >= 300;
    }

    @Override
    public ModelFailure toThrowable(Response response) {
      String body =
          response.hasEntity() ? new String(response.readEntity(byte[].class), UTF_8) : "";
      return Failures.refused(endpoint, response.getStatus(), response::getHeaderString, body);
    }
  }
}
