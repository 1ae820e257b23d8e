package dev.pleat.store.embedded;

import dev.pleat.async.Worker;
import dev.pleat.sql.Database;
import dev.pleat.thread.Bookmarks;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Bookmarks in SQLite. */
record BookmarkRows(Database database, GroupCommit writes) implements Bookmarks {

  @Override
  public Uni<Void> add(String key, String value, Duration life) {
    String older =
        "DELETE FROM bookmarks WHERE arrival IN (SELECT arrival FROM bookmarks WHERE key = ? ORDER BY arrival DESC LIMIT -1 OFFSET ?)";
    // Each new row clears away up to two that have run out, so none needs a sweep.
    String ended =
        "DELETE FROM bookmarks WHERE arrival IN (SELECT arrival FROM bookmarks WHERE ends < ? LIMIT 2)";
    return writes
        .write(
            sql -> {
              sql.update(
                  "INSERT INTO bookmarks (key, value, ends) VALUES (?, ?, ?)",
                  key,
                  value,
                  after(life));
              return sql.update(older, key, KEPT) + sql.update(ended, after(Duration.ZERO));
            })
        .replaceWithVoid();
  }

  @Override
  public Uni<List<String>> find(String key) {
    return texts(
        "SELECT value FROM bookmarks WHERE key = ? AND ends >= ? ORDER BY arrival DESC",
        key,
        after(Duration.ZERO));
  }

  @Override
  public Uni<Void> expireAfter(String threadId, Duration life) {
    return writes
        .write(
            sql ->
                sql.update("INSERT OR REPLACE INTO expiries VALUES (?, ?)", threadId, after(life)))
        .replaceWithVoid();
  }

  @Override
  public Uni<List<String>> expired(int limit) {
    return texts(
        "SELECT thread FROM expiries WHERE ends <= ? LIMIT ?", after(Duration.ZERO), limit);
  }

  @Override
  public Uni<Void> forget(String threadId) {
    return writes
        .write(sql -> sql.update("DELETE FROM expiries WHERE thread = ?", threadId))
        .replaceWithVoid();
  }

  private Uni<List<String>> texts(String query, Object... values) {
    return Worker.run(() -> database.read(sql -> sql.texts(query, values)));
  }

  private static long after(Duration time) {
    return Instant.now().plus(time).toEpochMilli();
  }
}
