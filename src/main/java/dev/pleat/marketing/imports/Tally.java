package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.imports.ImportReport.Problem;
import dev.pleat.tool.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts an import's rows and keeps the first of its problems. */
final class Tally {
  private static final int MOST_PROBLEMS = 100;
  private static final int MOST_NAMED = 10;

  private final ImportOptions options;
  private final Progress progress;
  private final List<Problem> problems = new ArrayList<>();
  private @Nullable String file;
  private long line;
  private long imported;
  private long skipped;
  private long bad;
  private long warnings;

  Tally(ImportOptions options, Progress progress) {
    this.options = options;
    this.progress = progress;
  }

  /** The storing of one row. */
  @FunctionalInterface
  interface Step {
    /** Says whether the row was taken in. */
    boolean run() throws SQLException;
  }

  /** Names the file that the next problems are in, where an upload holds several. */
  void within(@Nullable String name) {
    file = name;
  }

  void row(long number, Step step) throws SQLException {
    line = number;
    try {
      if (step.run()) {
        imported++;
      } else {
        skipped++;
      }
    } catch (BadRow e) {
      skipped++;
      if (++bad <= MOST_PROBLEMS) {
        problems.add(new Problem(file, line, e.getMessage(), true));
      }
      if (bad == MOST_PROBLEMS && !options.skipBadRows()) {
        throw refusal("at least " + bad + " rows");
      }
    }
    progress.rowsRead(imported + skipped);
  }

  /** Reports something about the current row. */
  void warn(String message) {
    if (++warnings <= MOST_PROBLEMS) {
      problems.add(new Problem(file, line, message, false));
    }
  }

  /** Reports something about the whole file, once. */
  void note(String message) {
    Problem note = new Problem(file, null, message, false);
    if (!problems.contains(note)) {
      problems.add(note);
    }
  }

  /** The report, or a refusal if the import must be rolled back. */
  ImportReport close() {
    file = null;
    if (bad > 0 && !options.skipBadRows()) {
      throw refusal(Texts.counted(bad, "row"));
    }
    if (imported + skipped == 0) {
      note("The file has no rows.");
    }
    long unlisted = Math.max(0, bad - MOST_PROBLEMS) + Math.max(0, warnings - MOST_PROBLEMS);
    if (unlisted > 0) {
      note(unlisted + " more problems are not listed.");
    }
    return new ImportReport(imported, skipped, List.copyOf(problems), bad, null, null);
  }

  /** The rows that could not be read, for an import that was refused. */
  ImportReport refused() {
    return new ImportReport(
        0, 0, problems.stream().filter(Problem::badRow).toList(), bad, null, null);
  }

  /** The page lists the rows in a table, so its message does without them. */
  private Refusal refusal(String rows) {
    String first =
        refused().problems().stream()
            .limit(options.fromPage() ? 0 : MOST_NAMED)
            .map(
                each ->
                    " Line "
                        + each.line()
                        + (each.file() == null ? "" : " of " + each.file())
                        + ": "
                        + each.message())
            .collect(joining());
    return Refusal.invalid(
        Advice.SKIP.after(
            (options.dryRun()
                    ? "Nothing would be imported, because "
                    : "Nothing was imported, because ")
                + rows
                + " could not be read."
                + first,
            options));
  }
}
