package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Names;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Saves the items of a Responses API reply, and sends them back in their original order.
 *
 * <p>The saved "layout" has each reasoning item in full, and of each message and call only what a
 * {@link Message.Assistant} lacks: its id, and a message's phase and length. The API pairs a
 * reasoning item with the item after it by their ids, so all ids are sent or none.
 */
final class OutputItems {
  private OutputItems() {}

  /** The reply's opaque part, or null if its text and calls say everything. */
  static @Nullable JsonNode toOpaque(ArrayNode layout, Endpoint endpoint) {
    if (layout.valueStream().noneMatch(OutputItems::isReasoning)) {
      layout.forEach(item -> ((ObjectNode) item).remove("id"));
      if (layout.valueStream().noneMatch(item -> item.has("phase"))) {
        return null;
      }
    }
    return Json.object().put("source", source(endpoint)).set("items", layout);
  }

  /** Whether the reply has saved items that this endpoint wrote. Another could not decrypt them. */
  static boolean areSaved(Message.Assistant reply, Endpoint endpoint) {
    JsonNode opaque = reply.opaque();
    return opaque != null && opaque.path("source").asText().equals(source(endpoint));
  }

  /** An earlier reply as input items. Its text or calls may have been shortened since. */
  static List<ObjectNode> of(Message.Assistant reply, Endpoint endpoint) {
    List<ObjectNode> items = new ArrayList<>();
    Iterator<ToolCall> calls = reply.calls().iterator();
    String text = reply.text();
    JsonNode opaque = areSaved(reply, endpoint) ? reply.opaque() : null;
    for (JsonNode saved : opaque == null ? Json.array() : opaque.path("items")) {
      ObjectNode item = saved.deepCopy();
      if (isReasoning(item)) {
        items.add(item);
      } else if (item.has("length")) {
        int length = Math.min(item.remove("length").asInt(), text.length());
        if (length > 0) {
          items.add(message(item, text.substring(0, length)));
        }
        text = text.substring(length);
      } else if (calls.hasNext()) {
        items.add(call(item, calls.next()));
      }
    }
    while (!items.isEmpty() && isReasoning(items.get(items.size() - 1))) {
      items.remove(items.size() - 1);
    }
    if (!text.isBlank()) {
      items.add(message(Json.object(), text));
    }
    calls.forEachRemaining(call -> items.add(call(Json.object(), call)));
    return items;
  }

  private static ObjectNode message(ObjectNode item, String text) {
    item.put("type", "message").put("role", "assistant");
    if (!item.has("id")) {
      return item.put("content", text);
    }
    ObjectNode part = item.put("status", "completed").putArray("content").addObject();
    part.put("type", "output_text").put("text", text).putArray("annotations");
    return item;
  }

  private static ObjectNode call(ObjectNode item, ToolCall call) {
    return item.put("type", "function_call")
        .put("call_id", call.id())
        .put("name", Names.safe(call.name()))
        .put("arguments", call.arguments());
  }

  private static boolean isReasoning(JsonNode item) {
    return item.path("type").asText().equals("reasoning");
  }

  private static String source(Endpoint endpoint) {
    return Names.shortId(endpoint.model() + " " + endpoint.url());
  }
}
