package dev.pleat.eval.strategy;

import io.smallrye.mutiny.Uni;
import java.util.Optional;

/** One conversation with an agent, from the user's side. Whatever needs approval is approved. */
public interface Conversation {
  /**
   * Sends a message, and waits for the end of its turn.
   *
   * @param pin whether the user pinned the message, where the strategy has pins
   * @return why the turn failed; empty if it was answered or interrupted
   */
  Uni<Optional<String>> say(String text, boolean pin);

  /** Stops any turn in progress, and deletes what was stored. */
  default Uni<Void> close() {
    return Uni.createFrom().voidItem();
  }
}
