package dev.pleat.eval.report;

import static java.util.stream.Collectors.joining;

import dev.pleat.eval.replay.Figures;
import dev.pleat.eval.replay.ReplayReport;
import dev.pleat.text.Bundled;
import jakarta.ws.rs.HEAD;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The figures of a replay, for the terminal and as a page. */
public final class ReplayTable {
  /** The terminal shows this many notes. The page and the JSON have all of them. */
  private static final int MOST_NOTES = 10;

  private static final List<String> HEAD =
      List.of(
          "Strategy",
          "Cost",
          "Blind steps",
          "Cut on arrival",
          "Peak",
          "Reading back",
          "Recordings");

  private ReplayTable() {}

  public static String text(ReplayReport report) {
    List<String> parts = new ArrayList<>(List.of(legend(report)));
    bySet(report).forEach((set, rows) -> parts.add(set + "\n" + Table.aligned(rows)));
    List<String> notes = report.notes();
    if (!notes.isEmpty()) {
      String more =
          notes.size() > MOST_NOTES
              ? "\n... and " + (notes.size() - MOST_NOTES) + " more in the report."
              : "";
      parts.add(notes.stream().limit(MOST_NOTES).collect(joining("\n", "Notes\n", more)));
    }
    if (!report.problems().isEmpty()) {
      parts.add("Not replayed\n" + String.join("\n", report.problems()));
    }
    return String.join("\n\n", parts) + "\n";
  }

  public static String page(ReplayReport report) {
    List<Map<String, Object>> sets = new ArrayList<>();
    bySet(report).forEach((set, rows) -> sets.add(Map.of("name", set, "rows", rows)));
    return Plots.render(
        "eval/replay.html",
        Map.of(
            "legend", legend(report),
            "sets", sets,
            "problems", report.problems(),
            "notes", report.notes()));
  }

  private static String legend(ReplayReport report) {
    return Bundled.text("eval/replay.txt").strip().formatted(Table.number(report.budget()));
  }

  private static Map<String, List<List<String>>> bySet(ReplayReport report) {
    Map<String, List<List<String>>> tables = new LinkedHashMap<>();
    for (ReplayReport.Totals totals : report.sets()) {
      tables.computeIfAbsent(totals.set(), set -> new ArrayList<>(List.of(HEAD))).add(row(totals));
    }
    return tables;
  }

  private static List<String> row(ReplayReport.Totals totals) {
    Figures figures = totals.figures();
    return List.of(
        totals.strategy(),
        times(totals.ratio()),
        figures.blind() + " of " + figures.copying(),
        figures.cut() == null ? "-" : figures.cut() + " of " + figures.results(),
        Table.number(figures.peak()),
        "+" + times((double) figures.readBack() / totals.fullCost()),
        Table.number(totals.recordings()));
  }

  private static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }
}
