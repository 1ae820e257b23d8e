package dev.pleat.eval.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.context.Digest;
import dev.pleat.json.Json;
import java.util.Random;

/**
 * Synthetic rows that make a recorded result as large as a real one.
 *
 * @param like a row, in whose texts each {@code #} becomes a digit
 */
record Filler(int rows, JsonNode like) {
  static final int MOST_ROWS = 100_000;

  /** The recorded rows, in the middle of the synthetic ones. Always the same. */
  ArrayNode around(JsonNode recorded) {
    Random random = new Random(Digest.of(recorded.toString()));
    ArrayNode all = Json.array();
    for (int i = 0; i < rows; i++) {
      if (i == rows / 2) {
        recorded.forEach(all::add);
      }
      ObjectNode row = all.addObject();
      like.properties().forEach(field -> row.set(field.getKey(), filled(field.getValue(), random)));
    }
    return all;
  }

  private static JsonNode filled(JsonNode value, Random random) {
    if (!value.isTextual()) {
      return value;
    }
    StringBuilder text = new StringBuilder();
    value
        .asText()
        .chars()
        .forEach(each -> text.append((char) (each == '#' ? '0' + random.nextInt(10) : each)));
    return TextNode.valueOf(text.toString());
  }
}
