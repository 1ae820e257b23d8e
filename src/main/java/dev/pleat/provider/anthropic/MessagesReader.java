package dev.pleat.provider.anthropic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import dev.pleat.provider.ReplyReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the events of one message. Unknown kinds of event and block are ignored. */
final class MessagesReader implements ReplyReader {
  private final PrefixHash prefix;
  private final Map<Integer, Block> blocks = new TreeMap<>();
  private final Map<String, Integer> counts = new HashMap<>();
  private int calls;
  private String stopReason = "";
  private boolean stopped;

  /** The prefix is that of the request being answered. */
  MessagesReader(PrefixHash prefix) {
    this.prefix = prefix;
  }

  @Override
  public void accept(JsonNode event, Consumer<Chunk> out) {
    int index = event.path("index").asInt();
    switch (event.path("type").asText()) {
      case "message_start" -> count(event.at("/message/usage"));
      case "content_block_start" -> {
        Block block = new Block(event.path("content_block"), calls);
        calls += block.type.equals("tool_use") ? 1 : 0;
        blocks.put(index, block);
        out.accept(block.add(block.start));
      }
      case "content_block_delta" -> {
        Block block = blocks.get(index);
        if (block != null) {
          out.accept(block.add(event.path("delta")));
        }
      }
      case "message_delta" -> {
        stopReason = event.at("/delta/stop_reason").asText(stopReason);
        count(event.path("usage"));
      }
      case "message_stop" -> stopped = true;
      default -> {}
    }
  }

  /** Counts are running totals, and an event omits those that did not change. */
  private void count(JsonNode usage) {
    if (usage.has("output_tokens_details")) {
      count(usage.path("output_tokens_details"));
    }
    for (Map.Entry<String, JsonNode> field : usage.properties()) {
      if (field.getValue().isNumber()) {
        counts.put(field.getKey(), field.getValue().asInt());
      }
    }
  }

  @Override
  public Optional<Reply> finish() {
    return switch (stopped ? stopReason : "") {
      case "" -> Optional.empty();
      case "max_tokens" -> Optional.of(reply(true));
      case "model_context_window_exceeded" ->
          throw new ModelFailure(Kind.OVERFLOW, "The reply ran out of the model's context window.");
      case "refusal" -> throw new ModelFailure(Kind.PERMANENT, "The model declined to go on.");
      case "pause_turn", "schema_enforcement_failed" ->
          throw new ModelFailure(
              Kind.TEMPORARY, "The model stopped without an answer (" + stopReason + ").");
      default -> Optional.of(reply(false));
    };
  }

  private Reply reply(boolean truncated) {
    StringBuilder joined = new StringBuilder();
    List<ToolCall> toolCalls = new ArrayList<>();
    ArrayNode layout = Json.array();
    int left = blocks.size();
    for (Block block : blocks.values()) {
      boolean cut = --left == 0 && truncated;
      switch (block.type) {
        case "text" -> {
          joined.append(block.content);
          layout.add(Thinking.textSlot(block.content.length()));
        }
        case "tool_use" -> {
          toolCalls.add(block.toCall(cut));
          layout.add(Thinking.callSlot());
        }
        case "thinking" -> layout.add(block.toThinking());
        case "redacted_thinking" -> layout.add(block.start);
        default -> {}
      }
    }
    String text = joined.toString();
    // Thinking that was cut may lack its signature.
    JsonNode opaque = truncated ? null : Thinking.toOpaque(prefix, layout, text, toolCalls);
    return new Reply(text, List.copyOf(toolCalls), opaque, truncated, usage());
  }

  /** The API's {@code input_tokens} leaves out what was read from the cache or written to it. */
  private @Nullable Usage usage() {
    Integer fresh = counts.get("input_tokens");
    if (fresh == null) {
      return null;
    }
    int read = counts.getOrDefault("cache_read_input_tokens", 0);
    int written = counts.getOrDefault("cache_creation_input_tokens", 0);
    return new Usage(
        fresh + read + written,
        read,
        written,
        counts.getOrDefault("output_tokens", 0),
        counts.getOrDefault("thinking_tokens", 0));
  }

  private static final class Block {
    final JsonNode start;
    final String type;
    final StringBuilder content = new StringBuilder();
    private String signature = "";
    private final int callsBefore;

    Block(JsonNode start, int callsBefore) {
      this.callsBefore = callsBefore;
      this.start = start;
      this.type = start.path("type").asText();
    }

    /** Takes the block's start or a delta, and returns what it adds for the user to see. */
    Chunk add(JsonNode piece) {
      signature = piece.path("signature").asText(signature);
      String added = piece.path(type.equals("tool_use") ? "partial_json" : type).asText("");
      content.append(added);
      return switch (type) {
        case "tool_use" -> new Chunk.Arguments(callsBefore, start.path("name").asText(), added);
        case "thinking" -> new Chunk.Reasoning(added);
        default -> new Chunk.Text(type.equals("text") ? added : "");
      };
    }

    ToolCall toCall(boolean cut) {
      String initial = start.path("input").isObject() ? start.path("input").toString() : "{}";
      String arguments = content.isEmpty() && !cut ? initial : content.toString();
      return new ToolCall(start.path("id").asText(), start.path("name").asText(), arguments);
    }

    ObjectNode toThinking() {
      return Json.object()
          .put("type", type)
          .put("thinking", content.toString())
          .put("signature", signature);
    }
  }
}
