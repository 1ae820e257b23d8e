package dev.pleat.agent.loop;

import dev.pleat.context.Tokens;
import dev.pleat.thread.Event;

/** The ways in which a turn ends. */
final class Endings {
  private Endings() {}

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

  /** The same ending for a turn that does have an answer, though not all of it. */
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
