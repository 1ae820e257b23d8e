package dev.pleat.eval.strategy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.eval.recording.ChatFormat;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.model.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes and reads the Chat Completions bodies that pass through a proxy. */
final class ChatWire {
  private ChatWire() {}

  static JsonNode request(String model, Prompt prompt) {
    ObjectNode request = Json.object().put("model", model);
    ArrayNode messages = request.putArray("messages");
    if (!prompt.system().isEmpty()) {
      messages.addObject().put("role", "system").put("content", prompt.system());
    }
    prompt.messages().forEach(message -> messages.add(write(message)));
    for (ToolSpec tool : prompt.tools()) {
      request
          .withArray("tools")
          .addObject()
          .put("type", "function")
          .set("function", Json.tree(tool));
    }
    return request;
  }

  /** The prompt that a proxy made of the one that it was sent. */
  static Prompt prompt(JsonNode request, Prompt.Purpose purpose, int replyTokens) {
    List<String> system = new ArrayList<>();
    List<Message> messages = new ArrayList<>();
    Map<String, String> toolsById = new HashMap<>();
    for (JsonNode message : request.path("messages")) {
      String role = message.path("role").asText();
      String text = ChatFormat.text(message);
      if (role.equals("assistant")) {
        List<ToolCall> calls = ChatFormat.calls(message);
        calls.forEach(call -> toolsById.put(call.id(), call.name()));
        messages.add(new Message.Assistant(text, calls, null));
      } else if (role.equals("tool")) {
        String id = message.path("tool_call_id").asText();
        messages.add(new Message.ToolResult(id, toolsById.getOrDefault(id, ""), text, false));
      } else if (messages.isEmpty() && !role.equals("user")) {
        system.add(text);
      } else {
        messages.add(new Message.User(text));
      }
    }
    return new Prompt(
        purpose, String.join("\n\n", system), ChatFormat.tools(request), messages, replyTokens);
  }

  /** It carries the cached tokens, since a proxy may plan its edits by them. */
  static JsonNode response(String model, Reply reply) {
    ObjectNode response =
        Json.object().put("id", "eval").put("object", "chat.completion").put("model", model);
    response
        .putArray("choices")
        .addObject()
        .put("index", 0)
        .put("finish_reason", reply.calls().isEmpty() ? "stop" : "tool_calls")
        .set("message", write(new Message.Assistant(reply.text(), reply.calls(), null)));
    Usage usage = reply.usage();
    if (usage != null) {
      response
          .putObject("usage")
          .put("prompt_tokens", usage.input())
          .put("completion_tokens", usage.output())
          .put("total_tokens", usage.input() + usage.output())
          .putObject("prompt_tokens_details")
          .put("cached_tokens", usage.cached());
    }
    return response;
  }

  /** A response as a stream of one chunk. */
  static String streamed(JsonNode response) {
    ObjectNode chunk = response.<ObjectNode>deepCopy().put("object", "chat.completion.chunk");
    ObjectNode choice = (ObjectNode) chunk.at("/choices/0");
    JsonNode calls = choice.at("/message/tool_calls");
    for (int i = 0; i < calls.size(); i++) {
      ((ObjectNode) calls.get(i)).put("index", i);
    }
    choice.set("delta", choice.remove("message"));
    return "data: " + chunk + "\n\ndata: [DONE]\n\n";
  }

  private static ObjectNode write(Message message) {
    ObjectNode json = Json.object().put("role", "user").put("content", message.text());
    if (message instanceof Message.ToolResult result) {
      json.put("role", "tool").put("tool_call_id", result.callId());
    } else if (message instanceof Message.Assistant reply) {
      json.put("role", "assistant");
      if (reply.text().isEmpty()) {
        json.putNull("content");
      }
      for (ToolCall call : reply.calls()) {
        json.withArray("tool_calls")
            .addObject()
            .put("id", call.id())
            .put("type", "function")
            .putObject("function")
            .put("name", call.name())
            .put("arguments", call.arguments());
      }
    }
    return json;
  }
}
