package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.model.Message;
import dev.pleat.model.Overrides;
import dev.pleat.tool.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a request to Anthropic's Messages API. */
final class MessagesRequests {
  private MessagesRequests() {}

  static CallerRequest read(ObjectNode json, @Nullable String betas) {
    Fields body = new Fields(json, "");
    RequestParts parts = new RequestParts();
    parts.instruct(Content.of(body, "system").onlyText("system"));
    body.objects("messages").forEach(message -> add(message, parts));
    for (Fields tool : body.objects("tools")) {
      String type = tool.text("type");
      if (!type.isEmpty() && !type.equals("custom")) {
        throw tool.unsupported("type", type);
      }
      parts.addTool(tool, "input_schema");
    }
    body.skip("cache_control");
    body.refuse("mcp_servers", "container");
    Integer replyTokens = body.count("max_tokens");
    if (replyTokens == null) {
      throw Refusal.invalid("max_tokens is required.");
    }
    return parts.finish(body, Overrides.Api.MESSAGES, replyTokens, betas);
  }

  private static void add(Fields message, RequestParts parts) {
    String role = message.requiredText("role");
    if (role.equals("user") && message.peek("content").isArray()) {
      addFromUser(message.objects("content"), parts);
    } else if (role.equals("assistant") && message.peek("content").isArray()) {
      addReply(message, parts);
    } else {
      parts.add(role, message);
    }
    message.done();
  }

  private static void addFromUser(List<Fields> blocks, RequestParts parts) {
    Content said = new Content();
    for (Fields block : blocks) {
      if (block.peek("type").asText().equals("tool_result")) {
        parts.add(
            Content.of(block, "content")
                .asResult(block.text("tool_use_id"), block.flag("is_error")));
        finish(block);
      } else {
        said.add(block);
      }
    }
    parts.add(said.fromUser());
  }

  private static void addReply(Fields message, RequestParts parts) {
    Content said = new Content();
    for (Fields block : message.objects("content")) {
      String type = block.peek("type").asText();
      if (type.equals("tool_use")) {
        parts.addCall(block.text("id"), block.requiredText("name"), block.take("input").toString());
        finish(block);
      } else if (!type.equals("thinking") && !type.equals("redacted_thinking")) {
        said.add(block);
      }
    }
    parts.add(new Message.Assistant(said.onlyText(message.placeOf("content")), List.of(), null));
  }

  private static void finish(Fields block) {
    block.skip("type", "cache_control", "caller");
    block.done();
  }
}
