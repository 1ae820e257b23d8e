package dev.pleat.connector.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.http.BufferedResponse;
import dev.pleat.connector.http.HttpExchange;
import dev.pleat.json.Json;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import java.io.EOFException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Streamable HTTP: each message is a POST, answered with JSON or with a stream of events. */
final class HttpTransport implements McpTransport {
  private static final String SESSION = "Mcp-Session-Id";
  private static final int UNSUPPORTED_VERSION = -32_022;

  /** A stream that ends this soon after its response leaves a connection that can be reused. */
  private static final Duration STREAM_END = Duration.ofSeconds(2);

  private final HttpClient client;
  private final URI url;
  private final Supplier<Map<String, String>> fileHeaders;
  private volatile Consumer<JsonNode> inbound = message -> {};
  private volatile @Nullable String sessionId;
  private volatile boolean over;

  HttpTransport(HttpClient client, URI url, Supplier<Map<String, String>> fileHeaders) {
    this.client = client;
    this.url = url;
    this.fileHeaders = fileHeaders;
  }

  @Override
  public void start(Consumer<JsonNode> inbound) {
    this.inbound = inbound;
  }

  @Override
  public Uni<JsonNode> send(JsonNode message, Map<String, String> headers) {
    return Uni.createFrom().emitter(emitter -> new Post(message, headers, emitter).start());
  }

  @Override
  public Uni<?> listen(Map<String, String> headers) {
    return exchange(HttpMethod.GET, headers, null, new EventReader(inbound))
        .invoke(this::requireSuccess);
  }

  @Override
  public boolean isOver() {
    return over;
  }

  @Override
  public CompletableFuture<?> close(Map<String, String> headers) {
    Uni<?> goodbye =
        over || sessionId == null
            ? Uni.createFrom().voidItem()
            : exchange(HttpMethod.DELETE, headers, null, new EventReader(inbound));
    over = true;
    return goodbye
        .subscribeAsCompletionStage()
        .orTimeout(3, TimeUnit.SECONDS)
        .handle((done, e) -> true);
  }

  private Uni<BufferedResponse> exchange(
      HttpMethod method, Map<String, String> headers, @Nullable String body, EventReader events) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.put("User-Agent", "pleat");
    all.putAll(fileHeaders.get());
    all.putAll(headers);
    all.put("Accept", "application/json, text/event-stream");
    if (body != null) {
      all.put("Content-Type", "application/json");
    }
    if (sessionId != null) {
      all.put(SESSION, sessionId);
    }
    return HttpExchange.send(
        client,
        new HttpExchange.Request(method, url, all, body),
        McpAddress.MAX_MESSAGE_BYTES,
        responseHeaders -> {
          if (sessionId == null) {
            sessionId = responseHeaders.get(SESSION);
          }
          return events;
        });
  }

  private void requireSuccess(BufferedResponse response) {
    if (response.status() / 100 == 4) {
      throw new McpRejection(response.outcome().text(), false);
    }
    if (response.status() / 100 != 2) {
      throw new IllegalStateException(response.outcome().text());
    }
  }

  /** One message, until the server has answered it. */
  private final class Post {
    private final JsonNode message;
    private final Map<String, String> headers;
    private final UniEmitter<? super JsonNode> emitter;
    private volatile boolean answered;

    Post(JsonNode message, Map<String, String> headers, UniEmitter<? super JsonNode> emitter) {
      this.message = message;
      this.headers = headers;
      this.emitter = emitter;
    }

    void start() {
      EventReader events = new EventReader(this::receive);
      Cancellable exchange =
          exchange(HttpMethod.POST, headers, Json.write(message), events)
              .invoke(this::readBody)
              .chain(() -> resume(events))
              .subscribe()
              .with(emitter.context(), done -> finish(), emitter::fail);
      emitter.onTermination(
          () -> {
            if (answered) {
              Uni.createFrom()
                  .voidItem()
                  .onItem()
                  .delayIt()
                  .by(STREAM_END)
                  .subscribe()
                  .with(late -> exchange.cancel());
            } else {
              exchange.cancel();
            }
          });
    }

    private void receive(JsonNode received) {
      if (answers(received)) {
        answered = true;
        emitter.complete(received);
      } else {
        inbound.accept(received);
      }
    }

    private boolean answers(JsonNode received) {
      return !received.has("method") && received.path("id").equals(message.get("id"));
    }

    /**
     * The specification has 404 for a forgotten session, but many servers send 400. Unlike an error
     * in the request itself, neither is a response to the request's id.
     */
    private void readBody(BufferedResponse response) {
      JsonNode body = Json.parse(response.text()).orElseGet(Json::object);
      boolean sessionError =
          !answers(body) || body.at("/error/code").asInt() == UNSUPPORTED_VERSION;
      if (sessionError && (response.status() == 400 || response.status() == 404)) {
        throw new McpRejection(response.outcome().text(), true);
      }
      if (answers(body)) {
        receive(body);
      } else {
        requireSuccess(response);
      }
    }

    /** A legacy server may end a stream early, and expects a GET for the rest. */
    private Uni<Void> resume(EventReader events) {
      if (answered || events.lastId().isEmpty()) {
        return Uni.createFrom().voidItem();
      }
      Map<String, String> from = new HashMap<>(headers);
      from.put("Last-Event-ID", events.lastId());
      EventReader rest = new EventReader(this::receive);
      return Uni.createFrom()
          .voidItem()
          .onItem()
          .delayIt()
          .by(events.retry())
          .chain(() -> exchange(HttpMethod.GET, from, null, rest))
          .chain(
              response ->
                  response.status() == 200
                      ? resume(rest.lastId().isEmpty() ? events : rest)
                      : Uni.createFrom().voidItem());
    }

    private void finish() {
      if (!McpTransport.isRequest(message)) {
        emitter.complete(Json.object());
      } else if (!answered) {
        emitter.fail(new EOFException("its response held no result"));
      }
    }
  }
}
