package dev.pleat.provider.openai;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Names;
import dev.pleat.provider.Quirk;
import dev.pleat.provider.ToolSchema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a prompt as the body of a request, for a server with the given quirks. */
record ChatRequest(Endpoint endpoint, Set<Quirk> quirks) {
  private static final String BETWEEN_MESSAGES = "\n\n---\n\n";

  /** The placeholder that Gemini accepts for a tool call with no thought signature. */
  private static final String UNSIGNED = "skip_thought_signature_validator";

  ObjectNode of(Prompt prompt) {
    ObjectNode body = Json.object().put("model", endpoint.model()).put("stream", true);
    body.put(
        quirks.contains(Quirk.MAX_COMPLETION_TOKENS) ? "max_completion_tokens" : "max_tokens",
        prompt.maxReplyTokens());
    if (!quirks.contains(Quirk.NO_STREAM_OPTIONS)) {
      body.putObject("stream_options").put("include_usage", true);
    }
    prompt.tools().forEach(tool -> body.withArrayProperty("tools").add(tool(tool)));
    ArrayNode messages = body.putArray("messages");
    if (!prompt.system().isBlank()) {
      messages.addObject().put("role", "system").put("content", prompt.system());
    }
    alternating(withMediaAfterResults(prompt.messages()))
        .forEach(message -> messages.add(message(message)));
    return body.setAll(endpoint.options());
  }

  private ObjectNode message(Message message) {
    if (message instanceof Message.Assistant reply) {
      return assistant(reply);
    }
    if (message instanceof Message.ToolResult result) {
      return Json.object()
          .put("role", "tool")
          .put("tool_call_id", id(result.callId()))
          .put("content", textOf(result));
    }
    return Json.object()
        .put("role", "user")
        .set("content", Content.forChat(message.text(), message.media()));
  }

  /** A tool's message can hold only text, so a user's message after the batch carries its media. */
  private static List<Message> withMediaAfterResults(List<Message> messages) {
    List<Message> all = new ArrayList<>();
    List<Media> waiting = new ArrayList<>();
    for (int i = 0; i < messages.size(); i++) {
      all.add(messages.get(i));
      if (messages.get(i) instanceof Message.ToolResult result) {
        waiting.addAll(result.media());
      }
      boolean endsBatch =
          i + 1 == messages.size() || !(messages.get(i + 1) instanceof Message.ToolResult);
      if (endsBatch && !waiting.isEmpty()) {
        String handles = waiting.stream().map(Media::handle).collect(joining(", "));
        all.add(
            new Message.User(
                "[From the tool results above, not from the user: " + handles + "]",
                List.copyOf(waiting)));
        waiting.clear();
      }
    }
    return all;
  }

  /** Neither of OpenAI's APIs has a flag for a tool that failed. */
  static String textOf(Message.ToolResult result) {
    return result.failed() ? "Error: " + result.text() : result.text();
  }

  private String id(String callId) {
    return quirks.contains(Quirk.SHORT_CALL_IDS) ? Names.shortId(callId) : callId;
  }

  /**
   * Joins adjacent messages of one role, which many chat templates refuse, and drops empty replies,
   * which all of them refuse.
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
        List<Media> media = Stream.concat(last.media().stream(), next.media().stream()).toList();
        joined.add(new Message.User(join(joined.removeLast(), next), media));
      } else {
        joined.add(next);
      }
    }
    return List.copyOf(joined);
  }

  private static String join(Message first, Message second) {
    return second.text().isBlank() ? first.text() : first.text() + BETWEEN_MESSAGES + second.text();
  }

  private ObjectNode assistant(Message.Assistant reply) {
    SavedReasoning saved = SavedReasoning.of(reply.opaque(), endpoint.model());
    ObjectNode message =
        Json.object().put("role", "assistant").setAll(saved.messageFields().deepCopy());
    if (message.path("content") instanceof ArrayNode parts) {
      if (!reply.text().isBlank()) {
        parts.addObject().put("type", "text").put("text", reply.text());
      }
    } else if (!reply.text().isBlank()) {
      message.put("content", reply.text());
    }
    if (quirks.contains(Quirk.REASONING_CONTENT) && !message.has("reasoning_content")) {
      message.put("reasoning_content", " ");
    }
    for (int i = 0; i < reply.calls().size(); i++) {
      ToolCall call = reply.calls().get(i);
      ObjectNode json = message.withArrayProperty("tool_calls").addObject();
      json.put("id", id(call.id())).put("type", "function").setAll(saved.fieldsOfCall(i));
      json.putObject("function")
          .put("name", Names.safe(call.name()))
          .put("arguments", call.arguments());
      if (i == 0 && quirks.contains(Quirk.THOUGHT_SIGNATURE) && !json.has("extra_content")) {
        json.withObject("/extra_content/google").put("thought_signature", UNSIGNED);
      }
    }
    return message;
  }

  private static ObjectNode tool(ToolSpec tool) {
    ObjectNode json = Json.object().put("type", "function");
    json.putObject("function")
        .put("name", tool.name())
        .put("description", tool.description())
        .set("parameters", ToolSchema.of(tool));
    return json;
  }
}
