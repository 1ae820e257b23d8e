package dev.pleat.eval.replay;

import static java.util.stream.Collectors.groupingBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * All that a replay of recordings found. As JSON, it is the baseline of a later one.
 *
 * @param budget the tokens that Pleat, trimming and summaries had for a prompt
 * @param problems what could not be replayed, each with its file and line
 * @param notes what was changed or left out so that a recording could be replayed
 */
public record ReplayReport(
    int budget,
    List<Totals> sets,
    List<String> problems,
    List<String> notes,
    List<Run> recordings) {

  /**
   * One recording under one strategy.
   *
   * @param place its file and line
   * @param fullCost what the recording costs with its full history
   */
  public record Run(
      String set, String name, String place, String strategy, long fullCost, Replayed replay) {}

  /**
   * One set under one strategy.
   *
   * @param fullCost of the recordings that this strategy got through
   * @param ratio the cost as a share of {@code fullCost}
   */
  public record Totals(
      String set, String strategy, int recordings, long fullCost, double ratio, Figures figures) {

    private static Totals of(List<Run> runs) {
      Figures sum =
          runs.stream().map(run -> run.replay().figures()).reduce(Figures::plus).orElseThrow();
      long full = runs.stream().mapToLong(Run::fullCost).sum();
      Run first = runs.get(0);
      return new Totals(
          first.set(), first.strategy(), runs.size(), full, (double) sum.cost() / full, sum);
    }
  }

  static ReplayReport of(int budget, List<Run> runs, List<String> problems, List<String> notes) {
    Map<List<String>, List<Run>> groups =
        runs.stream()
            .collect(
                groupingBy(
                    run -> List.of(run.set(), run.strategy()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return new ReplayReport(
        budget, groups.values().stream().map(Totals::of).toList(), problems, notes, runs);
  }
}
