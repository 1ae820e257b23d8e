package dev.pleat.agent.loop;

import dev.pleat.context.Tokens;
import dev.pleat.thread.Event;
import dev.pleat.thread.Turn;
import java.util.Optional;

/** The ways in which a turn ends. */
final class Endings {
  /** So many batches in a row with the same calls and the same results end the turn. */
  private static final int MOST_IDENTICAL_BATCHES = 4;

  private Endings() {}

  /** The ending of a turn that has reached one of its limits. */
  static Optional<Event.TurnEnded> pastLimit(Turn turn, int maxSteps, long maxTokens) {
    if (turn.batch().streak() >= MOST_IDENTICAL_BATCHES) {
      String why =
          "The agent repeated the same tool call %d times in a row with the same result, so the turn was stopped.";
      return Optional.of(failed("repeated_calls", why.formatted(MOST_IDENTICAL_BATCHES)));
    }
    if (turn.tally().steps() >= maxSteps) {
      String why =
          "The turn reached its step limit of %d model calls. Send a message to carry on, or raise max_steps in the agent's file.";
      return Optional.of(failed("step_limit", why.formatted(maxSteps)));
    }
    if (turn.tally().tokens() >= maxTokens) {
      String why = "The turn reached its limit of %d prompt tokens. Send a message to carry on.";
      return Optional.of(failed("token_limit", why.formatted(maxTokens)));
    }
    return Optional.empty();
  }

  static Event.TurnEnded answered() {
    return new Event.TurnEnded(Event.Ending.ANSWERED, null, null, null);
  }

  static Event.TurnEnded cancelled() {
    return new Event.TurnEnded(
        Event.Ending.CANCELLED,
        null,
        null,
        Tokens.message("[The user stopped this turn before it was finished.]"));
  }

  /** A failed ending with no remark, for a turn whose partial answer is in the transcript. */
  static Event.TurnEnded incomplete(Event.TurnEnded failed) {
    return new Event.TurnEnded(failed.ending(), failed.code(), failed.message(), null);
  }

  /** The message is for the user. The model is told only that the turn failed. */
  static Event.TurnEnded failed(String code, String message) {
    return new Event.TurnEnded(
        Event.Ending.FAILED,
        code,
        message,
        Tokens.message("[This turn ended early: " + code + ".]"));
  }
}
