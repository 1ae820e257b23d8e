package dev.pleat.eval.strategy;

import dev.pleat.async.Signal;
import io.smallrye.mutiny.Uni;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/**
 * A strategy whose turns fail with a {@link CancellationException} once a signal is raised, so that
 * the evaluation closes its conversation and ends.
 */
public record Stoppable(Strategy strategy, Signal stop) implements Strategy {
  @Override
  public String name() {
    return strategy.name();
  }

  @Override
  public boolean reportsCuts() {
    return strategy.reportsCuts();
  }

  @Override
  public Conversation open(Setup setup) {
    Conversation conversation = strategy.open(setup);
    return new Conversation() {
      @Override
      public Uni<Optional<String>> say(String text, boolean pin) {
        return stop.race(
            conversation.say(text, pin),
            () -> {
              throw new CancellationException();
            });
      }

      @Override
      public Uni<Void> close() {
        return conversation.close();
      }
    };
  }
}
