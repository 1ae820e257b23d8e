package dev.pleat.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.thread.Sender;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of a tool.
 *
 * @param user the thread's owner
 * @param idempotencyKey the same for every try at this call, and for no other call
 * @param userWords the user's messages that are still in the prompt, and the pinned constraints
 * @param approved the {@link Proposal#details()} that a person agreed to, where approval is needed
 * @param sender the user's roles, claims and context, as they were when the turn began
 * @param agent the id of the agent that calls; empty where none does
 */
public record Invocation(
    JsonNode arguments,
    String threadId,
    String user,
    String idempotencyKey,
    List<String> userWords,
    @Nullable JsonNode approved,
    Sender sender,
    String agent) {

  /** A call for a user of whom only the id is known. */
  public Invocation(
      JsonNode arguments,
      String threadId,
      String user,
      String idempotencyKey,
      List<String> userWords,
      @Nullable JsonNode approved) {
    this(arguments, threadId, user, idempotencyKey, userWords, approved, Sender.UNKNOWN, "");
  }
}
