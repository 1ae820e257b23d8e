package dev.pleat.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * Everything that the model sees on one call.
 *
 * @param messages starts with a user's message, never ends with an assistant's, and follows each
 *     tool call with its result. Two messages of the user's can be adjacent.
 * @param maxReplyTokens the most tokens that the reply may have
 */
public record Prompt(
    Purpose purpose,
    String system,
    List<ToolSpec> tools,
    List<Message> messages,
    int maxReplyTokens) {

  /** Why the model is called. */
  public enum Purpose {
    /** The agent's next step. */
    @JsonProperty("work")
    WORK,
    /** A summary of older turns, which the user never sees. */
    @JsonProperty("summary")
    SUMMARY
  }
}
