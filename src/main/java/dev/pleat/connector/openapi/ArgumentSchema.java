package dev.pleat.connector.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the JSON Schema of one operation's arguments. It holds all that it refers to, and has
 * OpenAPI 3.0's own keywords rewritten as those of JSON Schema 2020-12.
 */
final class ArgumentSchema {
  /** Some providers refuse any other name for an argument. */
  private static final Pattern NAME = Pattern.compile("[\\w.-]{1,64}");

  private static final int MAX_DEFINITIONS = 500;
  private static final int MAX_MERGE_DEPTH = 10;
  private static final Set<String> HOLD_SCHEMAS =
      Set.of(
          "items",
          "additionalProperties",
          "not",
          "if",
          "then",
          "else",
          "contains",
          "propertyNames",
          "unevaluatedProperties",
          "unevaluatedItems",
          "allOf",
          "anyOf",
          "oneOf",
          "prefixItems");
  private static final Set<String> HOLD_NAMED_SCHEMAS =
      Set.of("properties", "patternProperties", "dependentSchemas");

  /** What checks a value or explains it to the model. Examples and extensions only cost tokens. */
  private static final Set<String> COPIED =
      Set.of(
          "type",
          "description",
          "enum",
          "const",
          "default",
          "format",
          "required",
          "dependentRequired",
          "deprecated",
          "minimum",
          "maximum",
          "exclusiveMinimum",
          "exclusiveMaximum",
          "multipleOf",
          "minLength",
          "maxLength",
          "minItems",
          "maxItems",
          "uniqueItems",
          "minProperties",
          "maxProperties");

  private final OpenApiSpec spec;
  private final ObjectNode properties = Json.object();
  private final Set<String> required = new LinkedHashSet<>();
  private final Map<String, String> definitionNames = new HashMap<>();
  private final Deque<String> referencesToCopy = new ArrayDeque<>();
  private boolean takesOtherFields;

  ArgumentSchema(OpenApiSpec spec) {
    this.spec = spec;
  }

  /** A schema with the description of the parameter or body that owns it. */
  static JsonNode described(JsonNode schema, JsonNode owner) {
    ObjectNode copy = schema.isObject() ? schema.deepCopy() : Json.object();
    return owner.path("description").isTextual()
        ? copy.set("description", owner.get("description"))
        : copy;
  }

  /** Adds an argument, and returns its name: the wanted one, or the nearest that is free. */
  String add(String wanted, JsonNode schema, boolean isRequired) {
    String name = unused(wanted, properties::has);
    properties.set(name, convert(spec.resolve(schema)));
    if (isRequired) {
      required.add(name);
    }
    return name;
  }

  /** Adds each field of an object as an argument, or returns false and adds nothing. */
  boolean addFields(JsonNode schema, boolean isRequired) {
    ObjectNode merged = Json.object();
    if (!merge(schema, merged, 0) || merged.path("properties").isEmpty()) {
      return false;
    }
    if (merged
        .path("properties")
        .propertyStream()
        .map(Map.Entry::getKey)
        .anyMatch(name -> properties.has(name) || !NAME.matcher(name).matches())) {
      return false;
    }
    JsonNode object = convert(merged);
    object.path("properties").forEachEntry(properties::set);
    if (isRequired) {
      object.path("required").forEach(name -> required.add(name.asText()));
    }
    takesOtherFields = merged.has("additionalProperties");
    return true;
  }

  ObjectNode schema() {
    ObjectNode schema = Json.object().put("type", "object").set("properties", properties);
    required.forEach(name -> schema.withArrayProperty("required").add(name));
    if (!takesOtherFields) {
      schema.put("additionalProperties", false);
    }
    while (!referencesToCopy.isEmpty()) {
      String reference = referencesToCopy.remove();
      schema
          .withObjectProperty("$defs")
          .set(definitionNames.get(reference), convert(spec.target(reference)));
    }
    return schema;
  }

  /** Gathers the fields of an object and of its {@code allOf}. False if it is no plain object. */
  private boolean merge(JsonNode given, ObjectNode into, int depth) {
    JsonNode schema = spec.resolve(given);
    boolean plain = !schema.has("oneOf") && !schema.has("anyOf") && depth < MAX_MERGE_DEPTH;
    if (!plain || !schema.path("type").asText("object").matches("object|")) {
      return false;
    }
    for (JsonNode part : schema.path("allOf")) {
      if (!merge(part, into, depth + 1)) {
        return false;
      }
    }
    ObjectNode fields = into.withObjectProperty("properties");
    schema
        .path("properties")
        .forEachEntry((name, field) -> fields.set(name, both(fields.get(name), field)));
    schema.path("required").forEach(into.withArrayProperty("required")::add);
    if (schema.has("patternProperties")
        || (schema.has("additionalProperties")
            && schema.get("additionalProperties").asBoolean(true))) {
      into.put("additionalProperties", true);
    }
    return true;
  }

  private JsonNode both(@Nullable JsonNode first, JsonNode second) {
    return first == null
        ? spec.resolve(second)
        : Json.object().set("allOf", Json.array().add(first).add(second));
  }

  private JsonNode convert(JsonNode given) {
    if (given.isArray()) {
      return Json.array().addAll(given.valueStream().map(this::convert).toList());
    }
    if (!given.isObject()) {
      return given;
    }
    ObjectNode schema = Json.object();
    // The alternatives of a oneOf often overlap, and the server tells them apart by other rules.
    given.forEachEntry(
        (key, value) ->
            convertKeyword(
                key.equals("oneOf") && !given.has("anyOf") ? "anyOf" : key, value, schema));
    given.path("properties").forEachEntry((name, field) -> dropIfReadOnly(name, field, schema));
    moveBound("minimum", "exclusiveMinimum", schema);
    moveBound("maximum", "exclusiveMaximum", schema);
    return given.path("nullable").asBoolean() ? orNull(schema) : schema;
  }

  private void convertKeyword(String key, JsonNode value, ObjectNode schema) {
    if (key.equals("$ref")) {
      schema.put(key, "#/$defs/" + definitionName(value.asText()));
    } else if (HOLD_SCHEMAS.contains(key)) {
      schema.set(key, convert(value));
    } else if (HOLD_NAMED_SCHEMAS.contains(key)) {
      ObjectNode named = schema.putObject(key);
      value.forEachEntry(
          (name, inner) -> named.set(name, isReadOnly(inner) ? inner : convert(inner)));
    } else if (key.equals("required")) {
      value.valueStream().distinct().forEach(name -> schema.withArrayProperty(key).add(name));
    } else if (COPIED.contains(key) || (key.equals("pattern") && compiles(value.asText()))) {
      schema.set(key, value.deepCopy());
    }
  }

  private boolean isReadOnly(JsonNode field) {
    return spec.resolve(field).path("readOnly").asBoolean();
  }

  /** A read-only field is in responses, never in requests. */
  private void dropIfReadOnly(String name, JsonNode field, ObjectNode schema) {
    if (isReadOnly(field)) {
      schema.withObjectProperty("properties").remove(name);
      if (schema.get("required") instanceof ArrayNode names) {
        names.removeIf(each -> each.asText().equals(name));
      }
    }
  }

  /** OpenAPI 3.0 makes a bound exclusive with a flag beside it. */
  private static void moveBound(String inclusive, String exclusive, ObjectNode schema) {
    if (schema.path(exclusive).isBoolean()
        && schema.remove(exclusive).asBoolean()
        && schema.has(inclusive)) {
      schema.set(exclusive, schema.remove(inclusive));
    }
  }

  private static JsonNode orNull(ObjectNode schema) {
    if (!schema.path("type").isTextual()
        || Stream.of("allOf", "anyOf", "$ref").anyMatch(schema::has)) {
      return Json.object()
          .set("anyOf", Json.array().add(schema).add(Json.object().put("type", "null")));
    }
    if (schema.get("enum") instanceof ArrayNode values
        && values.valueStream().noneMatch(JsonNode::isNull)) {
      values.addNull();
    }
    return schema.set("type", Json.array().add(schema.get("type")).add("null"));
  }

  private String definitionName(String reference) {
    String name = definitionNames.get(reference);
    if (name == null) {
      if (definitionNames.size() == MAX_DEFINITIONS) {
        throw new UnusableOperation(
            "Its arguments refer to more than " + MAX_DEFINITIONS + " schemas.");
      }
      name =
          unused(
              reference.substring(reference.lastIndexOf('/') + 1), definitionNames::containsValue);
      definitionNames.put(reference, name);
      referencesToCopy.add(reference);
    }
    return name;
  }

  private static String unused(String wanted, Predicate<String> taken) {
    String base = Excerpt.prefix(wanted.replaceAll("[^\\w.-]+", "_"), 60);
    String name = base;
    for (int n = 2; name.isEmpty() || taken.test(name); n++) {
      name = base + "_" + n;
    }
    return name;
  }

  /** A pattern in another dialect is left for the server to check. */
  private static boolean compiles(String pattern) {
    try {
      var unused = Pattern.compile(pattern);
      return true;
    } catch (PatternSyntaxException e) {
      return false;
    }
  }
}
