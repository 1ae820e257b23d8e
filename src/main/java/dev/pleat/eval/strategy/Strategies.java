package dev.pleat.eval.strategy;

import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The strategies that are built in. */
public final class Strategies {
  public static final List<String> NAMES = List.of("full", "trim", "summary", "mask", "pleat");

  /** Sends the whole history on every call. */
  public static final Strategy FULL = new Plain("full", setup -> history -> done());

  private static final int UNMASKED_STEPS = 10;

  private Strategies() {}

  /**
   * The strategies with these names, in the order of {@link #NAMES}.
   *
   * @param store for Pleat's threads. No server may use it, or its real tools could take one over.
   */
  public static List<Strategy> named(List<String> names, ThreadStore store) {
    return Stream.of(
            FULL,
            new Plain("trim", Strategies::trim),
            new Plain("summary", setup -> new ProseSummary(setup, window(setup))),
            new Plain("mask", setup -> Strategies::mask),
            new Pleat(store))
        .filter(strategy -> names.contains(strategy.name()))
        .toList();
  }

  private record Plain(String name, Function<Setup, PlainLoop.Rule> rule) implements Strategy {
    @Override
    public Conversation open(Setup setup) {
      return new PlainLoop(setup, rule.apply(setup));
    }
  }

  private record Pleat(ThreadStore store) implements Strategy {
    @Override
    public String name() {
      return "pleat";
    }

    @Override
    public Conversation open(Setup setup) {
      return EngineConversation.start(store, setup);
    }
  }

  private static PlainLoop.Rule trim(Setup setup) {
    return history -> {
      history.remove(history.oldest(history.tokens() - window(setup)));
      return done();
    };
  }

  private static Uni<Void> mask(History history) {
    history.maskAllBut(UNMASKED_STEPS);
    return done();
  }

  /** Trimming and summaries get as much room as Pleat has. */
  private static int window(Setup setup) {
    return setup.agent().policy().budget().total();
  }

  private static Uni<Void> done() {
    return Uni.createFrom().voidItem();
  }
}
