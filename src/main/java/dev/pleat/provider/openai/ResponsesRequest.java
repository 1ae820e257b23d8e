package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolSpec;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Quirk;
import dev.pleat.provider.ToolSchema;
import java.util.Set;

/** Writes a prompt as a request to the Responses API, which is asked to store nothing. */
record ResponsesRequest(Endpoint endpoint, Set<Quirk> quirks) {
  private static final int SMALLEST_REPLY_LIMIT = 16;

  ObjectNode of(Prompt prompt) {
    ObjectNode body =
        options()
            .put("model", endpoint.model())
            .put("stream", true)
            .put("store", false)
            .put("max_output_tokens", Math.max(SMALLEST_REPLY_LIMIT, prompt.maxReplyTokens()));
    if (!quirks.contains(Quirk.NO_ENCRYPTED_REASONING)) {
      body.withArrayProperty("include").add("reasoning.encrypted_content");
    }
    if (!quirks.contains(Quirk.NO_REASONING_SUMMARY)
        && body.at("/reasoning/summary").isMissingNode()) {
      body.withObjectProperty("reasoning").put("summary", "auto");
    }
    if (!prompt.system().isBlank()) {
      body.put("instructions", prompt.system());
    }
    prompt.tools().forEach(tool -> body.withArrayProperty("tools").add(tool(tool)));
    ArrayNode input = body.putArray("input");
    for (Message message : prompt.messages()) {
      if (message instanceof Message.Assistant reply) {
        input.addAll(OutputItems.of(reply, endpoint));
      } else if (message instanceof Message.ToolResult result) {
        input
            .addObject()
            .put("type", "function_call_output")
            .put("call_id", result.callId())
            .set("output", Content.forResponses(ChatRequest.textOf(result), result.media()));
      } else {
        input
            .addObject()
            .put("role", "user")
            .set("content", Content.forResponses(message.text(), message.media()));
      }
    }
    return body;
  }

  /** Options that were written for Chat Completions keep working after a switch to this API. */
  private ObjectNode options() {
    ObjectNode options = endpoint.options().deepCopy();
    if (options.has("reasoning_effort")) {
      options.withObjectProperty("reasoning").set("effort", options.remove("reasoning_effort"));
    }
    if (options.has("verbosity")) {
      options.withObjectProperty("text").set("verbosity", options.remove("verbosity"));
    }
    return options;
  }

  /** Without {@code strict: false}, this API would make every optional argument required. */
  private static ObjectNode tool(ToolSpec tool) {
    return Json.object()
        .put("type", "function")
        .put("name", tool.name())
        .put("description", tool.description())
        .put("strict", false)
        .set("parameters", ToolSchema.of(tool));
  }
}
