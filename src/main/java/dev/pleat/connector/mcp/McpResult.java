package dev.pleat.connector.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.tool.Outcome;
import java.util.stream.Stream;

/** Turns the result of an MCP tool into the one text that the engine stores and shows. */
final class McpResult {
  private McpResult() {}

  /** Structured content comes before its rendering as text, so that it can be queried. */
  static Outcome outcome(JsonNode result) {
    String text = result.path("content").valueStream().map(McpResult::text).collect(joining("\n"));
    if (result.path("isError").asBoolean()) {
      return Outcome.failure(text.isBlank() ? "The tool failed and gave no reason." : text);
    }
    JsonNode structured = result.path("structuredContent");
    boolean onlyWrapsText =
        structured.size() == 1 && text.equals(structured.elements().next().textValue());
    if (!structured.isEmpty() && !onlyWrapsText) {
      return Outcome.json(structured);
    }
    return Outcome.text(text.isBlank() ? "Done. The tool returned nothing." : text);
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
