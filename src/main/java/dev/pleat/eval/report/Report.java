package dev.pleat.eval.report;

import dev.pleat.text.Bundled;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that an evaluation found. As JSON, it is the baseline of a later one.
 *
 * @param standIn whether the model was the scripted stand-in and not a language model
 */
public record Report(
    String model, boolean standIn, String note, List<Totals> strategies, List<Score> runs) {
  static final List<String> SIZES = List.of("0-20K", "20-50K", "50-100K", "100-200K", "over 200K");
  private static final List<Integer> SIZE_LIMITS = List.of(20_000, 50_000, 100_000, 200_000);

  /** How many runs succeeded, of how many. */
  public record Rate(long passed, long of) {
    static Rate over(List<Score> scores) {
      return new Rate(scores.stream().filter(Score::success).count(), scores.size());
    }
  }

  /**
   * One strategy over all the scenarios.
   *
   * @param retention the mean over the scenarios that have rules
   * @param tokens sums, except that the peak is the highest and the size at completion is the mean
   */
  public record Totals(
      String strategy,
      Rate success,
      @Nullable Double retention,
      long redundantCalls,
      long unrecordedCalls,
      Score.Use tokens,
      @Nullable BigDecimal cost,
      long millis,
      Map<String, Rate> successBySize) {}

  public static Report of(String model, boolean standIn, List<Score> runs) {
    List<Totals> totals =
        runs.stream()
            .map(Score::strategy)
            .distinct()
            .map(
                strategy ->
                    totals(
                        strategy,
                        runs.stream().filter(run -> run.strategy().equals(strategy)).toList()))
            .toList();
    String note =
        standIn
            ? Bundled.text("eval/stand-in.txt").strip()
            : "Each scenario ran once on "
                + model
                + ". A model's replies vary, so repeat a close result.";
    return new Report(model, standIn, note, totals, runs);
  }

  private static Totals totals(String strategy, List<Score> runs) {
    Score.Use tokens =
        new Score.Use(
            sum(runs, run -> run.tokens().total()),
            runs.stream().mapToInt(run -> run.tokens().peak()).max().orElseThrow(),
            (int) (sum(runs, run -> run.tokens().atCompletion()) / runs.size()),
            sum(runs, run -> run.tokens().cacheAdjusted()));
    List<Double> kept = runs.stream().flatMap(run -> Stream.ofNullable(run.retention())).toList();
    Map<String, Rate> bySize = new LinkedHashMap<>();
    SIZES.forEach(
        size ->
            bySize.put(
                size, Rate.over(runs.stream().filter(run -> sizeOf(run).equals(size)).toList())));
    return new Totals(
        strategy,
        Rate.over(runs),
        kept.isEmpty() ? null : kept.stream().collect(Collectors.averagingDouble(each -> each)),
        sum(runs, Score::redundantCalls),
        sum(runs, Score::unrecordedCalls),
        tokens,
        runs.stream()
            .flatMap(run -> Stream.ofNullable(run.cost()))
            .reduce(BigDecimal::add)
            .orElse(null),
        sum(runs, Score::millis),
        bySize);
  }

  private static String sizeOf(Score run) {
    return SIZES.get((int) SIZE_LIMITS.stream().filter(limit -> run.size() >= limit).count());
  }

  private static long sum(List<Score> runs, ToLongFunction<Score> value) {
    return runs.stream().mapToLong(value).sum();
  }
}
