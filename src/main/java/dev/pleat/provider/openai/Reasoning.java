package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * The fields beyond the standard that a server sent with a reply and wants back with it.
 *
 * @param ofCalls one object for each tool call, in order
 */
record Reasoning(ObjectNode ofMessage, JsonNode ofCalls) {

  /**
   * What was kept for this model. Another model's fields would be refused, so they are left out.
   */
  static Reasoning of(@Nullable JsonNode opaque, String model) {
    if (opaque != null
        && opaque.path("model").asText().equals(model)
        && opaque.path("message") instanceof ObjectNode message) {
      return new Reasoning(message, opaque.path("calls"));
    }
    return new Reasoning(Json.object(), Json.array());
  }

  ObjectNode ofCall(int position) {
    return ofCalls.path(position) instanceof ObjectNode fields ? fields : Json.object();
  }

  @Nullable JsonNode toOpaque(String model) {
    if (ofMessage.isEmpty() && ofCalls.valueStream().allMatch(JsonNode::isEmpty)) {
      return null;
    }
    ObjectNode opaque = Json.object().put("model", model);
    opaque.set("message", ofMessage);
    opaque.set("calls", ofCalls);
    return opaque;
  }
}
