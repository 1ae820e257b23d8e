package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A tool's result, as the prompt carries it.
 *
 * @param document whether it counts against the documents cap
 * @param isTransient whether it shrinks to a stub once seen
 */
public record Result(
    String handle,
    PromptText view,
    boolean failed,
    boolean document,
    @JsonProperty("fleeting") boolean isTransient) {
  Result shownAs(PromptText smaller) {
    return new Result(handle, smaller, failed, document, false);
  }
}
