package dev.pleat.eval.report;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A report's figures as rows of text, for the terminal and the page. The first row is the head. */
public final class Table {
  private static final List<String> MEASURES =
      List.of(
          "Success",
          "Retention",
          "Redundant",
          "Unrecorded",
          "Tokens",
          "Peak",
          "At end",
          "Cache-adjusted",
          "Cost",
          "Seconds");

  private Table() {}

  public static String text(Report report) {
    return "Model: %s\n%s\n\n%s\n\nSuccess by the size of the recording, in tokens\n%s\n"
        .formatted(report.model(), report.note(), aligned(totals(report)), aligned(bySize(report)));
  }

  static List<List<String>> totals(Report report) {
    return table(
        MEASURES,
        report.strategies().stream()
            .map(
                each ->
                    row(
                        each.strategy(),
                        measures(
                            rate(each.success()),
                            each.retention(),
                            each.redundantCalls(),
                            each.unrecordedCalls(),
                            each.tokens(),
                            each.cost(),
                            each.millis()))));
  }

  static List<List<String>> runs(List<Score> runs) {
    return table(
        MEASURES,
        runs.stream()
            .map(
                each ->
                    row(
                        each.strategy(),
                        measures(
                            each.success() ? "yes" : "no",
                            each.retention(),
                            each.redundantCalls(),
                            each.unrecordedCalls(),
                            each.tokens(),
                            each.cost(),
                            each.millis()))));
  }

  static List<List<String>> bySize(Report report) {
    return table(
        Report.SIZES,
        report.strategies().stream()
            .map(
                each ->
                    row(each.strategy(), each.successBySize().values().stream().map(Table::rate))));
  }

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** Rounded down, so that 100% means all. */
  static String percent(@Nullable Double share) {
    return share == null ? "-" : (int) (share * 100) + "%";
  }

  static String rate(Report.Rate rate) {
    return rate.of() == 0 ? "-" : rate.passed() + "/" + rate.of();
  }

  private static Stream<String> measures(
      String success,
      @Nullable Double retention,
      long redundant,
      long unrecorded,
      Score.Use tokens,
      @Nullable BigDecimal cost,
      long millis) {
    return Stream.of(
        success,
        percent(retention),
        number(redundant),
        number(unrecorded),
        number(tokens.total()),
        number(tokens.peak()),
        number(tokens.atCompletion()),
        number(tokens.cacheAdjusted()),
        cost == null ? "-" : String.format(Locale.ROOT, "%.4f", cost),
        String.format(Locale.ROOT, "%.1f", millis / 1000.0));
  }

  private static List<String> row(String strategy, Stream<String> cells) {
    return Stream.concat(Stream.of(strategy), cells).toList();
  }

  private static List<List<String>> table(List<String> head, Stream<List<String>> rows) {
    return Stream.concat(
            Stream.of(Stream.concat(Stream.of("Strategy"), head.stream()).toList()), rows)
        .toList();
  }

  static String aligned(List<List<String>> rows) {
    String format =
        IntStream.range(0, rows.get(0).size())
            .mapToObj(
                column ->
                    (column == 0 ? "%-" : "%")
                        + rows.stream()
                            .mapToInt(row -> row.get(column).length())
                            .max()
                            .orElseThrow()
                        + "s")
            .collect(joining("  "));
    return rows.stream().map(row -> format.formatted(row.toArray())).collect(joining("\n"));
  }
}
