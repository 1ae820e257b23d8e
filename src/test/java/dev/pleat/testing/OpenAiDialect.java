package dev.pleat.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.model.Usage;
import io.vertx.core.MultiMap;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Chat Completions, behind a chat template that wants the user and the assistant to alternate. */
final class OpenAiDialect extends Dialect {
  private static final Pattern BETWEEN_MESSAGES = Pattern.compile("\n\n---\n\n");
  private static final String FAILED = "Error: ";

  @Override
  String path() {
    return "/v1/chat/completions";
  }

  @Override
  boolean authorises(MultiMap headers) {
    return ("Bearer " + ModelServer.KEY).equals(headers.get("Authorization"));
  }

  @Override
  String overflow() {
    return "This model's maximum context length is 8192 tokens.";
  }

  @Override
  void check(MultiMap headers, JsonNode request) {
    only(
        request,
        "model messages tools stream stream_options max_tokens max_completion_tokens"
            + " temperature reasoning_effort");
    require(
        !(request.has("max_tokens") && request.has("max_completion_tokens")),
        "Set only one limit on the reply.");
  }

  @Override
  void checkSchema(String tool, JsonNode schema) {
    super.checkSchema(tool, schema);
    require(schema.has("properties"), "Invalid schema for " + tool + ": missing properties.");
    require(!hasArrayWithoutItems(schema), "Invalid schema for " + tool + ": array missing items.");
  }

  private static boolean hasArrayWithoutItems(JsonNode schema) {
    return (schema.path("type").asText().equals("array") && !schema.has("items"))
        || schema.valueStream().anyMatch(OpenAiDialect::hasArrayWithoutItems);
  }

  @Override
  ToolSpec tool(JsonNode tool) {
    require(tool.path("type").asText().equals("function"), "A tool's type must be function.");
    JsonNode function = tool.path("function");
    only(function, "name description parameters");
    return new ToolSpec(
        function.path("name").asText(),
        function.path("description").asText(),
        function.path("parameters"));
  }

  @Override
  String system(JsonNode request) {
    JsonNode first = request.at("/messages/0");
    return first.path("role").asText().equals("system") ? text(first.path("content")) : "";
  }

  @Override
  List<Message> messages(JsonNode request) {
    List<Message> messages = new ArrayList<>();
    String before = "";
    for (JsonNode message : request.path("messages")) {
      String role = message.path("role").asText();
      require(role.equals("tool") || !role.equals(before), "Conversation roles must alternate.");
      switch (role) {
        case "system" -> require(before.isEmpty(), "The system message must come first.");
        case "user" -> {
          only(message, "role content");
          BETWEEN_MESSAGES
              .splitAsStream(text(message.path("content")))
              .forEach(text -> messages.add(new Message.User(text)));
        }
        case "assistant" -> messages.add(assistant(message));
        case "tool" -> messages.add(result(message));
        default -> throw new IllegalArgumentException("Unknown role: " + role);
      }
      before = role;
    }
    return messages;
  }

  private static Message assistant(JsonNode message) {
    only(message, "role content tool_calls reasoning_content");
    List<ToolCall> calls =
        message.path("tool_calls").valueStream().map(OpenAiDialect::call).toList();
    require(!message.has("tool_calls") || !calls.isEmpty(), "tool_calls: empty array.");
    String text =
        calls.isEmpty() || message.hasNonNull("content") ? text(message.path("content")) : "";
    return new Message.Assistant(text, calls, message.get("reasoning_content"));
  }

  private static ToolCall call(JsonNode call) {
    only(call, "id type function extra_content");
    require(call.path("type").asText().equals("function"), "A call's type must be function.");
    require(call.path("id").asText().length() <= 40, "A call's id is too long.");
    return new ToolCall(
        call.path("id").asText(),
        call.at("/function/name").asText(),
        text(call.at("/function/arguments")));
  }

  private static Message result(JsonNode message) {
    only(message, "role content tool_call_id");
    require(message.path("content").isTextual(), "A result must have content.");
    String text = message.path("content").asText();
    boolean failed = text.startsWith(FAILED);
    return new Message.ToolResult(
        message.path("tool_call_id").asText(),
        "",
        failed ? text.substring(FAILED.length()) : text,
        failed);
  }

  @Override
  Events events(JsonNode request) {
    return new Chunks(request.at("/stream_options/include_usage").asBoolean());
  }

  private static final class Chunks implements Events {
    private final boolean withUsage;
    private int sent;

    Chunks(boolean withUsage) {
      this.withUsage = withUsage;
    }

    @Override
    public String text(String piece) {
      sent += piece.length();
      return delta(Json.object().put("content", piece), null);
    }

    @Override
    public String end(Reply reply) {
      StringBuilder out = new StringBuilder(text(reply.text().substring(sent)));
      if (reply.opaque() != null) {
        for (String piece : halves(reply.opaque().asText())) {
          out.append(delta(Json.object().put("reasoning_content", piece), null));
        }
      }
      for (int index = 0; index < reply.calls().size(); index++) {
        ToolCall call = reply.calls().get(index);
        ObjectNode start = Json.object().put("index", index).put("id", call.id());
        start.put("type", "function").putObject("function").put("name", call.name());
        out.append(callDelta(start));
        for (String piece : halves(call.arguments())) {
          ObjectNode more = Json.object().put("index", index);
          more.putObject("function").put("arguments", piece);
          out.append(callDelta(more));
        }
      }
      String reason = reply.calls().isEmpty() ? "stop" : "tool_calls";
      out.append(delta(Json.object(), reply.truncated() ? "length" : reason));
      if (withUsage && reply.usage() != null) {
        out.append(data(chunk().set("usage", usage(reply.usage()))));
      }
      return out.append("data: [DONE]\n\n").toString();
    }

    @Override
    public String error(JsonNode error) {
      return data(error);
    }

    private static JsonNode usage(Usage usage) {
      ObjectNode json = Json.object().put("prompt_tokens", usage.input());
      json.put("completion_tokens", usage.output())
          .putObject("prompt_tokens_details")
          .put("cached_tokens", usage.cached())
          .put("cache_write_tokens", usage.cacheWritten());
      return json;
    }

    private static String callDelta(ObjectNode call) {
      return delta(Json.object().set("tool_calls", Json.array().add(call)), null);
    }

    private static String delta(ObjectNode delta, String finishReason) {
      ObjectNode chunk = chunk();
      ObjectNode choice = chunk.withArrayProperty("choices").addObject();
      choice.put("index", 0).put("finish_reason", finishReason).set("delta", delta);
      return data(chunk);
    }

    private static ObjectNode chunk() {
      ObjectNode chunk = Json.object().put("id", "chatcmpl-1");
      return chunk.put("object", "chat.completion.chunk").set("choices", Json.array());
    }

    private static String data(JsonNode json) {
      return "data: " + json + "\n\n";
    }
  }
}
