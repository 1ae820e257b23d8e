package dev.pleat.provider.anthropic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import dev.pleat.provider.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The content blocks of a request. */
final class Blocks {
  private Blocks() {}

  /** The API refuses a block of nothing but white space. */
  static Optional<ObjectNode> text(String text) {
    return text.isBlank()
        ? Optional.empty()
        : Optional.of(Json.object().put("type", "text").put("text", text));
  }

  static List<ObjectNode> content(String text, List<Media> media) {
    return Stream.concat(text(text).stream(), media.stream().map(Blocks::media)).toList();
  }

  private static ObjectNode media(Media file) {
    ObjectNode block =
        Json.object().put("type", file.kind() == Media.Kind.PDF ? "document" : "image");
    block
        .putObject("source")
        .put("type", "base64")
        .put("media_type", file.type())
        .put("data", file.data());
    return block;
  }

  static ObjectNode call(ToolCall call) {
    return Json.object()
        .put("type", "tool_use")
        .put("id", Names.safe(call.id()))
        .put("name", Names.safe(call.name()))
        .set("input", Json.read(call.arguments(), JsonNode.class));
  }

  static ObjectNode result(Message.ToolResult result) {
    ObjectNode block =
        Json.object().put("type", "tool_result").put("tool_use_id", Names.safe(result.callId()));
    if (!result.media().isEmpty()) {
      // A result that is marked as an error may hold only text.
      String text = result.failed() ? "Error: " + result.text() : result.text();
      return block.set("content", Json.array().addAll(content(text, result.media())));
    }
    if (result.failed()) {
      return block
          .put("is_error", true)
          .put("content", result.text().isBlank() ? "Failed." : result.text());
    }
    return result.text().isBlank() ? block : block.put("content", result.text());
  }
}
