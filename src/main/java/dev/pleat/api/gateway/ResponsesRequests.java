package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.model.Message;
import dev.pleat.model.Overrides;

/** Reads a request to the Responses API, once {@link References} has filled it in. */
final class ResponsesRequests {
  private ResponsesRequests() {}

  static CallerRequest read(ObjectNode json) {
    Fields body = new Fields(json, "");
    RequestParts parts = new RequestParts();
    parts.instruct(body.text("instructions"));
    if (body.peek("input").isArray()) {
      body.objects("input").forEach(item -> add(item, parts));
    } else {
      parts.add(new Message.User(body.text("input")));
    }
    for (Fields tool : body.objects("tools")) {
      String type = tool.requiredText("type");
      if (!type.equals("function")) {
        throw tool.unsupported("type", type);
      }
      parts.addTool(tool, "parameters");
    }
    // The thread keeps the reasoning, so the caller needs no encrypted copy.
    for (JsonNode wanted : body.take("include")) {
      if (!wanted.asText().equals("reasoning.encrypted_content")) {
        throw body.unsupported("include", wanted.asText());
      }
    }
    body.skip("store", "truncation", "previous_response_id");
    body.refuse("background", "conversation", "prompt", "top_logprobs", "context_management");
    return parts.finish(body, Overrides.Api.RESPONSES, body.count("max_output_tokens"), null);
  }

  private static void add(Fields item, RequestParts parts) {
    String type = item.text("type");
    switch (type) {
      case "", "message" -> parts.add(item.requiredText("role"), item);
      case "function_call" ->
          parts.addCall(item.text("call_id"), item.requiredText("name"), item.text("arguments"));
      case "function_call_output" ->
          parts.add(Content.of(item, "output").asResult(item.text("call_id"), false));
      case "reasoning" -> item.skip("summary", "content", "encrypted_content");
      default -> throw item.unsupported("type", type);
    }
    item.skip("id", "status", "phase", "name", "parsed_arguments");
    item.done();
  }
}
