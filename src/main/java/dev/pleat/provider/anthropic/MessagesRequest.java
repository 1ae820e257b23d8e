package dev.pleat.provider.anthropic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolSpec;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Wire;
import java.util.List;

/**
 * A prompt as the body of a request.
 *
 * @param prefix covers all of the body but its cache breakpoints, which move with every call
 */
record MessagesRequest(ObjectNode body, Prefix prefix) {

  static MessagesRequest of(Endpoint endpoint, Prompt prompt) {
    ObjectNode body = Json.object().put("model", endpoint.model());
    if (!prompt.tools().isEmpty()) {
      prompt.tools().stream().map(MessagesRequest::tool).forEach(body.putArray("tools")::add);
    }
    Blocks.text(prompt.system()).ifPresent(block -> body.putArray("system").add(block));

    Prefix prefix = Prefix.EMPTY.then(Json.write(body));
    ArrayNode messages = body.putArray("messages");
    for (Message message : prompt.messages()) {
      String role = message instanceof Message.Assistant ? "assistant" : "user";
      for (ObjectNode block : content(message, prefix)) {
        contentOfLast(messages, role).add(block);
        prefix = prefix.then(role + Json.write(block));
      }
    }

    markBreakpoints(body);
    body.put("max_tokens", prompt.maxReplyTokens()).put("stream", true).setAll(endpoint.options());
    return new MessagesRequest(body, prefix);
  }

  private static ObjectNode tool(ToolSpec tool) {
    return Json.object()
        .put("name", tool.name())
        .put("description", tool.description())
        .set("input_schema", Wire.schema(tool));
  }

  private static List<ObjectNode> content(Message message, Prefix prefix) {
    if (message instanceof Message.Assistant reply) {
      return Thinking.content(reply, prefix);
    }
    if (message instanceof Message.ToolResult result) {
      return List.of(Blocks.result(result));
    }
    return Blocks.text(message.text()).stream().toList();
  }

  /** All the results of a batch belong in one message, so neighbours of one role are joined. */
  private static ArrayNode contentOfLast(ArrayNode messages, String role) {
    if (!last(messages).path("role").asText().equals(role)) {
      messages.addObject().put("role", role);
    }
    return last(messages).withArrayProperty("content");
  }

  /**
   * Spends the four breakpoints that a request may have. The tools outlive a change of the system
   * prompt, and both outlive a compaction. The end is for the next call to read. The end of the
   * call before is marked again, since the cache is searched only 20 blocks back from a mark.
   */
  private static void markBreakpoints(ObjectNode body) {
    JsonNode messages = body.path("messages");
    List<JsonNode> lists =
        List.of(
            body.path("tools"),
            body.path("system"),
            messages.path(messages.size() - 3).path("content"),
            last(messages).path("content"));
    for (JsonNode list : lists) {
      if (last(list) instanceof ObjectNode block) {
        block.putObject("cache_control").put("type", "ephemeral");
      }
    }
  }

  private static JsonNode last(JsonNode list) {
    return list.path(list.size() - 1);
  }
}
