package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * The non-standard fields, such as reasoning, that came with a reply and must be sent back with it.
 *
 * @param callFields one object for each tool call, in order
 */
record SavedReasoning(ObjectNode messageFields, JsonNode callFields) {

  /**
   * Reads a reply's opaque part. It is empty if another model wrote it, as this one would refuse
   * it.
   */
  static SavedReasoning of(@Nullable JsonNode opaque, String model) {
    if (opaque != null
        && isFrom(model, opaque)
        && opaque.path("message") instanceof ObjectNode message) {
      return new SavedReasoning(message, opaque.path("calls"));
    }
    return new SavedReasoning(Json.object(), Json.array());
  }

  ObjectNode fieldsOfCall(int position) {
    return callFields.path(position) instanceof ObjectNode fields ? fields : Json.object();
  }

  @Nullable JsonNode toOpaque(String model) {
    if (messageFields.isEmpty() && callFields.valueStream().allMatch(JsonNode::isEmpty)) {
      return null;
    }
    ObjectNode opaque = Json.object().put("model", model);
    opaque.set("message", messageFields);
    opaque.set("calls", callFields);
    return opaque;
  }

  static boolean isFrom(String model, @Nullable JsonNode opaque) {
    return opaque != null && opaque.path("model").asText().equals(model);
  }
}
