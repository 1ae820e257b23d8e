package dev.pleat.agent.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.thread.Event.Retry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RetriesTest {
  private static final Limits USUAL =
      new Limits(
          Duration.ofMinutes(5),
          4,
          Duration.ofMillis(500),
          Duration.ZERO,
          1,
          1,
          1,
          1,
          Duration.ofMinutes(2),
          Duration.ofMinutes(1));
  private final ModelFailure down = new ModelFailure(Kind.TEMPORARY, "No answer.");
  private final ModelFailure wrongKey = new ModelFailure(Kind.PERMANENT, "No.");

  @Test
  void overloadIsWaitedOutForTwoMinutes() {
    List<Retry> retries =
        untilGivenUp(Map.of("a", new ModelFailure(Kind.TEMPORARY, "", null, 529)));

    assertThat(retries)
        .extracting(Retry::delayMillis)
        .containsExactly(500L, 1000L, 2000L, 4000L, 8000L, 16_000L, 30_000L, 30_000L, 30_000L);
  }

  @Test
  void aServerThatIsDownGetsOnlyItsAttempts() {
    assertThat(untilGivenUp(Map.of("a", down))).extracting(Retry::attempt).containsExactly(2, 3, 4);
  }

  @Test
  void theProvidersDelayIsKeptUnlessItIsBeyondAllPatience() {
    assertThat(untilGivenUp(Map.of("a", asking(40))))
        .extracting(Retry::delayMillis)
        .containsExactly(40_000L, 40_000L, 40_000L);
    assertThat(untilGivenUp(Map.of("a", asking(3_600)))).isEmpty();
    assertThat(untilGivenUp(Map.of("a", asking(0)))).hasSize(9);
  }

  @Test
  void aFallbackIsTriedAtOnceAndTheFirstModelNoSoonerThanItAsked() {
    assertThat(untilGivenUp(Map.of("a", asking(40), "b", down)))
        .extracting(Retry::model, Retry::delayMillis)
        .startsWith(
            tuple("b", 0L),
            tuple("b", 500L),
            tuple("b", 1000L),
            tuple("b", 2000L),
            tuple("a", 36_500L));
  }

  @Test
  void aModelThatRefusesIsNotTriedAgain() {
    assertThat(untilGivenUp(Map.of("a", wrongKey, "b", down)))
        .extracting(Retry::model)
        .containsExactly("b", "b", "b", "b");
  }

  private static ModelFailure asking(int seconds) {
    return new ModelFailure(Kind.TEMPORARY, "Slow down.", Duration.ofSeconds(seconds), 429);
  }

  /** The retries, where each model always fails in the same way. */
  private static List<Retry> untilGivenUp(Map<String, ModelFailure> failures) {
    List<String> models = List.copyOf(new TreeMap<>(failures).keySet());
    List<Retry> retries = new ArrayList<>();
    for (String model = "a"; ; ) {
      Optional<Retry> next = Retries.after(failures.get(model), model, models, retries, USUAL, 1);
      if (next.isEmpty()) {
        return retries;
      }
      retries.add(next.get());
      model = next.get().model();
    }
  }
}
