package dev.pleat.eval.report;

import static java.util.Objects.requireNonNull;

import dev.pleat.eval.replay.Figures;
import dev.pleat.eval.replay.ReplayReport;
import dev.pleat.tool.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What got worse since an earlier report. Time is left out: it depends on the machine's load. */
public final class Regressions {
  private Regressions() {}

  /**
   * Compares the runs that both reports have. Refuses if there is nothing to compare.
   *
   * @param tolerance the percentage by which tokens and cost may grow
   */
  public static List<String> between(Report baseline, Report now, double tolerance) {
    if (!baseline.model().equals(now.model())) {
      throw Refusal.invalid(
          "The baseline ran on "
              + baseline.model()
              + " and this run on "
              + now.model()
              + ", so they cannot be compared.");
    }
    return compare(
        baseline.runs(),
        now.runs(),
        Regressions::label,
        (old, run) -> worse(old, run, 1 + tolerance / 100),
        "scenarios");
  }

  /** The same for the sets of two replays. */
  public static List<String> between(ReplayReport baseline, ReplayReport now, double tolerance) {
    return compare(
        baseline.sets(),
        now.sets(),
        totals -> totals.set() + " under " + totals.strategy(),
        (old, totals) -> worse(old.figures(), totals.figures(), 1 + tolerance / 100),
        "sets");
  }

  private static <T> List<String> compare(
      List<T> baseline,
      List<T> now,
      Function<T, String> label,
      BiFunction<T, T, Stream<String>> worse,
      String what) {
    Map<String, T> before = new HashMap<>();
    baseline.forEach(run -> before.put(label.apply(run), run));
    List<T> shared = now.stream().filter(run -> before.containsKey(label.apply(run))).toList();
    if (shared.isEmpty()) {
      throw Refusal.invalid("The baseline has none of these " + what + " under these strategies.");
    }
    return shared.stream()
        .flatMap(
            run ->
                worse
                    .apply(requireNonNull(before.get(label.apply(run))), run)
                    .map(change -> label.apply(run) + ": " + change))
        .toList();
  }

  private static Stream<String> worse(Figures old, Figures now, double room) {
    if (old.steps() != now.steps()) {
      return Stream.of(
          "it has %d steps, and the baseline %d, so they are not the same recordings"
              .formatted(now.steps(), old.steps()));
    }
    return Stream.of(
            grew("blind steps", old.blind(), now.blind(), 1),
            grew("results cut on arrival", old.cut(), now.cut(), 1),
            grew("cache-adjusted tokens", old.cost(), now.cost(), room),
            grew("peak tokens", old.peak(), now.peak(), room))
        .flatMap(Optional::stream);
  }

  private static String label(Score run) {
    return run.scenario() + " under " + run.strategy();
  }

  private static Stream<String> worse(Score old, Score run, double room) {
    boolean forgets =
        old.retention() != null && run.retention() != null && run.retention() < old.retention();
    return Stream.of(
            when(old.success() && !run.success(), "it no longer succeeds"),
            when(
                forgets,
                "retention fell from "
                    + Table.percent(old.retention())
                    + " to "
                    + Table.percent(run.retention())),
            grew("redundant calls", old.redundantCalls(), run.redundantCalls(), 1),
            grew("unrecorded calls", old.unrecordedCalls(), run.unrecordedCalls(), 1),
            grew("total tokens", old.tokens().total(), run.tokens().total(), room),
            grew("peak tokens", old.tokens().peak(), run.tokens().peak(), room),
            grew(
                "tokens at completion",
                old.tokens().atCompletion(),
                run.tokens().atCompletion(),
                room),
            grew(
                "cache-adjusted tokens",
                old.tokens().cacheAdjusted(),
                run.tokens().cacheAdjusted(),
                room),
            grew("cost", old.cost(), run.cost(), room))
        .flatMap(Optional::stream);
  }

  private static Optional<String> grew(
      String what, @Nullable Number old, @Nullable Number now, double room) {
    return when(
        old != null && now != null && now.doubleValue() > old.doubleValue() * room,
        what + " rose from " + old + " to " + now);
  }

  private static Optional<String> when(boolean worse, String words) {
    return worse ? Optional.of(words) : Optional.empty();
  }
}
