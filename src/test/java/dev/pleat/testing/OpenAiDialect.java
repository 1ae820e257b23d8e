package dev.pleat.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.model.Usage;
import io.vertx.core.MultiMap;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chat Completions, behind a chat template that wants the user and the assistant to alternate. */
class OpenAiDialect extends Dialect {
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
            + " temperature reasoning_effort service_tier seed stop user tool_choice parallel_tool_calls response_format");
    require(
        !(request.has("max_tokens") && request.has("max_completion_tokens")),
        "Set only one limit on the reply.");
    require(request.path("tools").size() <= 128, "Invalid 'tools': array too long.");
  }

  @Override
  void checkSchema(String tool, JsonNode schema) {
    super.checkSchema(tool, schema);
    require(
        Stream.of("enum", "const", "not").noneMatch(schema::has),
        "Invalid schema for " + tool + ": enum, const and not are not supported at the top level.");
    require(schema.has("properties"), "Invalid schema for " + tool + ": missing properties.");
    require(!hasArrayWithoutItems(schema), "Invalid schema for " + tool + ": array missing items.");
  }

  private static boolean hasArrayWithoutItems(JsonNode schema) {
    return (!schema.path("type").isObject()
            && schema.path("type").toString().contains("\"array\"")
            && !schema.has("items"))
        || schema.valueStream().anyMatch(OpenAiDialect::hasArrayWithoutItems);
  }

  @Override
  ToolSpec tool(JsonNode tool) {
    require(tool.path("type").asText().equals("function"), "A tool's type must be function.");
    JsonNode function = tool.path("function");
    only(function, "name description parameters strict");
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
              .splitAsStream(text(textPart(message.path("content"), "text")))
              .forEach(text -> messages.add(new Message.User(text)));
          String last = messages.remove(messages.size() - 1).text();
          messages.add(
              new Message.User(last, files(message.path("content"), OpenAiDialect::chatFile)));
        }
        case "assistant" -> messages.add(assistant(message));
        case "tool" -> {
          only(message, "role content tool_call_id");
          messages.add(result(message.path("tool_call_id"), message.path("content"), List.of()));
        }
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
    require(
        call.path("id").asText().length() <= 40,
        "Invalid 'messages[1].tool_calls[0].id': string too long.");
    return new ToolCall(
        call.path("id").asText(),
        call.at("/function/name").asText(),
        text(call.at("/function/arguments")));
  }

  private static Media chatFile(JsonNode part) {
    if (part.path("type").asText().equals("file")) {
      only(part, "type file");
      return pdf(part.path("file"));
    }
    require(part.path("type").asText().equals("image_url"), "Unexpected part of a message.");
    only(part, "type image_url");
    return file(Media.Kind.IMAGE, part.at("/image_url/url").asText());
  }

  static Media pdf(JsonNode part) {
    require(
        part.path("filename").asText().endsWith(".pdf"), "Missing required parameter: filename.");
    return file(Media.Kind.PDF, part.path("file_data").asText());
  }

  static Message result(JsonNode callId, JsonNode content, List<Media> files) {
    require(content.isTextual(), "A result's content must be text.");
    String text = content.asText();
    boolean failed = text.startsWith(FAILED);
    return new Message.ToolResult(
        callId.asText(), "", failed ? text.substring(FAILED.length()) : text, failed, files);
  }

  @Override
  Events events(JsonNode request) {
    return new Chunks(request.at("/stream_options/include_usage").asBoolean());
  }

  static JsonNode usage(Usage usage, String in, String out) {
    ObjectNode json = Json.object().put("total_tokens", usage.input() + usage.output());
    json.put(in + "_tokens", usage.input())
        .putObject(in + "_tokens_details")
        .put("cached_tokens", usage.cached())
        .put("cache_write_tokens", usage.cacheWritten());
    json.put(out + "_tokens", usage.output())
        .putObject(out + "_tokens_details")
        .put("reasoning_tokens", usage.reasoning());
    return json;
  }

  private static final class Chunks extends Events {
    private final boolean withUsage;

    Chunks(boolean withUsage) {
      this.withUsage = withUsage;
    }

    @Override
    void text(String piece) {
      out.append(delta(Json.object().put("content", piece), null));
    }

    @Override
    void reasoning(String piece) {
      out.append(delta(Json.object().put("reasoning_content", piece), null));
    }

    @Override
    void startCall(int index, String id, String tool) {
      ObjectNode start = Json.object().put("index", index).put("id", id);
      start.put("type", "function").putObject("function").put("name", tool);
      out.append(callDelta(start));
    }

    @Override
    void arguments(Chunk.Arguments piece) {
      ObjectNode more = Json.object().put("index", piece.call());
      more.putObject("function").put("arguments", piece.text());
      out.append(callDelta(more));
    }

    @Override
    void finish(Reply reply) {
      String reason = reply.calls().isEmpty() ? "stop" : "tool_calls";
      out.append(delta(Json.object(), reply.truncated() ? "length" : reason));
      if (withUsage && reply.usage() != null) {
        out.append(data(chunk().set("usage", usage(reply.usage(), "prompt", "completion"))));
      }
      out.append("data: [DONE]\n\n");
    }

    @Override
    void error(JsonNode error) {
      out.append(data(error));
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
