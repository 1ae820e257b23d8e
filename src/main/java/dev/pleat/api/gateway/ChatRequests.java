package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.model.Message;
import dev.pleat.model.Overrides;
import java.util.List;

/** Reads a request to Chat Completions. */
final class ChatRequests {
  private ChatRequests() {}

  static CallerRequest read(ObjectNode json) {
    Fields body = new Fields(json, "");
    RequestParts parts = new RequestParts();
    body.objects("messages").forEach(message -> add(message, parts));
    for (Fields tool : body.objects("tools")) {
      parts.addTool(functionOf(tool), "parameters");
    }
    if (body.peek("n").asInt() == 1) {
      body.skip("n");
    }
    if (!body.peek("store").asBoolean()) {
      body.skip("store");
    }
    body.refuse(
        "logprobs", "top_logprobs", "audio", "functions", "function_call", "web_search_options");
    Integer older = body.count("max_tokens");
    Integer newer = body.count("max_completion_tokens");
    return parts.finish(body, Overrides.Api.CHAT, newer == null ? older : newer, null);
  }

  private static void add(Fields message, RequestParts parts) {
    String role = message.requiredText("role");
    String name = message.text("name");
    if (role.equals("tool")) {
      parts.add(Content.of(message, "content").asResult(message.text("tool_call_id"), false));
    } else if (role.equals("user") && !name.isEmpty()) {
      Message.User said = Content.of(message, "content").fromUser();
      parts.add(new Message.User(name + ": " + said.text(), said.media()));
    } else {
      parts.add(role, message);
    }
    if (role.equals("assistant")) {
      parts.add(new Message.Assistant(message.text("refusal"), List.of(), null));
      for (Fields call : message.objects("tool_calls")) {
        String id = call.text("id");
        call.skip("index", "extra_content");
        Fields function = functionOf(call);
        parts.addCall(id, function.requiredText("name"), function.text("arguments"));
      }
      message.skip(
          "reasoning",
          "reasoning_content",
          "reasoning_details",
          "extra_content",
          "annotations",
          "parsed",
          "provider_specific_fields");
    }
    message.skip("id", "cache_control");
    message.done();
  }

  private static Fields functionOf(Fields wrapper) {
    String type = wrapper.text("type");
    if (!type.isEmpty() && !type.equals("function")) {
      throw wrapper.unsupported("type", type);
    }
    Fields function = wrapper.object("function");
    wrapper.skip("cache_control");
    wrapper.done();
    return function;
  }
}
