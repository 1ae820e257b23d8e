package dev.pleat.connector.agentfile;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.Suggestion;
import dev.pleat.json.Json;
import dev.pleat.text.Bundled;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Validates an agent file against the published schema, and words each error for its author. */
final class FileSchema {
  static final String PATH = "schemas/agent.schema.json";

  private static final String NAME_RULE = "/$defs/name/description";
  private static final JsonNode SOURCE = Json.read(Bundled.text(PATH), JsonNode.class);
  private static final Map<String, String> KINDS =
      Map.of(
          "string", "text",
          "object", "a map of keys to values",
          "array", "a list, such as [a, b]",
          "boolean", "true or false",
          "integer", "a whole number",
          "number", "a number");

  private FileSchema() {}

  /** Throws one mistake that lists all that is wrong, from the top of the file down. */
  static void check(FileEntry root) {
    JsonSchema schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
            .getSchema(SOURCE, SchemaValidatorsConfig.builder().locale(Locale.ENGLISH).build());
    String problems =
        schema.validate(root.value()).stream()
            .sorted(Comparator.comparing(message -> root.placeOf(message).line()))
            .map(message -> explain(message, root.placeOf(message)).getMessage())
            .distinct()
            .collect(joining("\n"));
    if (!problems.isEmpty()) {
      throw new AgentFileError(problems);
    }
  }

  private static AgentFileError explain(ValidationMessage message, FileEntry place) {
    JsonNode rule = message.getSchemaNode();
    JsonNode owner = SOURCE.at(message.getSchemaLocation().getFragment().getParent().toString());
    return place.mistake(
        switch (message.getType()) {
          case "additionalProperties" ->
              "Unknown key. " + Suggestion.among(place.key(), keysOf(owner.path("properties")));
          case "required" -> "The key \"" + message.getProperty() + "\" is missing. Add it.";
          case "type" -> wrongKind(place.value(), wordsFor(rule, each -> KINDS.get(each.asText())));
          case "enum" -> "This must be " + wordsFor(rule, JsonNode::asText) + ".";
          case "pattern" -> "This does not fit. " + owner.path("description").asText();
          case "propertyNames" -> "This name does not fit. " + SOURCE.at(NAME_RULE).asText();
          case "minimum" -> "This must be at least " + rule + ".";
          case "maximum" -> "This must be at most " + rule + ".";
          case "minLength", "minItems" -> "This is empty. Fill it in.";
          default -> "This " + message.getError() + ".";
        });
  }

  private static String wrongKind(JsonNode given, String wanted) {
    if (given.isNull()) {
      return "This has no value. Give it " + wanted + ", or remove it.";
    }
    boolean unquoted = wanted.startsWith("text") && !given.isArray();
    return "This must be " + wanted + (unquoted ? ". Put it in quotes." : ".");
  }

  private static List<String> keysOf(JsonNode map) {
    return map.propertyStream().map(Map.Entry::getKey).toList();
  }

  private static String wordsFor(JsonNode choices, Function<JsonNode, String> word) {
    Stream<JsonNode> all = choices.isArray() ? choices.valueStream() : Stream.of(choices);
    return all.map(word).collect(joining(" or "));
  }
}
