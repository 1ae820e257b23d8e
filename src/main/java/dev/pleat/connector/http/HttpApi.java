package dev.pleat.connector.http;

import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.Secrets;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.UserTokens;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.http.HttpClient;
import java.util.Map;
import java.util.function.Function;

/** Calls a REST API with the {@code headers} and {@code max_bytes} of an entry in an agent file. */
public final class HttpApi {
  private static final int DEFAULT_MAX_BYTES = 5_000_000;

  private final HeaderTemplates headers;
  private final int maxBytes;
  private final HttpClient client;
  private final Secrets secrets;
  private final UserTokens tokens;

  public HttpApi(
      FileEntry entry,
      EnvVariables variables,
      HttpClient client,
      Secrets secrets,
      UserTokens tokens) {
    this.tokens = tokens;
    this.headers = new HeaderTemplates(entry.each("headers"), variables);
    this.maxBytes = entry.value().path("max_bytes").asInt(DEFAULT_MAX_BYTES);
    this.client = client;
    this.secrets = secrets;
  }

  public HeaderTemplates headers() {
    return headers;
  }

  /**
   * Sends one request. The file's headers win over the request's own.
   *
   * @param request may throw a {@link Refusal}, which becomes a failed outcome
   */
  public Uni<Outcome> call(Invocation call, Function<UserValues, HttpExchange.Request> request) {
    return UserValues.with(
        call, headers, tokens, user -> send(withHeaders(request.apply(user), user)));
  }

  private Uni<Outcome> send(HttpExchange.Request request) {
    return HttpExchange.send(client, request, maxBytes, null)
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .map(BufferedResponse::outcome)
        .onFailure(ExchangeFailure.class)
        .recoverWithItem(HttpApi::failure)
        .map(secrets::hide);
  }

  private HttpExchange.Request withHeaders(HttpExchange.Request request, UserValues user) {
    Map<String, String> all = headers.of(user);
    request.headers().forEach(all::putIfAbsent);
    all.putIfAbsent("Idempotency-Key", HeaderTemplates.encode(user.call().idempotencyKey()));
    user.call().sender().traceHeaders().forEach(all::putIfAbsent);
    all.putIfAbsent("Accept", "application/json, */*;q=0.8");
    all.putIfAbsent("User-Agent", "pleat");
    return new HttpExchange.Request(request.method(), request.uri(), all, request.body());
  }

  private static Outcome failure(Throwable cause) {
    String text = String.valueOf(cause.getMessage());
    return cause instanceof ExchangeFailure lost && lost.sent()
        ? Outcome.unknown(text)
        : Outcome.failure(text);
  }
}
