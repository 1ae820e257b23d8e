package dev.pleat.connector.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.tool.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns the result of an MCP tool into the one text that the engine stores and shows, and its
 * files.
 */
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
    List<String> blocks = new ArrayList<>();
    List<Media> files = new ArrayList<>();
    for (JsonNode block : result.path("content")) {
      try {
        file(block, files.size())
            .ifPresentOrElse(files::add, () -> blocks.add(text(block, "cannot be shown")));
      } catch (Media.Unusable unusable) {
        blocks.add(text(block, "cannot be shown, as " + unusable.getMessage()));
      }
    }
    return outcome(result, blocks, !files.isEmpty()).withFiles(files);
  }

  private static Outcome outcome(JsonNode result, List<String> blocks, boolean hasFiles) {
    String text = String.join("\n", blocks);
    if (result.path("isError").asBoolean()) {
      return Outcome.failure(text.isBlank() ? "The tool failed and gave no reason." : text);
    }
    JsonNode structured = result.path("structuredContent");
    boolean absent =
        structured.isNull()
            || (structured.isEmpty() && !structured.isValueNode() && !structured.isArray());
    // Some servers repeat their content blocks as structured content, base64 and all.
    boolean repeats = unwrapped(structured).equals(result.path("content"));
    if (absent || repeats || text.equals(unwrapped(structured).textValue())) {
      return Outcome.text(text.isBlank() && !hasFiles ? "Done. The tool returned nothing." : text);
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

  /**
   * The image or PDF in a block, if it holds one and the result has room for another. A text file
   * is not taken, as it would get past the hiding of secrets.
   */
  private static Optional<Media> file(JsonNode block, int taken) {
    JsonNode content = contentOf(block);
    JsonNode data = content.has("blob") ? content.get("blob") : content.path("data");
    if (!data.isTextual()
        || block.path("type").asText().equals("audio")
        || taken == Media.MOST_FILES) {
      return Optional.empty();
    }
    return Optional.of(Media.ofBase64("", content.path("mimeType").asText(), data.asText()))
        .filter(file -> file.kind() != Media.Kind.TEXT);
  }

  private static JsonNode contentOf(JsonNode block) {
    return block.has("resource") ? block.get("resource") : block;
  }

  /** A block as text. A binary one is only described, with the given reason. */
  private static String text(JsonNode block, String whyNot) {
    JsonNode content = contentOf(block);
    if (content.has("text")) {
      return content.get("text").asText();
    }
    String about =
        Stream.of("name", "uri", "mimeType", "description")
            .filter(content::hasNonNull)
            .map(field -> content.get(field).asText())
            .collect(joining(", "));
    boolean binary = content.has("data") || content.has("blob");
    return "[%s: %s%s]".formatted(block.path("type").asText(), about, binary ? "; " + whyNot : "");
  }
}
