package dev.pleat.sql;

import dev.pleat.async.Worker;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A SQL database. Its methods block, so they belong on a {@link Worker}.
 *
 * <p>Both kinds isolate alike. A read sees one moment and waits for nobody. Writes take turns, also
 * across replicas, so what a write has read stays true until it commits.
 */
public final class Database implements AutoCloseable {
  private static final int READERS = 8;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final Duration LONGEST_PROBE = Duration.ofSeconds(30);

  /** Any number would do that no other user of the database locks. This one spells "pleat". */
  private static final long WRITERS_TURN = 0x706c656174L;

  private final Dialect dialect;
  private final AgroalDataSource readers;
  private final AgroalDataSource writers;
  private final AgroalDataSource probes;

  private Database(Dialect dialect, String url, Map<String, String> settings) {
    this.dialect = dialect;
    this.readers = pool(url, settings, READERS, LONGEST_WAIT);
    this.writers = pool(url, settings, 1, LONGEST_WAIT);
    this.probes = pool(url, settings, 1, LONGEST_PROBE);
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
  }

  /** Opens or makes a SQLite file. */
  public static Database sqlite(Path file) {
    return new Database(
        Dialect.SQLITE,
        "jdbc:sqlite:" + file.toUri(),
        Map.of("journal_mode", "WAL", "foreign_keys", "true", "busy_timeout", "30000"));
  }

  /**
   * A PostgreSQL database. No connection is made until one is needed.
   *
   * @param url {@code postgres://user:password@host/name} or {@code jdbc:postgresql://...}
   */
  public static Database postgres(String url) {
    PostgresAddress address = PostgresAddress.parse(url);
    return new Database(Dialect.POSTGRESQL, address.jdbcUrl(), address.settings());
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Runs queries that change nothing. */
  public <T> T read(Work<T> work) {
    return transact(
        readers,
        sql -> {
          if (dialect == Dialect.POSTGRESQL) {
            sql.update("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
          }
          return work.in(sql);
        });
  }

  /** Runs a transaction, which commits unless it throws. Transactions do not nest. */
  public <T> T write(Work<T> work) {
    return transact(
        writers,
        sql -> {
          if (dialect == Dialect.POSTGRESQL) {
            // A replica that freezes during its turn must not keep the others waiting for ever.
            sql.update("SET LOCAL idle_in_transaction_session_timeout = '30s'");
            sql.number("SELECT 1 FROM pg_advisory_xact_lock(?)", WRITERS_TURN);
          }
          return work.in(sql);
        });
  }

  /** The same as {@link #write}, with no result. */
  public void change(Change change) {
    write(
        sql -> {
          change.in(sql);
          return true;
        });
  }

  /** Fails unless the database answers. It does not queue behind reads or writes. */
  public void ping() {
    transact(probes, sql -> sql.number("SELECT 1"));
  }

  /** Runs blocking work off the event loop, once subscribed to. */
  public static <T> Uni<T> onWorker(Supplier<T> work) {
    return Worker.run(work);
  }

  @Override
  public void close() {
    readers.close();
    writers.close();
    probes.close();
  }

  private <T> T transact(AgroalDataSource pool, Work<T> work) {
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      boolean committed = false;
      try {
        T result = work.in(new Sql(connection, dialect));
        connection.commit();
        committed = true;
        return result;
      } finally {
        if (!committed && !connection.isClosed()) {
          connection.rollback();
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException("The database failed: " + e.getMessage(), e);
    }
  }

  private AgroalDataSource pool(String url, Map<String, String> settings, int size, Duration wait) {
    var configuration = new AgroalDataSourceConfigurationSupplier();
    var pool = configuration.connectionPoolConfiguration().maxSize(size).acquisitionTimeout(wait);
    if (dialect == Dialect.POSTGRESQL) {
      pool.validateOnBorrow(true).connectionValidator(ConnectionValidator.defaultValidator());
    }
    var connections =
        pool.connectionFactoryConfiguration()
            .jdbcUrl(url)
            .connectionProviderClassName(dialect.driver());
    settings.forEach(
        (name, value) -> {
          switch (name) {
            case "user" -> connections.principal(new NamePrincipal(value));
            case "password" -> connections.credential(new SimplePassword(value));
            default -> connections.jdbcProperty(name, value);
          }
        });
    try {
      return AgroalDataSource.from(configuration);
    } catch (SQLException e) {
      throw new IllegalStateException("The database could not be opened: " + e.getMessage(), e);
    }
  }
}
