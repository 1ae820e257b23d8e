package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A tool's result, as the prompt carries it.
 *
 * @param document whether it counts against the documents cap
 * @param isTransient whether it shrinks to a stub once the model has seen it
 * @param cut whether its first view left something out for lack of room
 */
public record Result(
    String handle,
    PromptText view,
    Status status,
    boolean document,
    @JsonProperty("fleeting") boolean isTransient,
    boolean cut) {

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
    /** A rule, a constraint, a phase or a gate forbade the call. */
    @JsonProperty("denied")
    DENIED,
    /** The tool was never started, as when the arguments were wrong or the turn was stopped. */
    @JsonProperty("not_run")
    NOT_RUN,
    /** An unrepeatable tool was started and never answered. It may have taken effect. */
    @JsonProperty("unknown")
    UNKNOWN;

    public boolean mayHaveTakenEffect() {
      return this == OK || this == UNKNOWN;
    }
  }

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public boolean failed() {
    return status != Status.OK;
  }

  Result shownAs(PromptText other, boolean seen) {
    return new Result(handle, other, status, document, isTransient && !seen, cut);
  }
}
