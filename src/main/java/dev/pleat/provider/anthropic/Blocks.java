package dev.pleat.provider.anthropic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import dev.pleat.provider.Names;
import java.util.Optional;

/** The content blocks of a request. */
final class Blocks {
  private Blocks() {}

  /** The API refuses a block of nothing but white space. */
  static Optional<ObjectNode> text(String text) {
    return text.isBlank()
        ? Optional.empty()
        : Optional.of(Json.object().put("type", "text").put("text", text));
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
    if (result.failed()) {
      return block
          .put("is_error", true)
          .put("content", result.text().isBlank() ? "Failed." : result.text());
    }
    return result.text().isBlank() ? block : block.put("content", result.text());
  }
}
