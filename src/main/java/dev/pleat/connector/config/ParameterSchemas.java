package dev.pleat.connector.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonNodePath;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaException;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.PathType;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dev.pleat.json.Json;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks the JSON Schema of a tool's arguments. Nothing that a schema names is ever fetched. */
public final class ParameterSchemas {
  private static final String DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema";
  private static final Set<String> DRAFTS =
      Set.of(
          DRAFT_2020,
          "https://json-schema.org/draft/2019-09/schema",
          "http://json-schema.org/draft-07/schema",
          "http://json-schema.org/draft-06/schema",
          "http://json-schema.org/draft-04/schema");
  private static final Set<String> REFERENCES = Set.of("$ref", "$dynamicRef", "$recursiveRef");

  private static final SchemaValidatorsConfig IN_ENGLISH =
      SchemaValidatorsConfig.builder()
          .locale(Locale.ENGLISH)
          .formatAssertionsEnabled(false)
          .build();

  /** The library would compile a definition once for every path of references that leads to it. */
  private static final SchemaValidatorsConfig WITHOUT_FOLLOWING_REFERENCES =
      SchemaValidatorsConfig.builder().preloadJsonSchemaRefMaxNestingDepth(0).build();

  private final JsonSchemaFactory factory =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012);
  private final Map<String, JsonSchema> drafts = new HashMap<>();

  /** The schema in the form that every provider takes: an object with {@code properties}. */
  public ObjectNode read(FileEntry entry) {
    ObjectNode schema = entry.value().deepCopy();
    if (!schema.path("type").asText("object").equals("object")) {
      throw entry.get("type").mistake("A tool's arguments are an object. Write \"type: object\".");
    }
    checkReferences(entry, schema);
    String draft = draftOf(entry.text("$schema").orElse(DRAFT_2020));
    Optional<ValidationMessage> fault = faultIn(schema, draft);
    if (fault.isPresent()) {
      throw entry
          .placeOf(fault.get())
          .mistake("This is not valid JSON Schema: " + explain(fault.get()));
    }
    try {
      compile(schema.deepCopy().without("$id"));
    } catch (JsonSchemaException e) {
      throw entry.mistake("This is not valid JSON Schema: " + e.getMessage() + ". Correct it.");
    }
    // Some providers refuse these two, and they cost tokens on every call.
    schema.remove("$id");
    if (faultIn(schema, DRAFT_2020).isEmpty()) {
      schema.remove("$schema");
    }
    schema.put("type", "object").withObjectProperty("properties");
    return schema;
  }

  /** For a tool that takes no arguments. */
  public static ObjectNode none() {
    return Json.object().put("type", "object").set("properties", Json.object());
  }

  /** Finds what only compiling shows, such as a bad pattern, in the schema and each definition. */
  private void compile(JsonNode schema) {
    JsonSchema compiled = factory.getSchema(schema, WITHOUT_FOLLOWING_REFERENCES);
    compiled.initializeValidators();
    for (String key : List.of("$defs", "definitions")) {
      JsonNodePath definitions = new JsonNodePath(PathType.JSON_POINTER).append(key);
      schema
          .path(key)
          .forEachEntry(
              (name, definition) ->
                  compiled.getSubSchema(definitions.append(name)).initializeValidators());
    }
  }

  private static String explain(ValidationMessage fault) {
    return switch (String.valueOf(fault.getInstanceLocation().getName(-1))) {
      case "type" -> "choose string, number, integer, boolean, array, object or \"null\".";
      case "required" -> "list the required names beside \"properties\", as in required: [id].";
      default -> fault.getError() + ". Correct it.";
    };
  }

  private Optional<ValidationMessage> faultIn(JsonNode schema, String draft) {
    return drafts
        .computeIfAbsent(draft, id -> factory.getSchema(SchemaLocation.of(id), IN_ENGLISH))
        .validate(schema)
        .stream()
        .max(Comparator.comparingInt(fault -> fault.getInstanceLocation().getNameCount()));
  }

  private static void checkReferences(FileEntry entry, JsonNode root) {
    for (FileEntry child : entry.children()) {
      if (!child.value().isTextual()) {
        checkReferences(child, root);
      } else if (child.key().equals("$schema") && !DRAFTS.contains(draftOf(child.text()))) {
        throw child.mistake("This is not a draft of JSON Schema that Pleat knows. Remove the key.");
      } else if (child.key().equals("$id") && !entry.value().equals(root)) {
        throw child.mistake("An inner $id is not supported. Remove it, and refer to #/$defs/NAME.");
      } else if (REFERENCES.contains(child.key()) && !resolves(child.text(), root)) {
        throw child.mistake(
            "This points to nothing in this schema, and Pleat fetches no other. Copy the part under $defs and write \"#/$defs/NAME\".");
      }
    }
  }

  private static boolean resolves(String reference, JsonNode root) {
    return reference.startsWith("#/")
        ? target(reference, root).isPresent()
        : reference.startsWith("#");
  }

  /** What a reference of the form {@code #/a/b} points to. */
  public static Optional<JsonNode> target(String reference, JsonNode root) {
    try {
      String pointer = URLDecoder.decode(reference.substring(1).replace("+", "%2B"), UTF_8);
      return root.at(pointer).asOptional();
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static String draftOf(String id) {
    return id.replaceFirst("#$", "");
  }
}
