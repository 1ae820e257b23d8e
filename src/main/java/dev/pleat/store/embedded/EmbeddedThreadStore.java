package dev.pleat.store.embedded;

import dev.pleat.async.Worker;
import dev.pleat.sql.Database;
import dev.pleat.sql.Database.Work;
import dev.pleat.sql.Migrations;
import dev.pleat.store.Families;
import dev.pleat.thread.Bookmarks;
import dev.pleat.thread.Branching;
import dev.pleat.thread.Lease;
import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.operators.multi.processors.BroadcastProcessor;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Threads in SQLite. One process uses the file, so there is no other replica to hear from, and the
 * reply in flight is kept in memory.
 */
public final class EmbeddedThreadStore implements ThreadStore {
  private final Database database;
  private final GroupCommit writes;
  private final Families families;
  private final Map<String, InFlight> buffers = new ConcurrentHashMap<>();
  private final BroadcastProcessor<Hint> hints = BroadcastProcessor.create();

  /** Blocks while it brings the tables up to date. */
  public EmbeddedThreadStore(Database database) {
    Migrations.apply(
        database, "threads", List.of("1-threads.sql", "2-branches.sql", "3-bookmarks.sql"));
    this.database = database;
    this.writes = new GroupCommit(database);
    this.families = new Families(this, new FamilyRows(database, writes));
  }

  @Override
  public Uni<Void> checkReady() {
    return database.checkReady();
  }

  @Override
  public Uni<ThreadInfo> create(ThreadInfo thread) {
    return change(thread.id(), row -> row.create(thread));
  }

  @Override
  public Uni<Optional<ThreadInfo>> find(String threadId) {
    return query(
        sql -> sql.first("SELECT info FROM threads WHERE id = ?", ThreadRow::info, threadId));
  }

  @Override
  public Uni<Page<ThreadInfo>> list(String owner, int offset, int limit) {
    String page =
        "SELECT info FROM threads WHERE owner = ? ORDER BY posted_at DESC LIMIT ? OFFSET ?";
    return query(
        sql ->
            new Page<>(
                sql.list(page, ThreadRow::info, owner, limit, offset),
                sql.number("SELECT count(*) FROM threads WHERE owner = ?", owner)));
  }

  @Override
  public Uni<Void> delete(String threadId) {
    return change(threadId, ThreadRow::deleteIfAlone)
        .call(
            gone ->
                gone
                    ? Uni.createFrom().voidItem()
                    : families.leave(threadId, change(threadId, ThreadRow::delete)))
        .invoke(() -> buffers.remove(threadId))
        .replaceWithVoid();
  }

  @Override
  public Uni<Integer> expire(Duration age, int limit) {
    String old =
        "SELECT id FROM threads WHERE posted_at < ? AND due = 0 ORDER BY posted_at LIMIT ?";
    String delete = "DELETE FROM threads WHERE id = ? AND family IS NULL";
    return writes
        .write(
            sql -> {
              List<String> ids =
                  sql.texts(old, ThreadRow.clock() - TimeUnit.MICROSECONDS.convert(age), limit);
              Map<String, Boolean> deleted = new LinkedHashMap<>();
              for (String id : ids) {
                deleted.put(id, sql.update(delete, id) > 0);
              }
              return deleted;
            })
        .onItem()
        .transformToMulti(deleted -> Multi.createFrom().iterable(deleted.entrySet()))
        .call(thread -> thread.getValue() ? Uni.createFrom().voidItem() : delete(thread.getKey()))
        .invoke(thread -> hints.onNext(new Hint(Hint.Kind.DELETED, thread.getKey())))
        .collect()
        .with(Collectors.summingInt(thread -> 1));
  }

  @Override
  public Uni<Posted> post(String threadId, Letter letter, int maxWaiting) {
    return change(threadId, row -> row.post(letter, maxWaiting));
  }

  @Override
  public Uni<List<Letter>> inbox(String threadId) {
    String waiting =
        "SELECT id, body FROM letters WHERE thread = ? AND body IS NOT NULL ORDER BY arrival";
    return query(
        sql -> sql.list(waiting, row -> new Letter(row.getString(1), row.getString(2)), threadId));
  }

  @Override
  public Uni<List<String>> inboxIds(String threadId) {
    return query(
        sql ->
            sql.texts(
                "SELECT id FROM letters WHERE thread = ? AND body IS NOT NULL ORDER BY arrival",
                threadId));
  }

  @Override
  public Uni<Optional<String>> letter(String threadId, String id) {
    return query(
        sql ->
            sql.first(
                "SELECT body FROM letters WHERE thread = ? AND id = ?",
                row -> row.getString(1),
                threadId,
                id));
  }

  @Override
  public Uni<Optional<Lease>> acquire(String threadId, Duration time) {
    return change(threadId, row -> row.acquire(time));
  }

  @Override
  public Uni<Boolean> renew(Lease lease, Duration time) {
    return change(lease.threadId(), row -> row.renew(lease, time));
  }

  @Override
  public Uni<Boolean> release(Lease lease, Set<String> seen) {
    return change(lease.threadId(), row -> row.release(lease, seen));
  }

  @Override
  public Uni<Void> abandon(Lease lease) {
    return change(lease.threadId(), row -> row.abandon(lease)).replaceWithVoid();
  }

  @Override
  public Uni<List<String>> unattended(int limit, Set<String> except) {
    String due = "SELECT id FROM threads WHERE due = 1 AND lease_ends <= ? LIMIT ?";
    return query(sql -> sql.texts(due, ThreadRow.clock(), (long) limit + except.size()))
        .map(ids -> ids.stream().filter(id -> !except.contains(id)).limit(limit).toList());
  }

  @Override
  public Uni<Void> append(Lease lease, Write write) {
    return change(
            lease.threadId(),
            row -> {
              row.append(lease, write);
              buffers.remove(lease.threadId());
              return true;
            })
        .replaceWithVoid();
  }

  @Override
  public Uni<List<String>> read(String threadId, long after, int limit) {
    return families.read(threadId, after, limit);
  }

  @Override
  public Uni<Optional<String>> snapshot(String threadId) {
    return query(
        sql ->
            sql.first(
                "SELECT body FROM snapshots WHERE thread = ?", row -> row.getString(1), threadId));
  }

  @Override
  public Uni<Optional<String>> result(String threadId, String handle) {
    return families.result(threadId, handle);
  }

  @Override
  public Uni<OptionalLong> resultSize(String threadId, String handle) {
    String size = "SELECT octet_length(body) FROM results WHERE thread = ? AND handle = ?";
    return query(
        sql ->
            sql.first(size, row -> OptionalLong.of(row.getLong(1)), threadId, handle)
                .orElse(OptionalLong.empty()));
  }

  /**
   * Queued with the writes, so that no append can run between checking the lease and adding the
   * text.
   */
  @Override
  public Uni<Boolean> buffer(Lease lease, long position, String text) {
    return change(
        lease.threadId(),
        row ->
            row.writable(lease, position)
                && buffers
                    .computeIfAbsent(lease.threadId(), id -> new InFlight(position))
                    .add(text));
  }

  @Override
  public Uni<String> buffered(String threadId, long position) {
    return Uni.createFrom()
        .item(
            () -> {
              InFlight reply = buffers.get(threadId);
              return reply == null ? "" : reply.textAt(position);
            });
  }

  @Override
  public Multi<Hint> hints() {
    return hints.onOverflow().bufferUnconditionally();
  }

  @Override
  public Bookmarks bookmarks() {
    return new BookmarkRows(database, writes);
  }

  @Override
  public Optional<Branching> branching() {
    return Optional.of(families);
  }

  private <T> Uni<T> query(Work<T> work) {
    return Worker.run(() -> database.read(work));
  }

  private <T> Uni<T> change(String threadId, RowChange<T> change) {
    return writes.write(sql -> change.to(ThreadRow.now(sql, threadId)));
  }

  @FunctionalInterface
  private interface RowChange<T> {
    T to(ThreadRow row) throws SQLException;
  }

  /** The text so far of the reply whose start is logged at a position. */
  private static final class InFlight {
    private final long position;
    private final StringBuilder text = new StringBuilder();
    private int lengthRead = -1;

    InFlight(long position) {
      this.position = position;
    }

    /** Tells whether the text was read since it last grew. */
    synchronized boolean add(String more) {
      boolean read = lengthRead == text.length();
      text.append(more);
      return read;
    }

    synchronized String textAt(long wanted) {
      lengthRead = wanted == position ? text.length() : lengthRead;
      return wanted == position ? text.toString() : "";
    }
  }
}
