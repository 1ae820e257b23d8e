package dev.pleat.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import java.util.List;
import java.util.Map;

/**
 * Rewrites a request's settings from one API's terms into another's, by way of Chat Completions.
 */
final class Translation {
  private static final List<String> IN_ALL = List.of("temperature", "top_p");
  private static final List<String> IN_BOTH_OF_OPENAI =
      List.of(
          "parallel_tool_calls",
          "user",
          "safety_identifier",
          "metadata",
          "service_tier",
          "prompt_cache_key",
          "prompt_cache_retention");

  /** What has yet to be rewritten. */
  private final ObjectNode from;

  private final ObjectNode to = Json.object();

  private Translation(ObjectNode fields) {
    this.from = fields.deepCopy();
    IN_ALL.forEach(name -> move("/" + name, "/" + name));
  }

  static ObjectNode toChat(ObjectNode fields, Overrides.Api api) {
    return switch (api) {
      case CHAT -> fields;
      case RESPONSES -> new Translation(fields).responsesToChat();
      case MESSAGES -> new Translation(fields).messagesToChat();
    };
  }

  static ObjectNode fromChat(ObjectNode fields, Overrides.Api api) {
    return switch (api) {
      case CHAT -> fields;
      case RESPONSES -> new Translation(fields).chatToResponses();
      case MESSAGES -> new Translation(fields).chatToMessages();
    };
  }

  private ObjectNode responsesToChat() {
    IN_BOTH_OF_OPENAI.forEach(name -> move("/" + name, "/" + name));
    move("/reasoning/effort", "/reasoning_effort");
    // Whatever reasoning the model shows is passed back, asked for or not.
    take("/reasoning/summary");
    move("/text/verbosity", "/verbosity");
    move("/text/format/type", "/response_format/type");
    move("/text/format", "/response_format/json_schema");
    move("/tool_choice/name", "/tool_choice/function/name");
    moveToolChoice();
    return finished();
  }

  private ObjectNode chatToResponses() {
    IN_BOTH_OF_OPENAI.forEach(name -> move("/" + name, "/" + name));
    dropDefaults();
    move("/reasoning_effort", "/reasoning/effort");
    move("/verbosity", "/text/verbosity");
    move("/response_format/json_schema", "/text/format");
    move("/response_format/type", "/text/format/type");
    move("/tool_choice/function/name", "/tool_choice/name");
    moveToolChoice();
    return finished();
  }

  private ObjectNode messagesToChat() {
    move("/stop_sequences", "/stop");
    move("/metadata/user_id", "/user");
    move("/output_config/effort", "/reasoning_effort");
    takeIf("/thinking/type", "disabled");
    for (String format : List.of("/output_format", "/output_config/format")) {
      if (takeIf(format + "/type", "json_schema")) {
        to.withObject("/response_format")
            .put("type", "json_schema")
            .withObject("/json_schema")
            .put("name", "answer")
            .put("strict", true);
        move(format + "/schema", "/response_format/json_schema/schema");
      }
    }
    if (take("/tool_choice/disable_parallel_tool_use").asBoolean()) {
      to.put("parallel_tool_calls", false);
    }
    if (takeIf("/tool_choice/type", "tool")) {
      to.withObject("/tool_choice").put("type", "function");
      move("/tool_choice/name", "/tool_choice/function/name");
    } else if (takeIf("/tool_choice/type", "any")) {
      to.put("tool_choice", "required");
    } else {
      move("/tool_choice/type", "/tool_choice");
    }
    return finished();
  }

  private ObjectNode chatToMessages() {
    dropDefaults();
    if (from.path("stop").isTextual()) {
      to.putArray("stop_sequences").add(take("/stop"));
    }
    move("/stop", "/stop_sequences");
    move("/user", "/metadata/user_id");
    move("/safety_identifier", "/metadata/user_id");
    move("/reasoning_effort", "/output_config/effort");
    takeIf("/response_format/type", "text");
    if (takeIf("/response_format/type", "json_schema")) {
      to.withObject("/output_config/format")
          .put("type", "json_schema")
          .set("schema", take("/response_format/json_schema").path("schema"));
    }
    if (takeIf("/tool_choice/type", "function")) {
      to.withObject("/tool_choice").put("type", "tool");
      move("/tool_choice/function/name", "/tool_choice/name");
    } else if (from.path("tool_choice").isTextual()) {
      to.withObject("/tool_choice")
          .put("type", take("/tool_choice").asText().replace("required", "any"));
    }
    if (!take("/parallel_tool_calls").asBoolean(true)
        && !to.at("/tool_choice/type").asText().equals("none")) {
      to.withObject("/tool_choice")
          .put("disable_parallel_tool_use", true)
          .putIfAbsent("type", TextNode.valueOf("auto"));
    }
    return finished();
  }

  private void moveToolChoice() {
    if (takeIf("/tool_choice/type", "function")) {
      to.withObject("/tool_choice").put("type", "function");
    } else if (from.path("tool_choice").isTextual()) {
      move("/tool_choice", "/tool_choice");
    }
  }

  /** Some clients send these on every request. At zero they ask for nothing. */
  private void dropDefaults() {
    for (String penalty : List.of("frequency_penalty", "presence_penalty")) {
      if (from.path(penalty).asDouble(1) == 0) {
        from.remove(penalty);
      }
    }
  }

  private void move(String source, String target) {
    JsonNode value = take(source);
    JsonPointer place = JsonPointer.compile(target);
    if (!value.isMissingNode()) {
      to.withObject(place.head()).set(place.last().getMatchingProperty(), value);
    }
  }

  private boolean takeIf(String path, String value) {
    return from.at(path).asText().equals(value) && !take(path).isMissingNode();
  }

  /** Removes a value, and each object that this leaves empty. */
  private JsonNode take(String path) {
    JsonPointer place = JsonPointer.compile(path);
    JsonNode value = from.at(place);
    if (from.at(place.head()) instanceof ObjectNode parent) {
      parent.remove(place.last().getMatchingProperty());
      if (parent.isEmpty() && !place.head().matches()) {
        take(place.head().toString());
      }
    }
    return value.isNull() ? MissingNode.getInstance() : value;
  }

  private ObjectNode finished() {
    if (!from.isEmpty()) {
      String names = from.propertyStream().map(Map.Entry::getKey).collect(joining(", "));
      throw new ModelFailure(
          ModelFailure.Kind.PERMANENT,
          "This cannot be passed on to the model, whose provider speaks another API: "
              + Excerpt.of(names, 300)
              + ". Leave it out.",
          null,
          400);
    }
    return to;
  }
}
