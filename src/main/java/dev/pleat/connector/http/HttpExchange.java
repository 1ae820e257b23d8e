package dev.pleat.connector.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.pleat.async.Capacity;
import dev.pleat.text.FailureReason;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request and its whole response. Cancelling closes the connection at any moment. Whatever goes
 * wrong is an {@link ExchangeFailure} that says whether the request may have had its effect.
 */
public final class HttpExchange {
  private static final int MAX_REDIRECTS = 5;

  /** Reads server-sent events as they arrive. What its consumer throws ends the exchange. */
  public interface EventListener {
    /** Called for every response, but the consumer is used only for a stream of events. */
    Consumer<Buffer> onResponse(MultiMap headers);
  }

  public record Request(
      HttpMethod method, URI uri, Map<String, String> headers, @Nullable String body) {}

  private final UniEmitter<? super BufferedResponse> emitter;
  private final int maxBytes;
  private final @Nullable EventListener listener;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Capacity.Claim claim;
  private volatile boolean answered;

  /** The bytes of the current line of an event stream. */
  private long lineLength;

  private HttpExchange(
      UniEmitter<? super BufferedResponse> emitter,
      int maxBytes,
      @Nullable EventListener listener) {
    this.emitter = emitter;
    this.maxBytes = maxBytes;
    this.listener = listener;
    this.claim = Capacity.Claim.in(emitter.context());
    emitter.onTermination(() -> ended.complete(null));
  }

  /**
   * Follows a redirect only within the request's scheme, host and port.
   *
   * @param listener if given, takes a body of server-sent events, which is then not buffered
   */
  public static Uni<BufferedResponse> send(
      HttpClient client, Request request, int maxBytes, @Nullable EventListener listener) {
    return send(client, request, maxBytes, listener, MAX_REDIRECTS);
  }

  private static Uni<BufferedResponse> send(
      HttpClient client,
      Request request,
      int maxBytes,
      @Nullable EventListener listener,
      int redirects) {
    return Uni.createFrom()
        .<BufferedResponse>emitter(
            emitter -> new HttpExchange(emitter, maxBytes, listener).start(client, request))
        .chain(
            answer ->
                redirect(request, answer)
                    .filter(next -> redirects > 0)
                    .map(next -> send(client, next, maxBytes, listener, redirects - 1))
                    .orElseGet(() -> Uni.createFrom().item(answer)));
  }

  private static Optional<Request> redirect(Request request, BufferedResponse answer) {
    boolean reads = List.of(HttpMethod.GET, HttpMethod.HEAD).contains(request.method());
    Optional<URI> target =
        answer
            .target(request.uri())
            .filter(to -> origin(to).equalsIgnoreCase(origin(request.uri())));
    Optional<Request> again =
        target.map(to -> new Request(request.method(), to, request.headers(), request.body()));
    return switch (answer.status()) {
      case 307, 308 -> again;
      case 301, 302 -> again.filter(next -> reads);
      case 303 -> target.map(to -> new Request(HttpMethod.GET, to, request.headers(), null));
      default -> Optional.empty();
    };
  }

  private static String origin(URI uri) {
    String usualPort = "https".equalsIgnoreCase(uri.getScheme()) ? ":443$" : ":80$";
    return (uri.getScheme() + "://" + uri.getRawAuthority()).replaceFirst(usualPort, "");
  }

  private void start(HttpClient client, Request request) {
    RequestOptions options =
        new RequestOptions().setMethod(request.method()).setAbsoluteURI(request.uri().toString());
    request.headers().forEach(options::putHeader);
    client
        .request(options)
        .onSuccess(opened -> write(opened, request.body()))
        .onFailure(e -> fail("The server could not be reached, so nothing was sent", e, false));
  }

  private void write(HttpClientRequest opened, @Nullable String body) {
    opened.exceptionHandler(this::cut);
    var unused = ended.thenRun(() -> resetUnlessAnswered(opened));
    if (!ended.isDone()) {
      (body == null ? opened.send() : opened.send(body)).onSuccess(this::read).onFailure(this::cut);
    }
  }

  private void resetUnlessAnswered(HttpClientRequest opened) {
    if (!answered) {
      opened.reset();
    }
  }

  private void read(HttpClientResponse response) {
    ResponseBody body = new ResponseBody(response, this::notKept);
    var unused = ended.thenRun(body::close);
    response.exceptionHandler(this::cut);
    Consumer<Buffer> events = listener == null ? null : listener.onResponse(response.headers());
    String type = requireNonNullElse(response.getHeader("Content-Type"), "");
    if (events != null && type.toLowerCase(Locale.ROOT).startsWith("text/event-stream")) {
      response.handler(part -> passInTurn(part, events, response));
    } else {
      response.handler(part -> append(part, body, response.statusCode()));
    }
    response.endHandler(
        end -> {
          answered = true;
          body.whole(claim)
              .map(
                  whole ->
                      new BufferedResponse(
                          response.statusCode(),
                          response.statusMessage(),
                          response.headers(),
                          whole))
              .subscribe()
              .with(emitter::complete, this::notKept);
        });
  }

  /** Events must be read as they come, so a large one waits for room with its stream paused. */
  private void passInTurn(Buffer part, Consumer<Buffer> events, HttpClientResponse response) {
    boolean wasSmall = lineLength <= Capacity.SMALL_TEXT;
    lineLength = part.toString(ISO_8859_1).indexOf('\n') >= 0 ? 0 : lineLength + part.length();
    if (wasSmall && lineLength > Capacity.SMALL_TEXT) {
      response.pause();
      claim.take(maxBytes).subscribe().with(room -> response.resume());
    }
    pass(part, events);
  }

  private void pass(Buffer part, Consumer<Buffer> events) {
    try {
      events.accept(part);
    } catch (RuntimeException e) {
      emitter.fail(e);
    }
  }

  private void append(Buffer part, ResponseBody body, int status) {
    if (body.length() + part.length() <= maxBytes) {
      body.add(part);
    } else {
      String message =
          "The server answered with HTTP %d, but its response is over the limit of %d bytes and was dropped. Ask for less.";
      emitter.fail(new ExchangeFailure(message.formatted(status, maxBytes), null, true));
    }
  }

  private void notKept(Throwable cause) {
    fail(
        "The server answered, but its response could not be kept in a temporary file", cause, true);
  }

  private void cut(Throwable cause) {
    fail(
        "The connection broke before the answer was complete, so the outcome is unknown",
        cause,
        true);
  }

  private void fail(String what, Throwable cause, boolean sent) {
    emitter.fail(new ExchangeFailure(what + " (" + FailureReason.of(cause) + ").", cause, sent));
  }
}
