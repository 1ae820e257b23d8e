package dev.pleat.connector.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.tool.Outcome;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the result of an MCP tool into the one text that the engine stores and shows. */
final class McpResult {
  private McpResult() {}

  /**
   * Structured content is the result, so that it can be queried. Text that says something else goes
   * with it, in the field {@code _text}.
   */
  static Outcome outcome(JsonNode result) {
    if (!result.path("resultType").asText("complete").equals("complete")) {
      return Outcome.failure(
          asksOnlyForItsState(result)
              ? "The server did not finish the call, so the outcome is unknown."
              : "The call is not complete: the server asked for further input, which Pleat cannot give.");
    }
    List<String> blocks = result.path("content").valueStream().map(McpResult::text).toList();
    String text = String.join("\n", blocks);
    if (result.path("isError").asBoolean()) {
      return Outcome.failure(text.isBlank() ? "The tool failed and gave no reason." : text);
    }
    JsonNode structured = result.path("structuredContent");
    boolean absent =
        structured.isNull()
            || (structured.isEmpty() && !structured.isValueNode() && !structured.isArray());
    if (absent || text.equals(unwrapped(structured).textValue())) {
      return Outcome.text(text.isBlank() ? "Done. The tool returned nothing." : text);
    }
    String other = textNotIn(structured, blocks);
    if (other.isBlank()) {
      return Outcome.json(structured);
    }
    ObjectNode both = Json.object().put("_text", other);
    boolean merges = structured.isObject() && !structured.has("_text");
    return Outcome.json(
        merges ? both.setAll((ObjectNode) structured) : both.set("result", structured));
  }

  static boolean asksOnlyForItsState(JsonNode result) {
    return result.path("resultType").asText().equals("input_required")
        && result.path("inputRequests").isEmpty()
        && result.has("requestState");
  }

  /** Servers put a value that is no object in an object with one field. */
  private static JsonNode unwrapped(JsonNode structured) {
    return structured.isObject() && structured.size() == 1
        ? structured.elements().next()
        : structured;
  }

  /**
   * Leaves out each block that repeats the structured content, its one value, or an item of that.
   */
  private static String textNotIn(JsonNode structured, List<String> blocks) {
    Set<JsonNode> known = new HashSet<>(List.of(structured, unwrapped(structured)));
    if (unwrapped(structured).isArray()) {
      unwrapped(structured).forEach(known::add);
    }
    return blocks.stream()
        .filter(block -> !known.contains(TextNode.valueOf(block)))
        .filter(block -> Json.parse(block).filter(known::contains).isEmpty())
        .collect(joining("\n"));
  }

  private static String text(JsonNode block) {
    JsonNode content = block.has("resource") ? block.get("resource") : block;
    if (content.has("text")) {
      return content.get("text").asText();
    }
    String about =
        Stream.of("name", "uri", "mimeType", "description")
            .filter(content::hasNonNull)
            .map(field -> content.get(field).asText())
            .collect(joining(", "));
    boolean binary = content.has("data") || content.has("blob");
    return "[%s: %s%s]"
        .formatted(block.path("type").asText(), about, binary ? "; cannot be shown as text" : "");
  }
}
