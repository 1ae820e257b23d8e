package dev.pleat.eval.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pleat.text.Bundled;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import liqp.TemplateParser;

/** A report as one HTML page with plots, which needs no script and no network. */
public final class Plots {
  private static final int WIDTH = 400;
  private static final int HEIGHT = 160;

  private Plots() {}

  public static String page(Report report) {
    List<Map<String, Object>> bars = new ArrayList<>();
    bars.add(bars("Prompt tokens", report, each -> each.tokens().total()));
    bars.add(bars("Cache-adjusted tokens", report, each -> each.tokens().cacheAdjusted()));
    bars.add(bars("Largest prompt", report, each -> (long) each.tokens().peak()));
    Map<String, List<Score>> byScenario =
        report.runs().stream()
            .collect(
                Collectors.groupingBy(Score::scenario, LinkedHashMap::new, Collectors.toList()));
    Map<String, Object> values =
        Map.of(
            "model", report.model(),
            "note", report.note(),
            "totals", Table.totals(report),
            "bars", bars,
            "sizes", Report.SIZES.stream().map(size -> success(size, report)).toList(),
            "scenarios", byScenario.values().stream().map(Plots::scenario).toList());
    return render("eval/report.html", values);
  }

  static String render(String template, Map<String, Object> values) {
    return new TemplateParser.Builder()
        .build()
        .parse(Bundled.text(template))
        .render(new HashMap<>(values));
  }

  private static Map<String, Object> bars(
      String title, Report report, Function<Report.Totals, Long> value) {
    long most =
        Math.max(1, report.strategies().stream().mapToLong(value::apply).max().orElseThrow());
    return Map.of(
        "title",
        title,
        "rows",
        report.strategies().stream()
            .map(
                each ->
                    bar(each.strategy(), value.apply(each), most, Table.number(value.apply(each))))
            .toList());
  }

  private static Map<String, Object> success(String size, Report report) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Report.Totals each : report.strategies()) {
      Report.Rate rate = requireNonNull(each.successBySize().get(size));
      rows.add(bar(each.strategy(), rate.passed(), Math.max(1, rate.of()), Table.rate(rate)));
    }
    return Map.of("title", size, "rows", rows);
  }

  private static Map<String, Object> bar(String strategy, long value, long most, String label) {
    return Map.of("strategy", strategy, "percent", value * 100 / most, "label", label);
  }

  private static Map<String, Object> scenario(List<Score> runs) {
    int peak = Math.max(1, runs.stream().mapToInt(run -> run.tokens().peak()).max().orElseThrow());
    int calls = runs.stream().mapToInt(run -> run.prompts().size()).max().orElseThrow();
    return Map.of(
        "name", runs.get(0).scenario(),
        "size", Table.number(runs.get(0).size()),
        "peak", Table.number(peak),
        "calls", calls,
        "lines",
            runs.stream()
                .map(
                    run ->
                        Map.of(
                            "strategy",
                            run.strategy(),
                            "points",
                            points(run.prompts(), calls, peak)))
                .toList(),
        "table", Table.runs(runs),
        "faults",
            runs.stream()
                .flatMap(run -> run.faults().stream().map(fault -> run.strategy() + ": " + fault))
                .toList());
  }

  private static String points(List<Integer> prompts, int calls, int peak) {
    return IntStream.range(0, prompts.size())
        .mapToObj(
            call ->
                call * WIDTH / Math.max(1, calls - 1)
                    + ","
                    + (HEIGHT - (long) prompts.get(call) * HEIGHT / peak))
        .collect(joining(" "));
  }
}
