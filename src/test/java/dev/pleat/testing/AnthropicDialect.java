package dev.pleat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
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
import java.util.UUID;
import java.util.stream.Stream;

/** The Messages API of a model that binds each thinking block to all that came before it. */
final class AnthropicDialect extends Dialect {
  @Override
  String path() {
    return "/v1/messages";
  }

  @Override
  boolean authorises(MultiMap headers) {
    return ("Bearer " + ModelServer.KEY).equals(headers.get("Authorization"));
  }

  @Override
  String overflow() {
    return "prompt is too long: 210000 tokens > 200000 maximum.";
  }

  @Override
  void check(MultiMap headers, JsonNode request) {
    require("2026-10-21".equals(headers.get("anthropic-version")), "anthropic-version: not valid.");
    only(
        request,
        "model system tools messages max_tokens stream thinking output_config service_tier temperature tool_choice");
    require(
        request.findValues("cache_control").size() <= 4,
        "A maximum of 4 blocks with cache_control may be provided.");
  }

  @Override
  ToolSpec tool(JsonNode tool) {
    only(tool, "name description input_schema cache_control");
    return new ToolSpec(
        tool.path("name").asText(), tool.path("description").asText(), tool.path("input_schema"));
  }

  @Override
  String system(JsonNode request) {
    return request
        .path("system")
        .valueStream()
        .map(block -> text(block.path("text")))
        .collect(joining());
  }

  @Override
  List<Message> messages(JsonNode request) {
    List<Message> messages = new ArrayList<>();
    for (int i = 0; i < request.path("messages").size(); i++) {
      JsonNode message = request.path("messages").path(i);
      only(message, "role content");
      require(!message.path("content").isEmpty(), "All messages must have non-empty content.");
      switch (message.path("role").asText()) {
        case "user" -> message.path("content").forEach(block -> addFromUser(block, messages));
        case "assistant" -> messages.add(assistant(request, i));
        default -> throw new IllegalArgumentException("Unexpected role: " + message.path("role"));
      }
    }
    return messages;
  }

  /** A file joins the text before it. */
  private static void addFromUser(JsonNode block, List<Message> messages) {
    if (!block.has("source")) {
      messages.add(fromUser(block));
      return;
    }
    Message before = messages.remove(messages.size() - 1);
    require(before instanceof Message.User, "This server expects a text before a file.");
    messages.add(
        new Message.User(
            before.text(),
            Stream.concat(before.media().stream(), Stream.of(source(block))).toList()));
  }

  private static Media source(JsonNode block) {
    only(block, "type source cache_control");
    String type = block.path("type").asText();
    require(List.of("image", "document").contains(type), "Unexpected block: " + type);
    JsonNode source = block.path("source");
    only(source, "type media_type data");
    require(source.path("type").asText().equals("base64"), "A source's type must be base64.");
    return file(
        type.equals("image") ? Media.Kind.IMAGE : Media.Kind.PDF,
        "data:" + source.path("media_type").asText() + ";base64," + source.path("data").asText());
  }

  private static Message fromUser(JsonNode block) {
    if (block.path("type").asText().equals("text")) {
      only(block, "type text cache_control");
      return new Message.User(text(block.path("text")));
    }
    require(block.path("type").asText().equals("tool_result"), "Unexpected block: " + block);
    only(block, "type tool_use_id content is_error cache_control");
    boolean failed = block.path("is_error").asBoolean();
    JsonNode content = block.path("content");
    List<Media> files = files(content, AnthropicDialect::source);
    require(!failed || files.isEmpty(), "All content must be type `text` if `is_error` is true.");
    String text = failed || block.has("content") ? text(textPart(content, "text")) : "";
    return new Message.ToolResult(block.path("tool_use_id").asText(), "", text, failed, files);
  }

  private static Message assistant(JsonNode request, int position) {
    StringBuilder text = new StringBuilder();
    List<ToolCall> calls = new ArrayList<>();
    JsonNode thinking = null;
    for (JsonNode block : request.path("messages").path(position).path("content")) {
      switch (block.path("type").asText()) {
        case "text" -> text.append(text(block.path("text")));
        case "tool_use" ->
            calls.add(
                new ToolCall(
                    name(block.path("id").asText()),
                    block.path("name").asText(),
                    block.path("input").toString()));
        case "thinking" -> {
          only(block, "type thinking signature");
          thinking = block.path("thinking");
          String before = lastThinking(request, position);
          String signed = sign(request, position, thinking.asText());
          String signature = block.path("signature").asText();
          require(
              before.isEmpty() ? signature.startsWith(signed) : signature.equals(signed + before),
              "Invalid `signature` in `thinking` block. It is bound to a different conversation.");
        }
        default -> throw new IllegalArgumentException("Unexpected block: " + block);
      }
    }
    return new Message.Assistant(text.toString(), calls, thinking);
  }

  /** Identifies the last thinking block in the first messages. Each signature ends with this. */
  private static String lastThinking(JsonNode request, int messages) {
    return request
        .path("messages")
        .valueStream()
        .limit(messages)
        .flatMap(message -> message.findValuesAsText("signature").stream())
        .reduce("", (earlier, later) -> later.substring(0, 36));
  }

  /** Covers the system prompt, the tools and the first messages, but no breakpoint or thinking. */
  private static String sign(JsonNode request, int messages, String thinking) {
    ArrayNode bound =
        Json.array().add(thinking).add(request.get("system")).add(request.get("tools"));
    for (JsonNode message : request.path("messages").valueStream().limit(messages).toList()) {
      bound.add(message.path("role"));
      message
          .path("content")
          .valueStream()
          .filter(block -> !block.has("signature"))
          .forEach(bound::add);
    }
    ArrayNode unmarked = bound.deepCopy();
    unmarked
        .findParents("cache_control")
        .forEach(block -> ((ObjectNode) block).remove("cache_control"));
    return UUID.nameUUIDFromBytes(unmarked.toString().getBytes(UTF_8)).toString();
  }

  @Override
  Events events(JsonNode request) {
    return new MessageEvents(request);
  }

  private static final class MessageEvents extends Events {
    private final JsonNode request;
    private final StringBuilder thinking = new StringBuilder();
    private int index = -1;
    private String openType = "";

    MessageEvents(JsonNode request) {
      this.request = request;
      ObjectNode message = Json.object().put("id", "msg_1").put("role", "assistant");
      event("message_start", Json.object().set("message", message));
    }

    @Override
    void text(String piece) {
      if (!openType.equals("text")) {
        open(Json.object().put("type", "text").put("text", ""));
      }
      delta("text_delta", "text", piece);
    }

    @Override
    void reasoning(String piece) {
      if (!openType.equals("thinking")) {
        open(Json.object().put("type", "thinking").put("thinking", "").put("signature", ""));
      }
      thinking.append(piece);
      delta("thinking_delta", "thinking", piece);
    }

    @Override
    void startCall(int call, String id, String tool) {
      ObjectNode block = Json.object().put("type", "tool_use").put("id", id);
      open(block.put("name", tool).set("input", Json.object()));
    }

    @Override
    void arguments(Chunk.Arguments piece) {
      delta("input_json_delta", "partial_json", piece.text());
    }

    @Override
    void finish(Reply reply) {
      closeBlock();
      String reason = reply.calls().isEmpty() ? "end_turn" : "tool_use";
      ObjectNode last = Json.object();
      last.putObject("delta").put("stop_reason", reply.truncated() ? "max_tokens" : reason);
      Usage usage = reply.usage();
      if (usage != null) {
        last.putObject("usage")
            .put("input_tokens", usage.input() - usage.cached() - usage.cacheWritten())
            .put("cache_read_input_tokens", usage.cached())
            .put("cache_creation_input_tokens", usage.cacheWritten())
            .put("output_tokens", usage.output())
            .putObject("output_tokens_details")
            .put("thinking_tokens", usage.reasoning());
      }
      event("message_delta", last);
      event("message_stop", Json.object());
    }

    @Override
    void error(JsonNode error) {
      event("error", (ObjectNode) error);
    }

    private void open(ObjectNode block) {
      closeBlock();
      openType = block.path("type").asText();
      event("content_block_start", Json.object().put("index", ++index).set("content_block", block));
    }

    private void closeBlock() {
      if (openType.equals("thinking")) {
        String signed = sign(request, Integer.MAX_VALUE, thinking.toString());
        delta("signature_delta", "signature", signed + lastThinking(request, Integer.MAX_VALUE));
      }
      if (index >= 0) {
        event("content_block_stop", Json.object().put("index", index));
      }
    }

    private void delta(String type, String field, String piece) {
      ObjectNode delta = Json.object().put("type", type).put(field, piece);
      event("content_block_delta", Json.object().put("index", index).set("delta", delta));
    }
  }
}
