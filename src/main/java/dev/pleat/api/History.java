package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.ThreadLog;
import io.smallrye.mutiny.Uni;
import java.util.Optional;

/**
 * A thread's messages in AG-UI's form, as a client that had followed all its events would hold
 * them.
 */
final class History {
  private static final int MOST_RESENT_ENTRIES = 1_000;
  private static final int MOST_RESENT_CHARS = 256 << 10;

  private History() {}

  /**
   * The messages with which to correct a client. Absent if they are too many to send for the sake
   * of one withdrawn reply.
   */
  static Uni<Optional<ArrayNode>> toCorrect(Entry entry, String threadId, ThreadLog log) {
    boolean needed = !(entry.event() instanceof Event.CallFailed failed && failed.withdrawn());
    return needed || entry.position() <= MOST_RESENT_ENTRIES
        ? upTo(entry.position(), threadId, log)
            .map(
                messages ->
                    Optional.of(messages)
                        .filter(all -> needed || Json.write(all).length() <= MOST_RESENT_CHARS))
        : Uni.createFrom().item(Optional.empty());
  }

  static Uni<ArrayNode> upTo(long position, String threadId, ThreadLog log) {
    return log.entries(threadId, 0)
        .select()
        .first(entry -> entry.position() <= position)
        .collect()
        .in(Json::array, History::take);
  }

  private static void take(ArrayNode messages, Entry entry) {
    Event event = entry.innermost();
    ObjectNode message;
    if (entry.event() instanceof Event.TurnStarted started) {
      message = AgUi.userMessage(started);
    } else if (event instanceof Event.Replied reply) {
      if (reply.reasoning() != null) {
        ObjectNode reasoning = Json.object().put("id", AgUi.reasoningId(reply.messageId()));
        add(messages, reasoning.put("role", "reasoning").put("content", reply.reasoning()), entry);
      }
      message = assistant(reply.messageId(), reply.text());
      for (LoggedToolCall call : reply.calls()) {
        ObjectNode toolCall =
            message
                .withArrayProperty("toolCalls")
                .addObject()
                .put("id", call.handle())
                .put("type", "function");
        toolCall.putObject("function").put("name", call.tool()).put("arguments", call.arguments());
      }
    } else if (entry.event() instanceof Event.CallFailed stopped
        && !stopped.withdrawn()
        && !stopped.partial().isEmpty()) {
      message = assistant(stopped.messageId(), stopped.partial());
    } else if (event instanceof Event.ToolFinished done) {
      message = Json.object().put("id", AgUi.resultId(done.result())).put("role", "tool");
      message
          .put("toolCallId", done.result().handle())
          .put("content", requireNonNullElse(done.plain(), done.result().view().text()));
      AgUi.withFiles(message, done.files());
    } else {
      return;
    }
    add(messages, message, entry);
  }

  private static void add(ArrayNode messages, ObjectNode message, Entry entry) {
    if (entry.event() instanceof Event.Delegated delegated) {
      message.put("subagentRunId", delegated.handle());
    }
    messages.add(message);
  }

  private static ObjectNode assistant(String id, String text) {
    ObjectNode message = Json.object().put("id", id).put("role", "assistant");
    return text.isEmpty() ? message : message.put("content", text);
  }
}
