package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a thread stands. It is stored beside the log, so that a list of threads need read no log.
 *
 * @param lastTurn how the latest turn ended; absent before the first, and while one is in progress
 */
public record Standing(Status status, Instant lastActivity, @Nullable LastTurn lastTurn) {
  /** What a thread is doing. */
  public enum Status {
    @JsonProperty("idle")
    IDLE,
    @JsonProperty("running")
    RUNNING,
    @JsonProperty("awaiting_approval")
    AWAITING_APPROVAL,
    /** Waiting for the results of tools that the client runs. */
    @JsonProperty("awaiting_tools")
    AWAITING_TOOLS;

    public static Status of(ThreadState state) {
      Turn turn = state.turn();
      if (turn == null) {
        return IDLE;
      }
      if (turn.awaitsClient()) {
        return AWAITING_TOOLS;
      }
      return turn.awaitsApproval() ? AWAITING_APPROVAL : RUNNING;
    }
  }

  /**
   * The end of a turn.
   *
   * @param code names a failure
   */
  public record LastTurn(Event.Ending outcome, @Nullable String code, @Nullable String message) {}

  /** Where the thread stands after this entry, if the entry changes that. */
  static Optional<Standing> after(Entry entry) {
    Event event = entry.event();
    if (event instanceof Event.TurnEnded ended) {
      return Optional.of(
          new Standing(
              Status.IDLE,
              entry.at(),
              new LastTurn(ended.ending(), ended.code(), ended.message())));
    }
    if (event instanceof Event.HandedOver) {
      return Optional.of(new Standing(Status.AWAITING_TOOLS, entry.at(), null));
    }
    if (event instanceof Event.ApprovalAsked) {
      return Optional.of(new Standing(Status.AWAITING_APPROVAL, entry.at(), null));
    }
    return event instanceof Event.TurnStarted || event instanceof Event.ApprovalAnswered
        ? Optional.of(new Standing(Status.RUNNING, entry.at(), null))
        : Optional.empty();
  }
}
