package dev.pleat.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaId;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecVersion;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import io.vertx.core.MultiMap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A provider's side of one API, with the rules that all of them have. */
abstract class Dialect {
  private static final JsonSchema SCHEMA_OF_SCHEMAS =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
          .getSchema(SchemaLocation.of(SchemaId.V202012));

  private final Set<JsonNode> soundSchemas = new HashSet<>();

  abstract String path();

  abstract boolean authorises(MultiMap headers);

  /** How this provider says that a prompt is too large. */
  abstract String overflow();

  abstract Events events(JsonNode request);

  abstract List<Message> messages(JsonNode request);

  abstract String system(JsonNode request);

  abstract ToolSpec tool(JsonNode tool);

  /** Refuses what only this API refuses of a request's headers and top-level fields. */
  abstract void check(MultiMap headers, JsonNode request);

  /**
   * The prompt in a request, or an {@link IllegalArgumentException} that says why it is refused.
   */
  final Prompt prompt(MultiMap headers, JsonNode request) {
    require("application/json".equals(headers.get("Content-Type")), "The body must be JSON.");
    check(headers, request);
    String model = request.path("model").asText();
    require(
        List.of(ModelServer.MODEL, ModelServer.OTHER_MODEL, ModelServer.SUMMARY_MODEL)
            .contains(model),
        "No such model: " + model);
    require(request.path("stream").asBoolean(), "This server only streams.");
    int limit =
        Stream.of("max_tokens", "max_completion_tokens", "max_output_tokens")
            .mapToInt(field -> request.path(field).asInt())
            .sum();
    require(limit > 0, "The limit on the reply must be at least 1.");
    List<Message> messages = messages(request);
    return new Prompt(
        model.equals(ModelServer.SUMMARY_MODEL) ? Prompt.Purpose.SUMMARY : Prompt.Purpose.WORK,
        system(request),
        tools(request),
        paired(messages),
        limit);
  }

  private List<ToolSpec> tools(JsonNode request) {
    require(!request.has("tools") || !request.path("tools").isEmpty(), "tools: empty array.");
    List<ToolSpec> tools = request.path("tools").valueStream().map(this::tool).toList();
    Set<String> names = new HashSet<>();
    for (ToolSpec tool : tools) {
      require(names.add(name(tool.name())), "Tool names must be unique: " + tool.name());
      if (!soundSchemas.contains(tool.parameters())) {
        checkSchema(tool.name(), tool.parameters());
        soundSchemas.add(tool.parameters());
      }
    }
    return tools;
  }

  void checkSchema(String tool, JsonNode schema) {
    String invalid = "Invalid schema for " + tool + ": ";
    require(schema.path("type").asText().equals("object"), invalid + "its type must be object.");
    require(
        Stream.of("anyOf", "oneOf", "allOf").noneMatch(schema::has),
        invalid + "anyOf, oneOf and allOf are not supported at the top level.");
    Set<?> faults = SCHEMA_OF_SCHEMAS.validate(schema);
    require(faults.isEmpty(), invalid + faults);
  }

  /** Checks that each call is followed by its result, and gives each result its tool's name. */
  private static List<Message> paired(List<Message> messages) {
    require(
        !messages.isEmpty() && messages.get(0) instanceof Message.User,
        "The first message must be the user's.");
    require(
        !(messages.get(messages.size() - 1) instanceof Message.Assistant),
        "The last message must not be the assistant's.");
    Set<String> ids = new HashSet<>();
    Map<String, String> open = new LinkedHashMap<>();
    List<Message> paired = new ArrayList<>();
    for (Message message : messages) {
      if (message instanceof Message.ToolResult result) {
        String tool = open.remove(result.callId());
        require(tool != null, "A result without its call: " + result.callId());
        paired.add(
            new Message.ToolResult(
                result.callId(), tool, result.text(), result.failed(), result.media()));
        continue;
      }
      require(open.isEmpty(), "Calls without their results: " + open.keySet());
      if (message instanceof Message.Assistant reply) {
        for (ToolCall call : reply.calls()) {
          require(!call.id().isEmpty() && ids.add(call.id()), "Call ids must be unique: " + call);
          require(
              Json.parse(call.arguments()).filter(JsonNode::isObject).isPresent(),
              "Arguments must be a JSON object: " + call);
          open.put(call.id(), name(call.name()));
        }
      }
      paired.add(message);
    }
    require(open.isEmpty(), "Calls without their results: " + open.keySet());
    return List.copyOf(paired);
  }

  static String name(String name) {
    require(name.matches("[a-zA-Z0-9_-]{1,64}"), "'" + name + "' does not match the pattern.");
    return name;
  }

  static String text(JsonNode text) {
    require(text.isTextual() && !text.asText().isBlank(), "Text must not be empty.");
    return text.asText();
  }

  /** The file in a data URL, whose bytes must be of the kind and the type that it claims. */
  static Media file(Media.Kind kind, String url) {
    require(url.matches("data:[a-z/]+;base64,[A-Za-z0-9+/=]+"), "Invalid base64 data URL.");
    Media file = Media.ofBase64("", "", url);
    require(
        file.kind() == kind && file.dataUrl().equals(url),
        "The data does not match its media type.");
    return file;
  }

  /** The text of content that is either a text, or a text part and then files. */
  static JsonNode textPart(JsonNode content, String type) {
    if (!content.isArray()) {
      return content;
    }
    require(content.at("/0/type").asText().equals(type), "Expected a part of type " + type);
    return content.at("/0/text");
  }

  static List<Media> files(JsonNode content, Function<JsonNode, Media> read) {
    return content.valueStream().skip(1).map(read).toList();
  }

  /** Refuses an object with any field but these, which are separated by spaces. */
  static void only(JsonNode object, String fields) {
    List<String> known = List.of(fields.split(" "));
    object
        .fieldNames()
        .forEachRemaining(name -> require(known.contains(name), "Unknown field: " + name));
  }

  static void require(boolean holds, String refusal) {
    if (!holds) {
      throw new IllegalArgumentException(refusal);
    }
  }

  static JsonNode error(String type, String message) {
    ObjectNode body = Json.object().put("type", "error");
    body.putObject("error").put("type", type).put("message", message);
    return body;
  }
}
