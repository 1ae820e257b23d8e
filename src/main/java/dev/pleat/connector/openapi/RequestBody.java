package dev.pleat.connector.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.connector.http.ToolUrl;
import dev.pleat.json.Json;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operation's body. The fields of a plain object are arguments beside the parameters, as in an
 * HTTP tool. Any other body, or one whose fields would clash with them, is the argument {@code
 * body}.
 */
final class RequestBody {
  private final String type;
  private final boolean required;
  private final JsonNode encoding;

  /** The argument that holds the whole body; null if its fields are arguments. */
  private final @Nullable String argument;

  RequestBody(JsonNode definition, ArgumentSchema arguments) {
    List<String> types =
        definition.path("content").propertyStream().map(Map.Entry::getKey).toList();
    String declared =
        Stream.<Predicate<String>>of(RequestBody::isJson, RequestBody::isForm, RequestBody::isText)
            .flatMap(kind -> types.stream().filter(kind))
            .findFirst()
            .orElseThrow(
                () ->
                    new UnusableOperation(
                        "Its body is "
                            + String.join(" or ", types)
                            + ", and Pleat sends only JSON, forms and text."));
    JsonNode media = definition.path("content").path(declared);
    type = declared.contains("*") && isJson(declared) ? "application/json" : declared;
    required = definition.path("required").asBoolean();
    encoding = media.path("encoding");
    JsonNode schema = isText(type) ? Json.object().put("type", "string") : media.path("schema");
    argument =
        arguments.addFields(schema, required)
            ? null
            : arguments.add("body", ArgumentSchema.described(schema, definition), required);
  }

  /**
   * The body's text, or null if none is to be sent. Adds its {@code Content-Type} to the headers.
   *
   * @param rest the arguments that are not parameters
   */
  @Nullable String write(ObjectNode rest, Map<String, String> headers) {
    JsonNode value = argument == null ? rest : rest.get(argument);
    if (value == null || (rest.isEmpty() && !required)) {
      return null;
    }
    headers.put("Content-Type", type);
    if (isForm(type)) {
      return form(value);
    }
    return isJson(type) ? Json.write(value) : value.asText();
  }

  static boolean isJson(String type) {
    return type.matches("(?i)(\\*/\\*|[^;]*[/+]json)\\s*(;.*)?");
  }

  private static boolean isForm(String type) {
    return type.startsWith(ToolUrl.FORM_TYPE);
  }

  private static boolean isText(String type) {
    return !isJson(type) && (type.startsWith("text/") || type.matches("[^;]*[/+]xml\\s*(;.*)?"));
  }

  /** A field with a style is written as a query parameter is. An object without one is JSON. */
  private String form(JsonNode fields) {
    if (!fields.isObject()) {
      throw Refusal.invalid("The body is sent as a form, so it must be an object.");
    }
    ObjectNode pairs = Json.object();
    fields.forEachEntry(
        (name, value) -> {
          if (encoding.path(name) instanceof ObjectNode given
              && (given.has("style") || given.has("explode"))) {
            new Parameter(given.deepCopy().put("in", "query").put("name", name))
                .addTo(pairs, value);
          } else {
            pairs.set(name, value);
          }
        });
    return ToolUrl.form(pairs);
  }
}
