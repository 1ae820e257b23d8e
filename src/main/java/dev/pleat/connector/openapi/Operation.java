package dev.pleat.connector.openapi;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.http.HeaderTemplates;
import dev.pleat.connector.http.HttpExchange;
import dev.pleat.connector.http.ToolUrl;
import dev.pleat.connector.http.UserValues;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One operation of a spec: the arguments that it takes, and the request that they make. */
final class Operation {
  private static final int MAX_DESCRIPTION = 1_000;
  private static final Pattern PATH_PLACEHOLDER = Pattern.compile("\\{([^}]*)}");

  /** OpenAPI says to ignore a parameter that names one of these. */
  private static final Set<String> IGNORED_HEADERS =
      Set.of("accept", "content-type", "authorization");

  private final HttpMethod method;
  private final JsonNode definition;
  private final String path;
  private final ArgumentSchema arguments;
  private final Map<String, Parameter> parameters = new LinkedHashMap<>();
  private final ToolUrl base;

  /** The operation's path, with the names of its arguments as placeholders. */
  private final String template;

  private final FileEntry place;
  private final @Nullable RequestBody body;

  /**
   * Reads the operation.
   *
   * @param item the spec's entry for the path
   * @throws UnusableOperation if Pleat could not send its requests
   */
  Operation(
      OpenApiSpec spec,
      String path,
      JsonNode item,
      String method,
      ToolUrl base,
      HeaderTemplates fileHeaders,
      FileEntry place) {
    this.method = HttpMethod.valueOf(method.toUpperCase(Locale.ROOT));
    this.definition = item.path(method);
    this.path = path;
    arguments = new ArgumentSchema(spec);
    for (Parameter parameter : declared(spec, item)) {
      if (isArgument(parameter, base, fileHeaders)) {
        parameter.requireSupported();
        parameters.put(
            arguments.add(parameter.name(), parameter.schema(), parameter.isRequired()), parameter);
      }
    }
    // Some specs tell operations on one path apart by a fragment, which is never sent.
    String sent = path.replaceFirst("#.*", "");
    template =
        PATH_PLACEHOLDER
            .matcher(sent)
            .replaceAll(found -> "{" + argumentInPath(found.group(1)) + "}");
    this.base = base;
    this.place = place;
    // A path that no URL can hold is reported now, and not at the first call.
    base.extendedBy(template, place);
    JsonNode declaredBody = spec.resolve(definition.path("requestBody"));
    body = declaredBody.path("content").isEmpty() ? null : new RequestBody(declaredBody, arguments);
  }

  ObjectNode argumentSchema() {
    return arguments.schema();
  }

  String description() {
    String text =
        Stream.of("summary", "description")
            .map(key -> definition.path(key).asText("").strip())
            .filter(part -> !part.isEmpty())
            .distinct()
            .collect(joining("\n"));
    String prefix = definition.path("deprecated").asBoolean() ? "Deprecated. " : "";
    return prefix + (text.isEmpty() ? method + " " + path : Excerpt.of(text, MAX_DESCRIPTION));
  }

  boolean onlyReads() {
    return List.of(HttpMethod.GET, HttpMethod.HEAD).contains(method);
  }

  HttpExchange.Request request(JsonNode given, UserValues user) {
    ObjectNode query = Json.object();
    Map<String, String> headers = new HashMap<>();
    ObjectNode rest = given.deepCopy();
    parameters.forEach(
        (argument, parameter) -> {
          JsonNode value = rest.remove(argument);
          if (value == null || value.isNull()) {
            return;
          }
          if (parameter.in().equals("query")) {
            parameter.addTo(query, value);
          } else if (parameter.in().equals("header")) {
            headers.put(parameter.name(), parameter.headerValue(value));
          }
        });
    // The user's values go in first, so that no argument of the same name can replace one.
    ToolUrl url = base.filledBy(user, place).extendedBy(template, place);
    URI uri = url.fill(name -> requireNonNull(parameters.get(name)).items(given.path(name)), query);
    return new HttpExchange.Request(
        method, uri, headers, body == null ? null : body.write(rest, headers));
  }

  /** An operation's own parameter replaces its path's of the same name and location. */
  private Collection<Parameter> declared(OpenApiSpec spec, JsonNode item) {
    Map<List<String>, Parameter> all = new LinkedHashMap<>();
    Stream.of(item, definition)
        .flatMap(owner -> owner.path("parameters").valueStream())
        .map(node -> new Parameter(spec.resolve(node)))
        .forEach(parameter -> all.put(List.of(parameter.in(), parameter.name()), parameter));
    return all.values();
  }

  /** The model is not asked for what the agent file already sets. */
  private static boolean isArgument(Parameter parameter, ToolUrl base, HeaderTemplates headers) {
    String name = parameter.name();
    return switch (parameter.in()) {
      case "query" -> !base.sets(name);
      case "header" ->
          !headers.decides(name) && !IGNORED_HEADERS.contains(name.toLowerCase(Locale.ROOT));
      case "cookie" -> parameter.isRequired() && !headers.decides("Cookie");
      default -> true;
    };
  }

  private String argumentInPath(String name) {
    return parameters.entrySet().stream()
        .filter(each -> each.getValue().in().equals("path") && each.getValue().name().equals(name))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(
            () -> new UnusableOperation("It does not declare the {" + name + "} in its path."));
  }
}
