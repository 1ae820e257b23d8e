package dev.pleat.usage;

import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.text.Bundled;
import dev.pleat.thread.Charge;
import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadInfo;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Adds up model calls in the SQL database. Charges gather in memory and are written together each
 * second, so that no model call waits for a write. Where a limit is set, a call does wait for its
 * charge to be written, but only briefly.
 */
public final class UsageLedger implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(UsageLedger.class);
  private static final String ADD = Bundled.text("sql/usage/add.sql");
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  /** Replicas lock rows in the same order, so they cannot deadlock. */
  private static final Comparator<Key> ROW_ORDER =
      Comparator.comparing(Key::day).thenComparing(Key::user).thenComparing(Key::agent);

  private final Database database;
  private final Clock clock;
  private final DailyLimit limit;
  private final ScheduledExecutorService writer =
      Executors.newSingleThreadScheduledExecutor(UsageLedger::daemon);
  private Map<Key, Totals> unwritten = new TreeMap<>(ROW_ORDER);

  private record Key(LocalDate day, String user, String agent) {}

  public UsageLedger(Database database, Clock clock, DailyLimit limit) {
    this.database = database.express();
    this.clock = clock;
    this.limit = limit;
    Migrations.apply(this.database, "usage", List.of("1-usage.sql"));
    var unused = writer.scheduleWithFixedDelay(this::write, 1, 1, TimeUnit.SECONDS);
  }

  /** Never fails: what cannot be written now is kept for the next try. */
  public Uni<Void> charge(ThreadInfo thread, Charge charge) {
    add(new Key(today(), thread.owner(), thread.agent()), Totals.of(charge));
    return limit.isSet() ? written() : Uni.createFrom().voidItem();
  }

  /** Why a user may make no more model calls today, if that is so. */
  public Uni<Optional<String>> limitReached(String user) {
    if (!limit.isSet()) {
      return Uni.createFrom().item(Optional.empty());
    }
    return read(UsageQuery.of(user, today()), 0, 1)
        .map(
            page ->
                page.items().stream().findFirst().flatMap(row -> limit.reachedBy(row.totals())));
  }

  public boolean limitsCost() {
    return limit.cost() != null;
  }

  public Uni<Page<UsageQuery.Row>> find(UsageQuery query, int offset, int most) {
    return written().chain(() -> read(query, offset, most));
  }

  public LocalDate today() {
    return LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
  }

  /** Writes what is left. Blocks. */
  @Override
  public void close() {
    writer.shutdown();
    write();
  }

  private Uni<Page<UsageQuery.Row>> read(UsageQuery query, int offset, int most) {
    return database.run(() -> database.read(sql -> query.run(sql, offset, most)));
  }

  /** Gives up waiting if the database is slow. */
  private Uni<Void> written() {
    return Uni.createFrom()
        .completionStage(() -> CompletableFuture.runAsync(this::write, writer))
        .ifNoItem()
        .after(LONGEST_WAIT)
        .fail()
        .onFailure()
        .recoverWithNull()
        .emitOn(Infrastructure.getDefaultWorkerPool());
  }

  private synchronized void add(Key key, Totals totals) {
    unwritten.merge(key, totals, Totals::plus);
  }

  private synchronized Map<Key, Totals> take() {
    Map<Key, Totals> taken = unwritten;
    unwritten = new TreeMap<>(ROW_ORDER);
    return taken;
  }

  private void write() {
    Map<Key, Totals> batch = take();
    if (batch.isEmpty()) {
      return;
    }
    try {
      database.changeAtOnce(
          sql -> {
            for (Map.Entry<Key, Totals> each : batch.entrySet()) {
              Key key = each.getKey();
              sql.update(
                  ADD,
                  Stream.concat(
                          Stream.of(key.day().toString(), key.user(), key.agent()),
                          each.getValue().values().stream())
                      .toArray());
            }
          });
    } catch (RuntimeException failure) {
      LOG.warnf("Usage could not be written, and is kept for the next try: %s", failure);
      batch.forEach(this::add);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "usage-writer");
    thread.setDaemon(true);
    return thread;
  }
}
