package dev.pleat.eval.recording;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the parts of a Chat Completions request. */
public final class ChatFormat {
  private ChatFormat() {}

  /** A message's text: its content as a string or as a list of parts, or else its refusal. */
  public static String text(JsonNode message) {
    JsonNode content = message.path(message.hasNonNull("content") ? "content" : "refusal");
    if (isParts(content)) {
      return content.valueStream().flatMap(part -> textOf(part).stream()).collect(joining("\n"));
    }
    return asText(content);
  }

  /** The types of the parts that {@link #text} leaves out, such as {@code image_url}. */
  static List<String> otherParts(JsonNode message) {
    JsonNode content = message.path("content");
    return content
        .valueStream()
        .filter(part -> isParts(content) && textOf(part).isEmpty())
        .map(part -> part.path("type").asText())
        .toList();
  }

  /** A reply's calls, from {@code tool_calls} or the older {@code function_call}. */
  public static List<ToolCall> calls(JsonNode message) {
    if (message.hasNonNull("function_call")) {
      return List.of(call("", message.path("function_call")));
    }
    return list(message, "tool_calls")
        .map(call -> call(asText(call.path("id")), call.path("function")))
        .toList();
  }

  /** A request's tools, from {@code tools} or the older {@code functions}. */
  public static List<ToolSpec> tools(JsonNode request) {
    return Stream.concat(list(request, "tools"), list(request, "functions"))
        .map(tool -> tool.has("function") ? tool.path("function") : tool)
        .map(
            function ->
                new ToolSpec(
                    name(function, "A tool"),
                    asText(function.path("description")),
                    function.path("parameters").isObject()
                        ? function.path("parameters")
                        : anyObject()))
        .toList();
  }

  /** The schema of a tool whose own was not logged. */
  static JsonNode anyObject() {
    return Json.object().put("type", "object");
  }

  private static ToolCall call(String id, JsonNode function) {
    return new ToolCall(id, name(function, "A tool call"), asText(function.path("arguments")));
  }

  private static String name(JsonNode function, String what) {
    String name = asText(function.path("name"));
    if (name.isBlank()) {
      throw Refusal.invalid(what + " has no function name.");
    }
    return name;
  }

  private static Stream<JsonNode> list(JsonNode parent, String field) {
    if (parent.hasNonNull(field) && !parent.path(field).isArray()) {
      throw Refusal.invalid(field + " is not a list.");
    }
    return parent.path(field).valueStream();
  }

  /** Some logs keep a tool's JSON result as the content itself, so not every list is parts. */
  private static boolean isParts(JsonNode content) {
    return content.isArray() && content.valueStream().allMatch(ChatFormat::isPart);
  }

  private static boolean isPart(JsonNode part) {
    String type = part.path("type").asText();
    return textOf(part).isPresent()
        || part.has(type)
        || List.of("tool_use", "tool_result", "image", "document").contains(type);
  }

  private static Optional<String> textOf(JsonNode part) {
    return Stream.of(part, part.path("text"), part.path("refusal"))
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .findFirst();
  }

  private static String asText(JsonNode value) {
    if (value.isMissingNode() || value.isNull()) {
      return "";
    }
    return value.isTextual() ? value.asText() : value.toString();
  }
}
