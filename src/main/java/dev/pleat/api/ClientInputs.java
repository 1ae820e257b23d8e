package dev.pleat.api;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.ClientSetup;
import dev.pleat.thread.FromClient;
import dev.pleat.thread.Input;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads what an AG-UI client says of itself: its tools, their results, its context and its state.
 */
final class ClientInputs {
  private static final String HEADING = "# From the user's application";

  /**
   * A client sends back the state that it was given, and these keys of it are the agent's memory.
   */
  private static final List<String> MEMORY_KEYS =
      AgUi.stateSnapshot(ThreadState.EMPTY.memory().memory())
          .path("snapshot")
          .propertyStream()
          .map(Map.Entry::getKey)
          .toList();

  private ClientInputs() {}

  /** From a run's input, or a frame with the same three fields. */
  static ClientSetup setup(JsonNode input) {
    List<String> lines = new ArrayList<>();
    for (JsonNode item : list(input, "context")) {
      JsonNode value = item.path("value");
      if (value.isMissingNode()) {
        throw Refusal.invalid("Each item of context needs a description and a value.");
      }
      lines.add(
          "- "
              + item.path("description").asText()
              + ": "
              + (value.isTextual() ? value.asText() : value).toString().replaceAll("\\R", "\n  "));
    }
    JsonNode state = ownState(input);
    if (state.isContainerNode() ? !state.isEmpty() : !state.asText("").isEmpty()) {
      lines.add("Its state: " + state);
    }
    return ClientSetup.of(
        lines.isEmpty() ? "" : HEADING + "\n" + String.join("\n", lines),
        list(input, "tools").stream().map(ClientInputs::tool).toList());
  }

  /** The client's state, without what the server put there. */
  static JsonNode ownState(JsonNode input) {
    JsonNode state = input.path("state");
    return state instanceof ObjectNode fields ? fields.deepCopy().without(MEMORY_KEYS) : state;
  }

  /** A socket's frame of results. Without any of the three fields, the turn's setup stands. */
  static Input.Results results(JsonNode frame) {
    boolean changes = Stream.of("tools", "context", "state").anyMatch(frame::hasNonNull);
    return new Input.Results(
        Inbound.newId(),
        new FromClient(
            changes ? setup(frame) : null,
            list(frame, "results").stream().map(ClientInputs::result).toList()));
  }

  /** Of a run's messages, the results that the thread waits for. */
  static List<Message.ToolResult> awaited(JsonNode messages, ThreadState state) {
    Set<String> open =
        Stream.ofNullable(state.turn())
            .flatMap(turn -> turn.batch().atClient().stream())
            .map(LoggedToolCall::handle)
            .collect(toSet());
    return messages
        .valueStream()
        .filter(
            message ->
                message.path("role").asText().equals("tool")
                    && open.contains(message.path("toolCallId").asText()))
        .map(ClientInputs::result)
        .toList();
  }

  private static Message.ToolResult result(JsonNode message) {
    JsonNode content = message.path("content");
    String error = message.path("error").asText("");
    if (!message.path("toolCallId").isTextual()
        || !(content.isTextual() || content.isArray() || !error.isEmpty())) {
      throw Refusal.invalid("A tool's result needs a toolCallId, and content or an error as text.");
    }
    ContentParts parts =
        content.isArray()
            ? ContentParts.of(content)
            : new ContentParts(content.asText(""), List.of());
    String text = error.isEmpty() ? parts.text() : (error + "\n" + parts.text()).strip();
    return new Message.ToolResult(
        message.path("toolCallId").asText(), "", text, !error.isEmpty(), parts.files());
  }

  private static ToolSpec tool(JsonNode tool) {
    JsonNode schema =
        tool.hasNonNull("parameters")
            ? tool.path("parameters")
            : Json.object().put("type", "object");
    if (!schema.isObject()) {
      throw Refusal.invalid("A tool's parameters are a JSON Schema, as an object.");
    }
    return new ToolSpec(tool.path("name").asText(), tool.path("description").asText(""), schema);
  }

  private static List<JsonNode> list(JsonNode input, String field) {
    if (input.hasNonNull(field) && !input.path(field).isArray()) {
      throw Refusal.invalid(field + " must be a list.");
    }
    return input.path(field).valueStream().toList();
  }
}
