package dev.pleat.provider.anthropic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolSpec;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.ToolSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A prompt as the body of a request.
 *
 * @param prefix the hash of the whole body except its cache breakpoints, which move with every call
 * @param withoutThinking the replies that are sent with none
 */
record MessagesRequest(
    ObjectNode body, PrefixHash prefix, List<Message.Assistant> withoutThinking) {

  static MessagesRequest of(Endpoint endpoint, Prompt prompt) {
    ObjectNode body = Json.object().put("model", endpoint.model());
    if (!prompt.tools().isEmpty()) {
      prompt.tools().stream().map(MessagesRequest::tool).forEach(body.putArray("tools")::add);
    }
    Blocks.text(prompt.system()).ifPresent(block -> body.putArray("system").add(block));

    PrefixHash prefix = PrefixHash.EMPTY.then(Json.write(body));
    ArrayNode messages = body.putArray("messages");
    List<Message.Assistant> withoutThinking = new ArrayList<>();
    for (Message message : prompt.messages()) {
      String role = message instanceof Message.Assistant ? "assistant" : "user";
      Optional<String> seal =
          message instanceof Message.Assistant reply
              ? Thinking.validSeal(reply, prefix)
              : Optional.empty();
      if (message instanceof Message.Assistant reply && seal.isEmpty()) {
        withoutThinking.add(reply);
      }
      for (ObjectNode block : content(message, prefix)) {
        contentOfLast(messages, role).add(block);
        if (!block.path("type").asText().endsWith("thinking")) {
          prefix = prefix.then(role + Json.write(withoutData(block)));
        }
      }
      prefix = seal.map(prefix::afterThinking).orElse(prefix);
    }

    markBreakpoints(body);
    body.put("max_tokens", prompt.maxReplyTokens()).put("stream", true).setAll(endpoint.options());
    return new MessagesRequest(body, prefix, withoutThinking);
  }

  /** The text beside a file names its handle, and the bytes under a handle never change. */
  private static ObjectNode withoutData(ObjectNode block) {
    if (block.path("type").asText().equals("tool_use")) {
      return block;
    }
    ObjectNode copy = block.deepCopy();
    copy.findParents("media_type").forEach(source -> ((ObjectNode) source).remove("data"));
    return copy;
  }

  private static ObjectNode tool(ToolSpec tool) {
    return Json.object()
        .put("name", tool.name())
        .put("description", tool.description())
        .set("input_schema", ToolSchema.of(tool));
  }

  private static List<ObjectNode> content(Message message, PrefixHash prefix) {
    if (message instanceof Message.Assistant reply) {
      return Thinking.content(reply, prefix);
    }
    if (message instanceof Message.ToolResult result) {
      return List.of(Blocks.result(result));
    }
    return Blocks.content(message.text(), message.media());
  }

  /** All the results of a batch belong in one message, so neighbours of one role are joined. */
  private static ArrayNode contentOfLast(ArrayNode messages, String role) {
    if (!last(messages).path("role").asText().equals(role)) {
      messages.addObject().put("role", role);
    }
    return last(messages).withArrayProperty("content");
  }

  /**
   * Sets the four cache breakpoints that a request may have: after the tools, which survive a
   * change of the system prompt; after the system prompt, which survives a compaction; at the end
   * of the previous request, because the cache is searched only 20 blocks back from a breakpoint;
   * and at the end, for the next request to read.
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
