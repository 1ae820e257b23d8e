package dev.pleat.connector.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A tool that is one request to a REST API. */
public final class HttpTool implements Tool {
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
  private final Send send;
  private final HttpApi api;

  public HttpTool(ToolSpec spec, FileEntry http, EnvVariables variables, HttpApi api) {
    this.spec = spec;
    this.api = api;
    method = HttpMethod.valueOf(http.text("method").orElse("POST").toUpperCase(Locale.ROOT));
    url = new ToolUrl(http.get("url"), variables);
    send =
        http.text("send")
            .map(name -> Send.valueOf(name.toUpperCase(Locale.ROOT)))
            .orElse(WITHOUT_BODY.contains(method.name()) ? Send.QUERY : Send.JSON);
    url.checkPlaceholders(
        this::isArgument,
        http.get("url"),
        "is not an argument. Add it under parameters.properties.");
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
    return api.call(call, user -> request(call, user));
  }

  private HttpExchange.Request request(Invocation call, UserValues user) {
    ObjectNode rest = call.arguments().deepCopy();
    rest.remove(url.placeholders());
    URI uri =
        url.fill(
            name -> isArgument(name) ? call.arguments().path(name) : user.get(name),
            send == Send.QUERY ? rest : Json.object());
    return switch (send) {
      case QUERY -> new HttpExchange.Request(method, uri, Map.of(), null);
      case JSON ->
          new HttpExchange.Request(
              method, uri, Map.of("Content-Type", "application/json"), Json.write(rest));
      case FORM ->
          new HttpExchange.Request(
              method, uri, Map.of("Content-Type", ToolUrl.FORM_TYPE), ToolUrl.form(rest));
    };
  }

  private boolean isArgument(String name) {
    return spec.parameters().path("properties").has(name);
  }
}
