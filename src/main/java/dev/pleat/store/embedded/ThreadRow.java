package dev.pleat.store.embedded;

import dev.pleat.json.Json;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Fenced;
import dev.pleat.thread.Lease;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore.Letter;
import dev.pleat.thread.ThreadStore.Posted;
import dev.pleat.thread.ThreadStore.Write;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * The changes that can be made to one thread, within a transaction.
 *
 * @param now microseconds since the epoch
 */
record ThreadRow(Sql sql, String id, long now) {
  private static final String HELD = " WHERE id = ? AND lease = ? AND lease_ends > ?";

  static ThreadRow now(Sql sql, String id) {
    return new ThreadRow(sql, id, clock());
  }

  static long clock() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }

  ThreadInfo create(ThreadInfo thread) throws SQLException {
    sql.update(
        "INSERT INTO threads (id, owner, info, posted_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        id,
        thread.owner(),
        Json.write(thread),
        now);
    return sql.first("SELECT info FROM threads WHERE id = ?", ThreadRow::info, id).orElseThrow();
  }

  static ThreadInfo info(ResultSet row) throws SQLException {
    return Json.read(row.getString("info"), ThreadInfo.class);
  }

  /** Makes a branch, unless its id is taken. */
  boolean start(ThreadInfo branch, String familyId, Write write) throws SQLException {
    if (exists()) {
      return false;
    }
    create(branch);
    sql.update("UPDATE threads SET family = ? WHERE id = ?", familyId, id);
    for (String letter : write.consumed()) {
      sql.update("INSERT INTO letters (thread, id) VALUES (?, ?)", id, letter);
    }
    write(write);
    return true;
  }

  boolean keep(Map<String, String> texts) throws SQLException {
    boolean exists = exists();
    if (exists) {
      store(texts);
    }
    return exists;
  }

  boolean delete() throws SQLException {
    return sql.update("DELETE FROM threads WHERE id = ?", id) > 0;
  }

  /** Deletes the thread unless it has a family. Tells whether it is gone. */
  boolean deleteIfAlone() throws SQLException {
    sql.update("DELETE FROM threads WHERE id = ? AND family IS NULL", id);
    return !exists();
  }

  Posted post(Letter letter, int maxWaiting) throws SQLException {
    if (!exists()) {
      return Posted.NO_THREAD;
    }
    if (sql.number("SELECT 1 FROM letters WHERE thread = ? AND id = ?", id, letter.id()) == 1) {
      return Posted.REPEAT;
    }
    if (waiting().size() >= maxWaiting) {
      return Posted.FULL;
    }
    sql.update(
        "INSERT INTO letters (thread, id, body) VALUES (?, ?, ?)", id, letter.id(), letter.body());
    sql.update("UPDATE threads SET due = 1, posted_at = ? WHERE id = ?", now, id);
    return Posted.STORED;
  }

  Optional<Lease> acquire(Duration time) throws SQLException {
    Lease lease = new Lease(id, UUID.randomUUID().toString());
    int taken =
        sql.update(
            "UPDATE threads SET due = 1, lease = ?, lease_ends = ? WHERE id = ? AND lease_ends <= ?",
            lease.token(),
            after(time),
            id,
            now);
    return taken == 0 ? Optional.empty() : Optional.of(lease);
  }

  boolean renew(Lease lease, Duration time) throws SQLException {
    String renewal = "UPDATE threads SET lease_ends = ?" + HELD;
    return sql.update(renewal, after(time), id, lease.token(), now) > 0;
  }

  boolean release(Lease lease, Set<String> seen) throws SQLException {
    if (head(lease).isPresent() && !seen.containsAll(waiting())) {
      return false;
    }
    String release = "UPDATE threads SET due = 0, lease = NULL, lease_ends = 0" + HELD;
    sql.update(release, id, lease.token(), now);
    return true;
  }

  boolean abandon(Lease lease) throws SQLException {
    String abandonment = "UPDATE threads SET lease = NULL, lease_ends = 0" + HELD;
    return sql.update(abandonment, id, lease.token(), now) > 0;
  }

  /** Whether the lease is live and the log ends at the position. */
  boolean writable(Lease lease, long position) throws SQLException {
    return head(lease).equals(Optional.of(position));
  }

  void append(Lease lease, Write write) throws SQLException {
    if (!writable(lease, write.expected())) {
      throw new Fenced(id);
    }
    write(write);
  }

  private void write(Write write) throws SQLException {
    long head = write.expected();
    for (String entry : write.entries()) {
      head++;
      sql.update("INSERT INTO entries VALUES (?, ?, ?)", id, head, entry);
    }
    sql.update("UPDATE threads SET head = ? WHERE id = ?", head, id);
    store(write.results());
    for (String letter : write.consumed()) {
      sql.update("UPDATE letters SET body = NULL WHERE thread = ? AND id = ?", id, letter);
    }
    if (write.snapshot() != null) {
      sql.update("REPLACE INTO snapshots VALUES (?, ?)", id, write.snapshot());
    }
  }

  private void store(Map<String, String> texts) throws SQLException {
    for (var text : texts.entrySet()) {
      sql.update("REPLACE INTO results VALUES (?, ?, ?)", id, text.getKey(), text.getValue());
    }
  }

  private boolean exists() throws SQLException {
    return sql.number("SELECT 1 FROM threads WHERE id = ?", id) == 1;
  }

  private Optional<Long> head(Lease lease) throws SQLException {
    return sql.first(
        "SELECT head FROM threads" + HELD, row -> row.getLong(1), id, lease.token(), now);
  }

  private List<String> waiting() throws SQLException {
    return sql.texts(
        "SELECT id FROM letters WHERE thread = ? AND body IS NOT NULL ORDER BY arrival", id);
  }

  private long after(Duration time) {
    return now + TimeUnit.MICROSECONDS.convert(time);
  }
}
