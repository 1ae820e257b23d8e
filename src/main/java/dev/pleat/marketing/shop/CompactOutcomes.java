package dev.pleat.marketing.shop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.tool.Outcome;

/** Tool results as the model should pay for them. */
public final class CompactOutcomes {
  private CompactOutcomes() {}

  /** JSON without the fields that are null. */
  public static Outcome of(ObjectNode json) {
    prune(json);
    return Outcome.json(json);
  }

  private static void prune(JsonNode json) {
    if (json instanceof ObjectNode object) {
      object.properties().removeIf(field -> field.getValue().isNull());
    }
    json.forEach(CompactOutcomes::prune);
  }
}
