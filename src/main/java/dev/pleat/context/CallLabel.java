package dev.pleat.context;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.text.Excerpt;
import java.util.List;
import java.util.stream.Stream;

/** Names a tool call in a few words, for a stub or a reference. */
final class CallLabel {
  private static final int LONGEST = 100;

  private CallLabel() {}

  /** The tool and its short arguments, such as {@code read_file(src/main.ts)}. */
  static String of(ToolCall call) {
    List<String> values = values(call).toList();
    String brief =
        values.stream()
            .filter(value -> value.length() <= LONGEST && !value.contains("\n"))
            .collect(joining(", "));
    return call.name()
        + "("
        + Excerpt.of(brief.isEmpty() && !values.isEmpty() ? values.get(0) : brief, LONGEST)
        + ")";
  }

  /** The texts and numbers in a call's arguments, at any depth. */
  static Stream<String> values(ToolCall call) {
    return Json.parse(call.arguments()).stream().flatMap(CallLabel::values);
  }

  private static Stream<String> values(JsonNode node) {
    if (node.isContainerNode()) {
      return node.valueStream().flatMap(CallLabel::values);
    }
    return (node.isTextual() || node.isNumber()) && !node.asText().isBlank()
        ? Stream.of(node.asText())
        : Stream.empty();
  }
}
