package dev.pleat.testing;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.util.List;

/** A stretch of the frames that a client got. */
public record Frames(List<JsonNode> all) {
  /** A tool call, with its result once it has one. */
  public record ToolUse(
      String handle, String tool, String arguments, String result, boolean failed) {}

  public List<JsonNode> ofType(String type) {
    return all.stream().filter(frame -> frame.path("type").asText().equals(type)).toList();
  }

  /** The values of the {@code CUSTOM} events of one name. */
  public List<JsonNode> custom(String name) {
    return ofType("CUSTOM").stream()
        .filter(frame -> frame.path("name").asText().equals(name))
        .map(frame -> frame.path("value"))
        .toList();
  }

  public JsonNode last() {
    return all.get(all.size() - 1);
  }

  /** How the last run ended: success, interrupt, cancelled, or an error's code. */
  public String outcome() {
    return last().has("outcome")
        ? last().at("/outcome/type").asText()
        : last().path("code").asText();
  }

  public List<JsonNode> interrupts() {
    return last().at("/outcome/interrupts").valueStream().toList();
  }

  /** All the text streamed, with any that was withdrawn. */
  public String text() {
    return ofType("TEXT_MESSAGE_CONTENT").stream()
        .map(frame -> frame.path("delta").asText())
        .collect(joining());
  }

  public List<String> phases() {
    return ofType("STEP_STARTED").stream().map(frame -> frame.path("stepName").asText()).toList();
  }

  /** The cursor of the last frame that has one. */
  public String cursor() {
    return all.stream()
        .map(frame -> frame.at("/metadata/pleat/cursor").asText())
        .filter(text -> !text.isEmpty())
        .reduce((a, b) -> b)
        .orElse("");
  }

  public List<ToolUse> toolUses() {
    return ofType("TOOL_CALL_START").stream()
        .map(
            start -> {
              String handle = start.path("toolCallId").asText();
              JsonNode result = ofCall("TOOL_CALL_RESULT", handle);
              return new ToolUse(
                  handle,
                  start.path("toolCallName").asText(),
                  arguments(handle),
                  result.path("content").asText(),
                  result.at("/metadata/pleat/failed").asBoolean());
            })
        .toList();
  }

  private String arguments(String handle) {
    return ofType("TOOL_CALL_ARGS").stream()
        .filter(frame -> frame.path("toolCallId").asText().equals(handle))
        .map(frame -> frame.path("delta").asText())
        .collect(joining());
  }

  private JsonNode ofCall(String type, String handle) {
    return ofType(type).stream()
        .filter(frame -> frame.path("toolCallId").asText().equals(handle))
        .findFirst()
        .orElseGet(Json::object);
  }
}
