package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pleat.json.Json;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The imports that have been tried, of which the latest can be undone, one after another. */
public final class History {
  private static final int UNDOABLE = 5;
  private static final int REMEMBERED = 1_000;
  private static final String ENTRIES =
      "SELECT i.*, (SELECT MAX(id) FROM imports WHERE undoable = 1) AS latest FROM imports i ";

  private final Shop shop;

  /**
   * One import.
   *
   * @param name the file's, if it was given
   * @param state {@code done}, {@code failed} or {@code undone}
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Entry(
      long number,
      Kind kind,
      @Nullable String name,
      Instant at,
      String state,
      boolean canUndo,
      ImportReport report,
      @Nullable String failure) {}

  History(Shop shop) {
    this.shop = shop;
  }

  /** The newest first. */
  public Page<Entry> list(int offset, int limit) {
    return shop.read(
        sql ->
            new Page<>(
                sql.list(
                    ENTRIES + "ORDER BY id DESC LIMIT ? OFFSET ?", History::read, limit, offset),
                sql.number("SELECT COUNT(*) FROM imports")));
  }

  /** Undoes an import, which must be the latest that stands. */
  public Entry undo(long number) {
    Entry undone =
        shop.write(
            sql -> {
              checkUndoable(sql, find(sql, number));
              Undo.restore(sql, number);
              sql.update("UPDATE imports SET state = 'undone' WHERE id = ?", number);
              return find(sql, number);
            });
    shop.refreshTotals();
    return undone;
  }

  /**
   * Drops the copies that undoing needs, and takes these texts out of the reports, which quote
   * rows. No earlier import can be undone afterwards.
   */
  public static void erase(Sql sql, Collection<String> texts) throws SQLException {
    Undo.forgetAllBut(sql, 0);
    if (texts.isEmpty()) {
      return;
    }
    Pattern quoted =
        Pattern.compile(
            texts.stream()
                .map(Pattern::quote)
                .collect(joining("|", "(?iu)(?<![\\p{L}\\p{N}])(", ")(?![\\p{L}\\p{N}])")));
    UnaryOperator<String> hide = text -> quoted.matcher(text).replaceAll("[erased]");
    for (Entry entry : sql.list(ENTRIES, History::read)) {
      ImportReport report = entry.report().reworded(hide);
      String failure = entry.failure() == null ? null : hide.apply(entry.failure());
      if (!report.equals(entry.report()) || !Objects.equals(failure, entry.failure())) {
        sql.update(
            "UPDATE imports SET report = ?, failure = ? WHERE id = ?",
            Json.write(report),
            failure,
            entry.number());
      }
    }
  }

  private static void checkUndoable(Sql sql, Entry entry) throws SQLException {
    if (entry.canUndo()) {
      return;
    }
    String reason;
    if (!entry.state().equals("done")) {
      reason =
          entry.failure() == null ? "has already been undone." : "failed, so it changed nothing.";
    } else if (sql.number("SELECT undoable FROM imports WHERE id = ?", entry.number()) == 1) {
      reason = "is not the latest. Undo the later ones first.";
    } else {
      reason = "can no longer be undone. Import a corrected file instead.";
    }
    throw Refusal.conflict("Import " + entry.number() + " " + reason);
  }

  /** Starts an entry, before the import changes anything, and gives its number. */
  long begin(Sql sql, Kind kind, @Nullable String name) throws SQLException {
    long number = Shop.next(sql, "imports");
    sql.update(
        """
        INSERT INTO imports (id, kind, name, finished_at, state, undoable, report, complete_to, currency)
        VALUES (?, ?, ?, 0, '', 0, '', (SELECT complete_to FROM shop), (SELECT currency FROM shop))""",
        number,
        kind.key(),
        name);
    return number;
  }

  /** Completes an entry, with the reason if nothing was imported. */
  void end(Sql sql, long number, ImportReport report, @Nullable String failure)
      throws SQLException {
    sql.update(
        "UPDATE imports SET finished_at = ?, state = ?, undoable = ?, report = ?, failure = ? WHERE id = ?",
        shop.clock().instant().getEpochSecond(),
        failure == null ? "done" : "failed",
        failure == null ? 1 : 0,
        Json.write(report),
        failure,
        number);
    Undo.forgetAllBut(sql, UNDOABLE);
    sql.update("DELETE FROM imports WHERE id <= ? AND undoable = 0", number - REMEMBERED);
  }

  private static Entry find(Sql sql, long number) throws SQLException {
    return sql.first(ENTRIES + "WHERE id = ?", History::read, number)
        .orElseThrow(() -> Refusal.notFound("There is no import " + number + "."));
  }

  private static Entry read(ResultSet row) throws SQLException {
    return new Entry(
        row.getLong("id"),
        Kind.of(row.getString("kind")),
        row.getString("name"),
        Instant.ofEpochSecond(row.getLong("finished_at")),
        row.getString("state"),
        row.getLong("id") == row.getLong("latest"),
        Json.read(row.getString("report"), ImportReport.class),
        row.getString("failure"));
  }
}
