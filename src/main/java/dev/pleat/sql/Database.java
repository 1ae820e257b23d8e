package dev.pleat.sql;

import dev.pleat.async.Pool;
import dev.pleat.async.Unavailable;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A SQL database. Its methods block, so they belong on a {@link Pool}, such as {@link #run}'s.
 *
 * <p>A read sees one snapshot and never waits for a write. Writes with the same key run one at a
 * time, also across replicas, so what a write has read of its key's rows stays true until it
 * commits. SQLite runs all of a file's writes one at a time.
 */
public final class Database implements AutoCloseable {
  private static final int READERS = 8;
  private static final int EXPRESS_READERS = 2;
  private static final int KEYED_WRITERS = 3;
  private static final String ONE_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ";

  /** The advisory lock of long writes. It is "pleat" in ASCII. */
  private static final long LONG_WRITES = 0x706c656174L;

  private static final long BRIEF_WRITES = LONG_WRITES + 1;
  private static final String LOCK_TIMED_OUT = "55P03";

  private final Dialect dialect;
  private final Connections readers;
  private final Connections writer;
  private final Connections briefWriter;
  private final Connections keyedWriters;
  private final Connections probes;
  private final Pool threads = new Pool("sql", READERS);
  private final Pool probeThreads = new Pool("probe", 1);
  private final WriteCheck writeCheck;
  private final Supplier<Database> openExpress;
  private volatile @Nullable Database express;

  private Database(
      Dialect dialect,
      String url,
      Map<String, String> settings,
      int readers,
      @Nullable Path file,
      Supplier<Database> openExpress) {
    this.dialect = dialect;
    this.readers = new Connections(dialect, url, settings, readers);
    this.writer = new Connections(dialect, url, settings, 1);
    this.briefWriter =
        dialect == Dialect.SQLITE ? writer : new Connections(dialect, url, settings, 1);
    this.keyedWriters =
        dialect == Dialect.SQLITE ? writer : new Connections(dialect, url, settings, KEYED_WRITERS);
    this.probes = new Connections(dialect, url, settings, 1);
    this.writeCheck = new WriteCheck(file);
    this.openExpress = openExpress;
  }

  /** The body of a transaction. */
  @FunctionalInterface
  public interface Work<T> {
    T in(Sql sql) throws SQLException;
  }

  /** The body of a transaction that gives nothing back. */
  @FunctionalInterface
  public interface Change {
    void in(Sql sql) throws SQLException;

    default Work<Boolean> asWork() {
      return sql -> {
        in(sql);
        return true;
      };
    }
  }

  /** Opens or makes a SQLite file. */
  public static Database sqlite(Path file) {
    return new Database(
        Dialect.SQLITE,
        "jdbc:sqlite:" + file.toUri(),
        Map.of("journal_mode", "WAL", "foreign_keys", "true", "busy_timeout", "30000"),
        READERS,
        file,
        () -> sqlite(file.resolveSibling(expressFile(String.valueOf(file.getFileName())))));
  }

  /** The name of the file that holds a SQLite file's {@link #express} tables. */
  public static String expressFile(String name) {
    return name.replaceFirst("\\.db$", "") + "-express.db";
  }

  /**
   * A PostgreSQL database. No connection is made until one is needed.
   *
   * @param url {@code postgres://user:password@host/name} or {@code jdbc:postgresql://...}
   */
  public static Database postgres(String url) {
    return postgres(PostgresAddress.parse(url), READERS);
  }

  private static Database postgres(PostgresAddress address, int readers) {
    return new Database(
        Dialect.POSTGRESQL,
        address.jdbcUrl(),
        address.settings(),
        readers,
        null,
        () -> postgres(address, EXPRESS_READERS));
  }

  public Dialect dialect() {
    return dialect;
  }

  /**
   * The place for small tables whose users must never wait behind a long transaction, such as an
   * import. It is another SQLite file, or other connections to the same PostgreSQL database. Its
   * transactions must be brief and must have a key or be {@linkplain #changeAtOnce at once}. They
   * cannot use this database's tables. It closes when this does.
   */
  public synchronized Database express() {
    if (express == null) {
      express = openExpress.get();
    }
    return express;
  }

  /**
   * Runs work that uses this database on its own threads, where a slow database delays no other.
   */
  public <T> Uni<T> run(Supplier<T> work) {
    return threads.run(work);
  }

  /** Runs queries that change nothing. */
  public <T> T read(Work<T> work) {
    return transact(readers, sql -> sql.update(ONE_SNAPSHOT), work);
  }

  /**
   * Runs a transaction, which commits unless it throws. It takes turns with all others that have no
   * key. Transactions do not nest.
   */
  public <T> T write(Work<T> work) {
    return transact(
        writer,
        sql -> {
          lock(sql, "?", LONG_WRITES);
          lock(sql, "?", BRIEF_WRITES);
        },
        work);
  }

  /**
   * The same, but on PostgreSQL it takes turns only with writes of this key.
   *
   * @param key names the rows that it depends on, such as {@code facts/ann}
   */
  public <T> T write(String key, Work<T> work) {
    return transact(keyedWriters, sql -> lock(sql, "hashtextextended(?, 0)", key), work);
  }

  /**
   * The same as {@link #write(Work)}, but on PostgreSQL {@linkplain #writeBriefly brief writes} go
   * on meanwhile. It commits between two of them, so each sees all of it or none. It must lock any
   * row that it reads and that a brief write could change.
   */
  public <T> T writeAtLength(Work<T> work) {
    return transact(
        writer,
        sql -> lock(sql, "?", LONG_WRITES),
        sql -> {
          T result = work.in(sql);
          if (dialect == Dialect.POSTGRESQL) {
            lock(sql, "?", BRIEF_WRITES);
          }
          return result;
        });
  }

  /**
   * The same as {@link #write(Work)}, but on PostgreSQL it waits for a {@linkplain #writeAtLength
   * long write} only if that has one of its rows. It is then rolled back, so that it holds nobody
   * up, and run again afterwards. So the work must change nothing outside the database.
   */
  public <T> T writeBriefly(Work<T> work) {
    try {
      return transact(
          briefWriter,
          sql -> {
            lock(sql, "?", BRIEF_WRITES);
            sql.update("SET LOCAL lock_timeout = '25ms'");
          },
          work);
    } catch (IllegalStateException e) {
      if (e.getCause() instanceof SQLException cause
          && LOCK_TIMED_OUT.equals(cause.getSQLState())) {
        return write(work);
      }
      throw e;
    }
  }

  /** The same as {@link #writeBriefly}, with no result. */
  public void changeBriefly(Change change) {
    writeBriefly(change.asWork());
  }

  /** The same as {@link #write(Work)}, with no result. */
  public void change(Change change) {
    write(change.asWork());
  }

  /**
   * A write that depends on nothing that it reads, such as an upsert. On PostgreSQL it waits only
   * for the rows that it changes.
   */
  public void changeAtOnce(Change change) {
    transact(keyedWriters, Database::limitStalls, change.asWork());
  }

  /** Fails unless the database answers. It does not queue behind reads or writes. */
  public void ping() {
    transact(probes, sql -> {}, sql -> sql.number("SELECT 1"));
  }

  /** Fails with {@link Unavailable} unless the database answers and has room for writes. */
  public Uni<Void> checkReady() {
    return probeThreads
        .run(
            () -> {
              ping();
              writeCheck.check(this);
              Optional.ofNullable(express).ifPresent(other -> other.writeCheck.check(other));
              return true;
            })
        .replaceWithVoid();
  }

  @Override
  public void close() {
    readers.close();
    writer.close();
    if (dialect == Dialect.POSTGRESQL) {
      briefWriter.close();
      keyedWriters.close();
    }
    probes.close();
    Optional.ofNullable(express).ifPresent(Database::close);
  }

  private static void lock(Sql sql, String expression, Object key) throws SQLException {
    limitStalls(sql);
    sql.number("SELECT 1 FROM pg_advisory_xact_lock(" + expression + ")", key);
  }

  /** A replica that freezes while it holds a lock must not keep the others waiting for ever. */
  private static void limitStalls(Sql sql) throws SQLException {
    sql.update("SET LOCAL idle_in_transaction_session_timeout = '30s'");
  }

  private <T> T transact(Connections connections, Change postgresSetup, Work<T> work) {
    try {
      return connections.transact(
          sql -> {
            if (dialect == Dialect.POSTGRESQL) {
              postgresSetup.in(sql);
            }
            return work.in(sql);
          });
    } catch (SQLException e) {
      String message = "The database failed: " + e.getMessage();
      Optional<Unavailable> outage =
          dialect.outageOf(e).map(reason -> new Unavailable(reason, message, e));
      outage.ifPresent(writeCheck::note);
      throw outage.isPresent() ? outage.get() : new IllegalStateException(message, e);
    }
  }
}
