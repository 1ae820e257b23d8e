package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.ReplyReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the events of one response. Unknown kinds of event and item are ignored. */
final class ResponsesReader implements ReplyReader {
  private final Endpoint endpoint;
  private final List<Item> items = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private int calls;
  private boolean reasoned;
  private @Nullable JsonNode response;

  ResponsesReader(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  public void accept(JsonNode event, Consumer<Chunk> out) {
    String delta = event.path("delta").asText();
    switch (event.path("type").asText()) {
      case "response.output_item.added" -> add(itemOf(event, event.path("item")), "", out);
      case "response.output_item.done" -> complete(event, event.path("item"), out);
      case "response.output_text.delta", "response.refusal.delta" ->
          add(itemOf(event, Json.object().put("type", "message")), delta, out);
      case "response.function_call_arguments.delta" ->
          add(itemOf(event, Json.object().put("type", "function_call")), delta, out);
      case "response.reasoning_summary_part.added" ->
          out.accept(new Chunk.Reasoning(reasoned ? "\n\n" : ""));
      case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" -> {
        reasoned = true;
        out.accept(new Chunk.Reasoning(delta));
      }
      case "response.completed", "response.incomplete" -> {
        response = event.path("response");
        // Some gateways send the items only here.
        JsonNode output = items.isEmpty() ? response.path("output") : Json.array();
        for (int i = 0; i < output.size(); i++) {
          complete(Json.object().put("output_index", i), output.path(i), out);
        }
      }
      default -> {}
    }
  }

  /** The item that an event is about, made from {@code first} if it is new. */
  private Item itemOf(JsonNode event, JsonNode first) {
    // llama.cpp has no output_index, and some gateways change an item's id from event to event.
    String key =
        event.has("output_index")
            ? event.path("output_index").asText()
            : event.path("item_id").asText(first.path("id").asText(first.path("call_id").asText()));
    String callId = first.path("call_id").asText();
    for (Item item : items) {
      if (item.key.equals(key) || (!event.has("output_index") && item.hasCallId(callId))) {
        return item;
      }
    }
    Item item =
        new Item(key, first, first.path("type").asText().equals("function_call") ? calls++ : -1);
    items.add(item);
    return item;
  }

  /** The finished item is the one to keep: earlier events may hold part of its encrypted text. */
  private void complete(JsonNode event, JsonNode finished, Consumer<Chunk> out) {
    Item item = itemOf(event, finished);
    item.json = finished;
    StringBuilder whole = new StringBuilder(finished.path("arguments").asText(""));
    finished
        .path("content")
        .forEach(part -> whole.append(part.path("text").asText(part.path("refusal").asText())));
    add(item, whole.substring(Math.min(item.content.length(), whole.length())), out);
  }

  private void add(Item item, String piece, Consumer<Chunk> out) {
    item.content.append(piece);
    if (item.call >= 0) {
      out.accept(new Chunk.Arguments(item.call, item.json.path("name").asText(), piece));
    } else if (item.is("message")) {
      text.append(piece);
      out.accept(new Chunk.Text(piece));
    }
  }

  @Override
  public Optional<Reply> finish() {
    if (response == null) {
      return Optional.empty();
    }
    String reason = response.at("/incomplete_details/reason").asText("");
    return switch (reason) {
      case "", "max_output_tokens" ->
          Optional.of(
              reply(
                  !reason.isEmpty() || response.path("status").asText().equals("incomplete"),
                  response.path("usage")));
      case "content_filter" -> throw ChatReader.filtered();
      default ->
          throw new ModelFailure(
              Kind.TEMPORARY, "The provider gave up on the reply (" + reason + ").");
    };
  }

  private Reply reply(boolean truncated, JsonNode usage) {
    List<ToolCall> toolCalls = new ArrayList<>();
    ArrayNode layout = Json.array();
    for (Item item : items) {
      if (item.call >= 0) {
        boolean cut = truncated && item.call == calls - 1;
        String arguments = item.content.toString();
        toolCalls.add(
            new ToolCall(
                item.json.path("call_id").asText(),
                item.json.path("name").asText(),
                arguments.isBlank() && !cut ? "{}" : arguments));
        layout.add(item.only("id"));
      } else if (item.is("message")) {
        layout.add(item.only("id", "phase").put("length", item.content.length()));
      } else if (item.is("reasoning")
          && (item.json.hasNonNull("encrypted_content") || !item.content.isEmpty())) {
        layout.add(item.only("type", "id", "summary", "content", "encrypted_content"));
      }
    }
    return new Reply(
        text.toString(),
        List.copyOf(toolCalls),
        OutputItems.toOpaque(layout, endpoint),
        truncated,
        TokenCounts.of(usage, "input", "output"));
  }

  private static final class Item {
    final String key;

    /** Its index among the tool calls, or -1 if it is not one. */
    final int call;

    final StringBuilder content = new StringBuilder();
    JsonNode json;

    Item(String key, JsonNode json, int call) {
      this.key = key;
      this.json = json;
      this.call = call;
    }

    boolean is(String type) {
      return json.path("type").asText().equals(type);
    }

    boolean hasCallId(String id) {
      return !id.isEmpty() && json.path("call_id").asText().equals(id);
    }

    ObjectNode only(String... fields) {
      return json.<ObjectNode>deepCopy().retain(fields).removeNulls();
    }
  }
}
