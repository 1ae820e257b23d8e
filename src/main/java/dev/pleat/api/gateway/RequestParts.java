package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Overrides;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has been read of a request so far. The three APIs' readers each fill one. */
final class RequestParts {
  private static final int LONGEST_MODEL_NAME = 256;

  private final List<String> instructions = new ArrayList<>();
  private final List<Message> messages = new ArrayList<>();
  private final List<ToolSpec> tools = new ArrayList<>();
  private final List<String> strictTools = new ArrayList<>();

  void instruct(String text) {
    if (!text.isBlank()) {
      instructions.add(text);
    }
  }

  void add(Message message) {
    messages.add(message);
  }

  /** Adds a message that has only content. */
  void add(String role, Fields message) {
    Content content = Content.of(message, "content");
    String place = message.placeOf("content");
    switch (role) {
      case "system", "developer" -> instruct(content.onlyText(place));
      case "user" -> add(content.fromUser());
      case "assistant" -> add(new Message.Assistant(content.onlyText(place), List.of(), null));
      default -> throw message.unsupported("role", role);
    }
  }

  /** Adds a call to the reply before it, or else as a reply of its own. */
  void addCall(String id, String name, String arguments) {
    add(new Message.Assistant("", List.of(new ToolCall(id, name, arguments)), null));
  }

  void addTool(Fields tool, String schemaField) {
    String name = tool.requiredText("name");
    JsonNode schema =
        tool.peek(schemaField).isMissingNode()
            ? Json.object().put("type", "object")
            : tool.object(schemaField).rest();
    tools.add(new ToolSpec(name, tool.text("description"), schema));
    if (tool.flag("strict")) {
      strictTools.add(name);
    }
    tool.skip("cache_control", "eager_input_streaming");
    tool.done();
  }

  /** The request. Whatever is left of its body is passed on. */
  CallerRequest finish(
      Fields body, Overrides.Api api, @Nullable Integer replyTokens, @Nullable String betas) {
    String model = body.requiredText("model");
    if (model.length() > LONGEST_MODEL_NAME) {
      throw Refusal.invalid("model can have at most " + LONGEST_MODEL_NAME + " characters.");
    }
    boolean stream = body.flag("stream");
    body.skip("stream_options");
    // Another API's field of one of these names would replace the prompt that Pleat writes.
    body.refuse(
        "messages",
        "input",
        "system",
        "instructions",
        "previous_response_id",
        "max_tokens",
        "max_completion_tokens",
        "max_output_tokens",
        "n");
    return new CallerRequest(
        model,
        stream,
        String.join("\n\n", instructions),
        tools,
        messages,
        replyTokens,
        new Overrides(model, api, body.rest(), strictTools, betas));
  }
}
