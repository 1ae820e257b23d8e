package dev.pleat.connector.http;

import dev.pleat.connector.config.FailureReason;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One request and its whole response. Cancelling closes the connection at any moment. Whatever goes
 * wrong is a {@link Refusal} that says whether the request may have had its effect.
 */
final class HttpExchange {
  private static final int MAX_REDIRECTS = 5;

  record Request(HttpMethod method, URI uri, Map<String, String> headers, @Nullable String body) {}

  private final UniEmitter<? super BufferedResponse> emitter;
  private final int maxBytes;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile boolean answered;

  private HttpExchange(UniEmitter<? super BufferedResponse> emitter, int maxBytes) {
    this.emitter = emitter;
    this.maxBytes = maxBytes;
    emitter.onTermination(() -> ended.complete(null));
  }

  /** Follows a redirect only within the request's scheme, host and port. */
  static Uni<BufferedResponse> send(HttpClient client, Request request, int maxBytes) {
    return send(client, request, maxBytes, MAX_REDIRECTS);
  }

  private static Uni<BufferedResponse> send(
      HttpClient client, Request request, int maxBytes, int redirects) {
    return Uni.createFrom()
        .<BufferedResponse>emitter(
            emitter -> new HttpExchange(emitter, maxBytes).start(client, request))
        .chain(
            answer ->
                redirect(request, answer)
                    .filter(next -> redirects > 0)
                    .map(next -> send(client, next, maxBytes, redirects - 1))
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
        .onFailure(e -> fail("The server could not be reached, so nothing was sent", e));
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
    Buffer body = Buffer.buffer();
    response.exceptionHandler(this::cut);
    response.handler(
        part -> {
          if (body.length() + part.length() <= maxBytes) {
            body.appendBuffer(part);
          } else {
            emitter.fail(
                Refusal.invalid(
                    "The server answered with HTTP %d, but its response is over the limit of %d bytes and was dropped. Ask for less."
                        .formatted(response.statusCode(), maxBytes)));
          }
        });
    response.endHandler(
        end -> {
          answered = true;
          emitter.complete(
              new BufferedResponse(
                  response.statusCode(), response.statusMessage(), response.headers(), body));
        });
  }

  private void cut(Throwable cause) {
    fail("The connection broke before the answer was complete, so the outcome is unknown", cause);
  }

  private void fail(String what, Throwable cause) {
    emitter.fail(Refusal.invalid(what + " (" + FailureReason.of(cause) + ")."));
  }
}
