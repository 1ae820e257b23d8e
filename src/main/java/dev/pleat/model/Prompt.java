package dev.pleat.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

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

  /** The same prompt, with each message changed. */
  public Prompt map(UnaryOperator<Message> change) {
    return new Prompt(
        purpose, system, tools, messages.stream().map(change).toList(), maxReplyTokens);
  }

  /**
   * The same prompt, with each image or PDF replaced. One that the function gives nothing for is
   * left out, and its message says why.
   */
  public Prompt mapMedia(Function<Media, Optional<Media>> change, String whyLeftOut) {
    return map(
        message -> {
          if (message.media().isEmpty()) {
            return message;
          }
          StringBuilder text = new StringBuilder(message.text());
          List<Media> kept = new ArrayList<>();
          for (Media each : message.media()) {
            change
                .apply(each)
                .ifPresentOrElse(
                    kept::add,
                    () ->
                        text.append(
                            "\n[%s is not shown: %s. Tell the user if it matters.]"
                                .formatted(each.handle(), whyLeftOut)));
          }
          return message instanceof Message.ToolResult result
              ? new Message.ToolResult(
                  result.callId(), result.tool(), text.toString(), result.failed(), kept)
              : new Message.User(text.toString(), kept);
        });
  }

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
