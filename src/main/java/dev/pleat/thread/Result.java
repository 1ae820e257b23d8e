package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A tool's result, as the prompt carries it.
 *
 * @param document whether it counts against the documents cap
 * @param isTransient whether it shrinks to a stub once the model has seen it
 */
public record Result(
    String handle,
    PromptText view,
    Status status,
    boolean document,
    @JsonProperty("fleeting") boolean isTransient) {

  /** What came of a tool call. */
  public enum Status {
    @JsonProperty("ok")
    OK,
    /** The tool ran, and did not do its job. */
    @JsonProperty("failed")
    FAILED,
    /** A person turned the call down. */
    @JsonProperty("rejected")
    REJECTED,
    /** The tool was never started, as when the arguments were wrong or the turn was stopped. */
    @JsonProperty("not_run")
    NOT_RUN,
    /** An unrepeatable tool was started and never answered. It may have taken effect. */
    @JsonProperty("unknown")
    UNKNOWN
  }

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public boolean failed() {
    return status != Status.OK;
  }

  Result shownAs(PromptText smaller) {
    return new Result(handle, smaller, status, document, false);
  }
}
