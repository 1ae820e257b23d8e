package dev.pleat.connector.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.Secrets;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A tool that is one request to a REST API. */
public final class HttpTool implements Tool {
  private static final int DEFAULT_MAX_BYTES = 5_000_000;
  private static final Set<String> WITHOUT_BODY = Set.of("GET", "HEAD", "DELETE", "OPTIONS");

  /** Where to send the arguments that the URL has no placeholder for. */
  private enum Send {
    QUERY,
    JSON,
    FORM
  }

  private final ToolSpec spec;
  private final HttpMethod method;
  private final ToolUrl url;
  private final HeaderTemplates headers;
  private final Send send;
  private final int maxBytes;
  private final HttpClient client;
  private final Secrets secrets;

  public HttpTool(
      ToolSpec spec, FileEntry http, EnvVariables variables, HttpClient client, Secrets secrets) {
    this.spec = spec;
    this.client = client;
    this.secrets = secrets;
    method = HttpMethod.valueOf(http.text("method").orElse("POST").toUpperCase(Locale.ROOT));
    url = new ToolUrl(http.get("url"), variables);
    headers = new HeaderTemplates(http.each("headers"), variables);
    send =
        http.text("send")
            .map(name -> Send.valueOf(name.toUpperCase(Locale.ROOT)))
            .orElse(WITHOUT_BODY.contains(method.name()) ? Send.QUERY : Send.JSON);
    maxBytes = http.value().path("max_bytes").asInt(DEFAULT_MAX_BYTES);
    for (String name : url.placeholders()) {
      if (!isArgument(name) && !name.equals(HeaderTemplates.USER)) {
        throw http.get("url")
            .mistake("{" + name + "} is not an argument. Add it under parameters.properties.");
      }
    }
  }

  @Override
  public ToolSpec spec() {
    return spec;
  }

  @Override
  public Traits traits() {
    return Traits.WRITES;
  }

  @Override
  public Uni<Outcome> run(Invocation call) {
    return Uni.createFrom()
        .item(() -> request(call))
        .chain(request -> HttpExchange.send(client, request, maxBytes))
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .map(BufferedResponse::outcome)
        .onFailure(Refusal.class)
        .recoverWithItem(refusal -> Outcome.failure(refusal.getMessage()))
        .map(secrets::hide);
  }

  private HttpExchange.Request request(Invocation call) {
    ObjectNode rest = call.arguments().deepCopy();
    rest.remove(url.placeholders());
    URI uri =
        url.fill(
            name -> isArgument(name) ? call.arguments().path(name) : TextNode.valueOf(call.user()),
            send == Send.QUERY ? rest : Json.object());
    Map<String, String> all = headers.of(call.user());
    all.putIfAbsent("Idempotency-Key", HeaderTemplates.encode(call.idempotencyKey()));
    all.putIfAbsent("Accept", "application/json, */*;q=0.8");
    all.putIfAbsent("User-Agent", "pleat");
    if (send == Send.QUERY) {
      return new HttpExchange.Request(method, uri, all, null);
    }
    boolean json = send == Send.JSON;
    all.putIfAbsent(
        "Content-Type", json ? "application/json" : "application/x-www-form-urlencoded");
    return new HttpExchange.Request(
        method, uri, all, json ? Json.write(rest) : String.join("&", ToolUrl.pairs(rest)));
  }

  private boolean isArgument(String name) {
    return spec.parameters().path("properties").has(name);
  }
}
