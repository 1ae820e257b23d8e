package dev.pleat.store.embedded;

import dev.pleat.async.Worker;
import dev.pleat.sql.Database;
import dev.pleat.sql.Database.Work;
import dev.pleat.sql.Sql;
import dev.pleat.store.FamilyRecords;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The families of threads, in SQLite. */
record FamilyRows(Database database, GroupCommit writes) implements FamilyRecords {
  private static final String FAMILY_ID = "SELECT family FROM threads WHERE id = ?";

  @Override
  public Uni<Optional<List<String>>> ownEntries(String threadId, long after, int limit) {
    String first = "SELECT min(position) FROM entries WHERE thread = ?";
    String entries =
        "SELECT body FROM entries WHERE thread = ? AND position > ? ORDER BY position LIMIT ?";
    return query(
        sql ->
            sql.number(first, threadId) - 1 > after
                ? Optional.empty()
                : Optional.of(sql.texts(entries, threadId, after, limit)));
  }

  @Override
  public Uni<Optional<String>> ownResult(String threadId, String handle) {
    return query(
        sql ->
            text(
                sql, "SELECT body FROM results WHERE thread = ? AND handle = ?", threadId, handle));
  }

  @Override
  public Uni<Boolean> keep(String threadId, Map<String, String> texts) {
    return writes.write(sql -> ThreadRow.now(sql, threadId).keep(texts));
  }

  @Override
  public Uni<Boolean> start(ThreadInfo branch, String familyId, ThreadStore.Write write) {
    return writes.write(sql -> ThreadRow.now(sql, branch.id()).start(branch, familyId, write));
  }

  @Override
  public Uni<Optional<String>> familyId(String threadId) {
    return query(sql -> text(sql, FAMILY_ID, threadId));
  }

  @Override
  public Uni<Optional<String>> join(String threadId, String familyId) {
    return writes.write(
        sql -> {
          sql.update(
              "UPDATE threads SET family = ? WHERE id = ? AND family IS NULL", familyId, threadId);
          return text(sql, FAMILY_ID, threadId);
        });
  }

  @Override
  public Uni<String> family(String familyId) {
    return query(sql -> body(sql, familyId));
  }

  @Override
  public Uni<Boolean> swap(String familyId, String expected, String next) {
    return writes.write(
        sql -> {
          if (!body(sql, familyId).equals(expected)) {
            return false;
          }
          sql.update("REPLACE INTO families VALUES (?, ?)", familyId, next);
          sql.update("DELETE FROM families WHERE id = ? AND body = ''", familyId);
          return true;
        });
  }

  private <T> Uni<T> query(Work<T> work) {
    return Worker.run(() -> database.read(work));
  }

  private static String body(Sql sql, String familyId) throws SQLException {
    return text(sql, "SELECT body FROM families WHERE id = ?", familyId).orElse("");
  }

  private static Optional<String> text(Sql sql, String query, Object... values)
      throws SQLException {
    return sql.first(query, row -> row.getString(1), values);
  }
}
