package dev.pleat.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Event;
import dev.pleat.thread.Memory;
import dev.pleat.thread.Result;
import java.util.List;

/**
 * The AG-UI 1.0 events that Pleat sends. No field is ever null, which the stock client can find
 * fatal.
 */
final class AgUi {
  private AgUi() {}

  static ObjectNode event(String type) {
    return Json.object().put("type", type);
  }

  static ObjectNode textStart(String messageId) {
    return event("TEXT_MESSAGE_START").put("messageId", messageId).put("role", "assistant");
  }

  static ObjectNode text(String messageId, String delta) {
    return event("TEXT_MESSAGE_CONTENT").put("messageId", messageId).put("delta", delta);
  }

  static ObjectNode textEnd(String messageId) {
    return event("TEXT_MESSAGE_END").put("messageId", messageId);
  }

  static String reasoningId(String messageId) {
    return messageId + "-reasoning";
  }

  /** The two frames that open a reply's reasoning, and then the two that close it. */
  static List<ObjectNode> reasoningBrackets(String messageId) {
    String id = reasoningId(messageId);
    return List.of(
        event("REASONING_START").put("messageId", id),
        event("REASONING_MESSAGE_START").put("messageId", id).put("role", "reasoning"),
        event("REASONING_MESSAGE_END").put("messageId", id),
        event("REASONING_END").put("messageId", id));
  }

  static ObjectNode reasoning(String messageId, String delta) {
    return event("REASONING_MESSAGE_CONTENT")
        .put("messageId", reasoningId(messageId))
        .put("delta", delta);
  }

  static ObjectNode callStart(String handle, String tool, String messageId) {
    return event("TOOL_CALL_START")
        .put("toolCallId", handle)
        .put("toolCallName", tool)
        .put("parentMessageId", messageId);
  }

  static ObjectNode callArguments(String handle, String delta) {
    return event("TOOL_CALL_ARGS").put("toolCallId", handle).put("delta", delta);
  }

  static ObjectNode callEnd(String handle) {
    return event("TOOL_CALL_END").put("toolCallId", handle);
  }

  /** Puts an activity in a message's place. AG-UI has no event that removes one message. */
  static ObjectNode withdrawn(String messageId) {
    return event("ACTIVITY_SNAPSHOT")
        .put("messageId", messageId)
        .put("activityType", "pleat.withdrawn")
        .put("replace", true)
        .set("content", Json.object().put("reasoningId", reasoningId(messageId)));
  }

  static ObjectNode messagesSnapshot(JsonNode messages) {
    return event("MESSAGES_SNAPSHOT").set("messages", messages);
  }

  static ObjectNode step(String type, String phase) {
    return event(type).put("stepName", phase);
  }

  static ObjectNode custom(String name, JsonNode value) {
    return event("CUSTOM").put("name", name).set("value", value);
  }

  static ObjectNode userMessage(Event.TurnStarted started) {
    ObjectNode message = Json.object().put("id", started.messageId()).put("role", "user");
    return withFiles(message.put("content", started.text()), started.files());
  }

  /** Names the files of a message or a result. A client fetches their bytes by handle. */
  static ObjectNode withFiles(ObjectNode message, List<Media> files) {
    if (!files.isEmpty()) {
      message.withObject("/metadata/pleat").set("files", Json.tree(files));
    }
    return message;
  }

  static String resultId(Result result) {
    return "result-" + result.handle();
  }

  /**
   * Memory as shared state. Gates and pointers are objects, so that a delta can add to them by key.
   */
  static ObjectNode stateSnapshot(Memory memory) {
    ObjectNode state = Json.MAPPER.valueToTree(memory);
    ObjectNode gates = state.putObject("gates");
    memory.gates().forEach(gate -> gates.put(gate, true));
    ObjectNode pointers = state.putObject("pointers");
    memory.pointers().forEach(pointer -> pointers.put(pointer.id(), pointer.name()));
    return event("STATE_SNAPSHOT").set("snapshot", state);
  }

  /** A JSON Patch operation that sets one key. */
  static ObjectNode add(String parent, String key, Object value) {
    String path = parent + "/" + key.replace("~", "~0").replace("/", "~1");
    return Json.object().put("op", "add").put("path", path).set("value", Json.tree(value));
  }

  static ObjectNode stateDelta(List<ObjectNode> operations) {
    return event("STATE_DELTA").set("delta", Json.array().addAll(operations));
  }

  static ObjectNode interrupt(Event.Question question, List<Constraint> constraints) {
    ObjectNode interrupt =
        Json.object()
            .put("id", question.handle())
            .put("reason", "tool_call")
            .put("message", question.message())
            .put("toolCallId", question.handle());
    ObjectNode schema = interrupt.putObject("responseSchema").put("type", "object");
    schema.withObject("/properties/approved").put("type", "boolean");
    schema.withObject("/properties/comment").put("type", "string");
    schema.withObject("/properties/editedArgs").put("type", "object");
    schema.putArray("required").add("approved");
    ObjectNode extra = interrupt.withObject("/metadata/pleat").put("tool", question.tool());
    extra.set("arguments", question.arguments());
    extra.set("approvers", Json.tree(question.approvers()));
    extra.set("details", question.details());
    extra.set("constraints", Json.tree(constraints));
    return interrupt;
  }

  /** A frame outside AG-UI's vocabulary, as its lower-case type shows. */
  static ObjectNode error(String code, String message) {
    return event("error").put("code", code).put("message", message);
  }
}
