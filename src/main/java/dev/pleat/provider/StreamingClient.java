package dev.pleat.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jboss.resteasy.reactive.client.api.QuarkusRestClientProperties.CONNECTION_POOL_SIZE;

import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import io.quarkus.rest.client.reactive.QuarkusRestClientBuilder;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Vertx;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.microprofile.rest.client.ext.ResponseExceptionMapper;

/**
 * A Quarkus REST client, set up for replies that stream for minutes.
 *
 * @param <A> the client's interface
 */
public final class StreamingClient<A> {
  /** Each stream holds a connection. This is set high so that the limit on runs applies first. */
  private static final int MAX_STREAMS = 10_000;

  private final Vertx vertx;
  private final Endpoint endpoint;

  /**
   * Each event loop has a client, and so connections, of its own. A shared pool would lend it the
   * connections of other loops, and every token would then have to change threads.
   */
  private final ThreadLocal<A> api;

  public StreamingClient(Vertx vertx, Endpoint endpoint, Class<A> type) {
    this.vertx = vertx;
    this.endpoint = endpoint;
    // Quarkus's default. If there are more loops, some share a client.
    int loops = Math.max(2, Runtime.getRuntime().availableProcessors());
    // Built now, because a client that is built on an event loop closes with the HTTP port.
    List<A> clients = Stream.generate(() -> build(endpoint, type)).limit(loops).toList();
    AtomicInteger taken = new AtomicInteger();
    this.api = ThreadLocal.withInitial(() -> clients.get(taken.getAndIncrement() % loops));
  }

  /**
   * Makes one request for each subscription, under the contract of {@code Model.stream}.
   *
   * @param request is called on an event loop, so its body should be ready
   */
  public Multi<Chunk> stream(
      Function<A, Multi<byte[]>> request, Supplier<ReplyReader> reader, Duration silence) {
    Multi<byte[]> response = Multi.createFrom().deferred(() -> request.apply(api.get()));
    return Multi.createFrom()
        .deferred(() -> new Exchange(vertx, endpoint, silence).read(response, reader.get()));
  }

  private static <A> A build(Endpoint endpoint, Class<A> type) {
    return QuarkusRestClientBuilder.newBuilder()
        .baseUri(endpoint.url())
        .followRedirects(false)
        .property(CONNECTION_POOL_SIZE, MAX_STREAMS)
        // The exchange has its own limit on silence, which allows for a model that thinks.
        .readTimeout(0, TimeUnit.SECONDS)
        .register(new ErrorMapper(endpoint), 1)
        .register(new ExtraHeaders(endpoint))
        .httpClientRequestCustomizer(Exchange::attach)
        .build(type);
  }

  /** Sets the operator's headers, which replace any of the adapter's with the same name. */
  record ExtraHeaders(Endpoint endpoint) implements ClientRequestFilter {
    @Override
    public void filter(ClientRequestContext request) {
      endpoint.headers().forEach(request.getHeaders()::putSingle);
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
