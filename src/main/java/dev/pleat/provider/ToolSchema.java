package dev.pleat.provider;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites a tool's schema into one that providers accept: a plain object at the top, and {@code
 * items} on every array. The result only ever allows more, because the engine checks arguments
 * against the original.
 */
public final class ToolSchema {
  private static final List<String> NOT_AT_THE_TOP =
      List.of("anyOf", "oneOf", "allOf", "not", "enum", "const", "$ref");
  private static final Set<String> MAPS_OF_SCHEMAS =
      Set.of("properties", "patternProperties", "$defs", "definitions", "dependentSchemas");
  private static final Set<String> HOLD_DATA = Set.of("default", "const", "enum", "examples");

  private final JsonNode original;
  private final Set<String> refsBeingFollowed = new LinkedHashSet<>();
  private final Map<String, JsonNode> movedDefinitions = new LinkedHashMap<>();
  private final List<String> alternatives = new ArrayList<>();

  private ToolSchema(JsonNode original) {
    this.original = original;
  }

  public static ObjectNode of(ToolSpec tool) {
    return new ToolSchema(tool.parameters()).rewritten();
  }

  private ObjectNode rewritten() {
    ObjectNode schema = Json.object().put("type", "object");
    if (original instanceof ObjectNode fields) {
      schema.setAll(fields.deepCopy().remove(NOT_AT_THE_TOP).<ObjectNode>without("type"));
    }
    Fields fields = fieldsOf(original);
    schema.set("properties", fields.properties.deepCopy());
    if (!fields.required.isEmpty()) {
      fields.required.forEach(schema.putArray("required")::add);
    }
    if (!alternatives.isEmpty()) {
      String described = schema.path("description").asText();
      schema.put("description", (described + " " + String.join(" ", alternatives)).strip());
    }
    repair(schema);
    movedDefinitions.forEach((name, moved) -> schema.withObjectProperty("$defs").set(name, moved));
    return schema;
  }

  /** The properties that an object may have, and those that it must have in every alternative. */
  private record Fields(ObjectNode properties, Set<String> required) {}

  private Fields fieldsOf(JsonNode schema) {
    Fields all = new Fields(Json.object(), new LinkedHashSet<>());
    schema.path("properties").forEachEntry(all.properties::set);
    schema.path("required").forEach(name -> all.required.add(name.asText()));
    List<Fields> parts = new ArrayList<>();
    String ref = schema.path("$ref").asText();
    if (ref.startsWith("#/") && refsBeingFollowed.add(ref)) {
      parts.add(fieldsOf(original.at(ref.substring(1))));
      refsBeingFollowed.remove(ref);
    }
    schema.path("allOf").forEach(part -> parts.add(fieldsOf(part)));
    for (String keyword : List.of("anyOf", "oneOf")) {
      if (!schema.path(keyword).isEmpty()) {
        parts.add(either(schema.path(keyword).valueStream().map(this::fieldsOf).toList()));
      }
    }
    for (Fields part : parts) {
      part.properties.forEachEntry(all.properties::putIfAbsent);
      all.required.addAll(part.required);
    }
    return all;
  }

  private Fields either(List<Fields> choices) {
    Fields any = new Fields(Json.object(), new LinkedHashSet<>(choices.get(0).required));
    Map<String, Set<JsonNode>> forms = new LinkedHashMap<>();
    for (Fields choice : choices) {
      any.required.retainAll(choice.required);
      choice.properties.forEachEntry(
          (name, form) -> forms.computeIfAbsent(name, ignored -> new LinkedHashSet<>()).add(form));
    }
    forms.forEach((name, each) -> any.properties.set(name, anyOf(List.copyOf(each))));
    if (choices.stream().anyMatch(choice -> !choice.required.equals(any.required))) {
      alternatives.add(
          choices.stream()
              .map(ToolSchema::describe)
              .collect(joining(" or ", "Give at least ", ".")));
    }
    return any;
  }

  /** Such as "(kind="file", path)". */
  private static String describe(Fields choice) {
    return choice.required.stream()
        .map(
            name -> {
              JsonNode fixed = choice.properties.path(name).path("const");
              return fixed.isMissingNode() ? name : name + "=" + fixed;
            })
        .collect(joining(", ", "(", ")"));
  }

  private static JsonNode anyOf(List<JsonNode> forms) {
    return forms.size() == 1
        ? forms.get(0)
        : Json.object().set("anyOf", Json.array().addAll(forms));
  }

  /** Repairs a schema, or a list of them, at every depth. */
  private void repair(JsonNode node) {
    if (node instanceof ArrayNode) {
      node.forEach(this::repair);
    } else if (node instanceof ObjectNode schema) {
      repairItems(schema);
      repairRef(schema);
      schema.forEachEntry(
          (keyword, value) -> {
            if (MAPS_OF_SCHEMAS.contains(keyword)) {
              value.forEach(this::repair);
            } else if (!HOLD_DATA.contains(keyword)) {
              repair(value);
            }
          });
    }
  }

  /** A list in {@code items} is an older draft's tuple, which providers refuse too. */
  private static void repairItems(ObjectNode schema) {
    JsonNode type = schema.path("type");
    JsonNode items = schema.path("items");
    boolean array =
        type.asText().equals("array")
            || type.valueStream().anyMatch(each -> each.asText().equals("array"));
    if (items.isArray() && !items.isEmpty()) {
      schema.set("prefixItems", items);
    }
    if ((array || items.isArray()) && !items.isObject()) {
      schema.putObject("items");
    }
  }

  /** A reference into a keyword that was removed from the top gets its target as a definition. */
  private void repairRef(ObjectNode schema) {
    String ref = schema.path("$ref").asText();
    if (NOT_AT_THE_TOP.stream().anyMatch(keyword -> ref.startsWith("#/" + keyword + "/"))) {
      String name = ref.substring(2).replaceAll("\\W", "_");
      schema.put("$ref", "#/$defs/" + name);
      JsonNode target = original.at(ref.substring(1));
      JsonNode moved = target.isMissingNode() ? Json.object() : target.deepCopy();
      if (movedDefinitions.putIfAbsent(name, moved) == null) {
        repair(moved);
      }
    }
  }
}
