package dev.pleat.connector.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.connector.http.HeaderTemplates;
import dev.pleat.connector.http.ToolUrl;
import dev.pleat.json.Json;
import dev.pleat.tool.Refusal;
import java.util.Map;
import java.util.Set;

/** A parameter in the path, the query or a header, which writes a value in its declared style. */
record Parameter(JsonNode definition) {
  private static final Map<String, Set<String>> STYLES =
      Map.of(
          "path", Set.of("simple"),
          "header", Set.of("simple"),
          "query", Set.of("form", "spaceDelimited", "pipeDelimited", "deepObject"));
  private static final Map<String, String> SEPARATORS =
      Map.of("spaceDelimited", " ", "pipeDelimited", "|");

  String name() {
    return definition.path("name").asText();
  }

  String in() {
    return definition.path("in").asText();
  }

  boolean isRequired() {
    return in().equals("path") || definition.path("required").asBoolean();
  }

  /** Its schema, with its description. */
  JsonNode schema() {
    JsonNode owner = definition.path("content").valueStream().findFirst().orElse(definition);
    return ArgumentSchema.described(owner.path("schema"), definition);
  }

  void requireSupported() {
    if (in().equals("cookie")) {
      throw new UnusableOperation("It needs the cookie " + name() + ". Set Cookie under headers.");
    }
    boolean validName = !in().equals("header") || HeaderTemplates.isName(name());
    if (!validName || !STYLES.getOrDefault(in(), Set.of()).contains(style())) {
      throw new UnusableOperation(
          "Pleat cannot send its parameter \"%s\" (in: %s, style: %s)."
              .formatted(name(), in(), style()));
    }
  }

  /** Adds this query parameter. An array in {@code query} stands for a repeated name. */
  void addTo(ObjectNode query, JsonNode value) {
    if (definition.has("content")) {
      query.set(name(), items(value));
    } else if (style().equals("deepObject")) {
      addWithBrackets(query, name(), value);
    } else if (!explodes()) {
      String separator = SEPARATORS.getOrDefault(style(), ",");
      query.put(name(), String.join(separator, ToolUrl.texts(items(value))));
    } else if (value instanceof ObjectNode fields) {
      fields.forEachEntry(query::putIfAbsent);
    } else {
      query.set(name(), value);
    }
  }

  String headerValue(JsonNode value) {
    String text = String.join(",", ToolUrl.texts(items(value)));
    if (!HeaderTemplates.isValue(text)) {
      throw Refusal.invalid(name() + " is sent as a header, so it must be one line of ASCII.");
    }
    return text;
  }

  /** A value as the items that a separator goes between. */
  JsonNode items(JsonNode value) {
    if (definition.has("content")) {
      boolean json =
          definition
              .path("content")
              .propertyStream()
              .anyMatch(type -> RequestBody.isJson(type.getKey()));
      return json && !value.isMissingNode() ? TextNode.valueOf(Json.write(value)) : value;
    }
    if (!value.isObject()) {
      return value;
    }
    ArrayNode items = Json.array();
    value.forEachEntry(
        (key, field) -> {
          if (explodes()) {
            items.add(key + "=" + field.asText());
          } else {
            items.add(key).add(field);
          }
        });
    return items;
  }

  /** Writes nested values as {@code filter[status]} and {@code items[0][price]}. */
  static void addWithBrackets(ObjectNode pairs, String name, JsonNode value) {
    if (value.isObject()) {
      value.forEachEntry((key, field) -> addWithBrackets(pairs, name + "[" + key + "]", field));
    } else if (value.isArray()) {
      for (int i = 0; i < value.size(); i++) {
        addWithBrackets(pairs, name + "[" + i + "]", value.get(i));
      }
    } else {
      pairs.set(name, value);
    }
  }

  private String style() {
    return definition.path("style").asText(in().equals("query") ? "form" : "simple");
  }

  private boolean explodes() {
    return definition.path("explode").asBoolean(style().equals("form"));
  }
}
