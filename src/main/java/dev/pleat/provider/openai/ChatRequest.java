package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.model.openai.internal.chat.AssistantMessage;
import dev.langchain4j.model.openai.internal.chat.ChatCompletionRequest;
import dev.langchain4j.model.openai.internal.chat.Function;
import dev.langchain4j.model.openai.internal.chat.SystemMessage;
import dev.langchain4j.model.openai.internal.chat.Tool;
import dev.langchain4j.model.openai.internal.chat.ToolMessage;
import dev.langchain4j.model.openai.internal.chat.UserMessage;
import dev.langchain4j.model.openai.internal.shared.StreamOptions;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Wire;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a prompt as a request that meets the given demands. */
record ChatRequest(Endpoint endpoint, Set<Demand> demands) {
  private static final String BETWEEN_MESSAGES = "\n\n---\n\n";

  /** The API has no flag for a tool that failed. */
  private static final String FAILED = "Error: ";

  /** The value that Gemini takes for a call that it did not sign. */
  private static final String UNSIGNED = "skip_thought_signature_validator";

  ChatCompletionRequest of(Prompt prompt) {
    ChatCompletionRequest.Builder request =
        ChatCompletionRequest.builder().model(endpoint.model()).stream(true)
            .customParameters(fields(endpoint.options()));
    if (demands.contains(Demand.MAX_COMPLETION_TOKENS)) {
      request.maxCompletionTokens(prompt.maxReplyTokens());
    } else {
      request.maxTokens(prompt.maxReplyTokens());
    }
    if (!demands.contains(Demand.NO_STREAM_OPTIONS)) {
      request.streamOptions(StreamOptions.builder().includeUsage(true).build());
    }
    if (!prompt.tools().isEmpty()) {
      request.tools(prompt.tools().stream().map(ChatRequest::tool).toList());
    }
    return request.messages(messages(prompt)).build();
  }

  private List<dev.langchain4j.model.openai.internal.chat.Message> messages(Prompt prompt) {
    List<dev.langchain4j.model.openai.internal.chat.Message> messages = new ArrayList<>();
    if (!prompt.system().isBlank()) {
      messages.add(SystemMessage.from(prompt.system()));
    }
    for (Message message : alternating(prompt.messages())) {
      if (message instanceof Message.Assistant reply) {
        messages.add(assistant(reply));
      } else if (message instanceof Message.ToolResult result) {
        String text = result.failed() ? FAILED + result.text() : result.text();
        messages.add(ToolMessage.from(result.callId(), text));
      } else {
        messages.add(UserMessage.from(message.text()));
      }
    }
    return messages;
  }

  /**
   * Many chat templates refuse two messages in a row from one side, and any refuses an empty one.
   */
  private static List<Message> alternating(List<Message> messages) {
    Deque<Message> joined = new ArrayDeque<>();
    for (Message next : messages) {
      Message last = joined.peekLast();
      if (next instanceof Message.Assistant reply) {
        if (reply.text().isBlank() && reply.calls().isEmpty()) {
          continue;
        }
        String text =
            last instanceof Message.Assistant ? join(joined.removeLast(), next) : next.text();
        joined.add(new Message.Assistant(text, reply.calls(), reply.opaque()));
      } else if (next instanceof Message.User && last instanceof Message.User) {
        joined.add(new Message.User(join(joined.removeLast(), next)));
      } else {
        joined.add(next);
      }
    }
    return List.copyOf(joined);
  }

  private static String join(Message first, Message second) {
    return second.text().isBlank() ? first.text() : first.text() + BETWEEN_MESSAGES + second.text();
  }

  private AssistantMessage assistant(Message.Assistant reply) {
    Reasoning kept = Reasoning.of(reply.opaque(), endpoint.model());
    Map<String, Object> fields = fields(kept.ofMessage());
    if (demands.contains(Demand.REASONING_CONTENT)) {
      fields.putIfAbsent("reasoning_content", " ");
    }
    ArrayNode calls = Json.array();
    for (ToolCall call : reply.calls()) {
      ObjectNode written = calls.addObject().put("id", call.id()).put("type", "function");
      written
          .putObject("function")
          .put("name", Wire.name(call.name()))
          .put("arguments", call.arguments());
      written.setAll(kept.ofCall(calls.size() - 1));
    }
    if (!calls.isEmpty()) {
      if (demands.contains(Demand.THOUGHT_SIGNATURE) && !calls.path(0).has("extra_content")) {
        calls.path(0).withObject("/extra_content/google").put("thought_signature", UNSIGNED);
      }
      fields.put("tool_calls", calls);
    }
    return AssistantMessage.builder()
        .content(reply.text().isBlank() ? null : reply.text())
        .customParameters(fields)
        .build();
  }

  private static Tool tool(ToolSpec tool) {
    return Tool.from(
        Function.builder()
            .name(tool.name())
            .description(tool.description())
            .parameters(fields(Wire.schema(tool)))
            .build());
  }

  private static Map<String, Object> fields(JsonNode object) {
    Map<String, Object> fields = new LinkedHashMap<>();
    object.properties().forEach(field -> fields.put(field.getKey(), field.getValue()));
    return fields;
  }
}
