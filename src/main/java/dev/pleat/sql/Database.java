package dev.pleat.sql;

import dev.pleat.async.Unavailable;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;

/**
 * A SQL database. Its methods block, so they belong on a worker thread.
 *
 * <p>SQLite and PostgreSQL give the same isolation. A read sees one snapshot and never waits.
 * Writes run one at a time, also across replicas, so what a write has read stays true until it
 * commits.
 */
public final class Database implements AutoCloseable {
  private static final int READERS = 8;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final Duration LONGEST_PROBE = Duration.ofSeconds(30);

  private static final String ONE_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ";

  /** The key of the advisory lock that writers hold. It is "pleat" in ASCII. */
  private static final long WRITE_LOCK = 0x706c656174L;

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
    return transact(readers, sql -> sql.update(ONE_SNAPSHOT), work);
  }

  /** Runs a transaction, which commits unless it throws. Transactions do not nest. */
  public <T> T write(Work<T> work) {
    return transact(writers, Database::takeWriteLock, work);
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
    transact(probes, sql -> {}, sql -> sql.number("SELECT 1"));
  }

  @Override
  public void close() {
    readers.close();
    writers.close();
    probes.close();
  }

  private static void takeWriteLock(Sql sql) throws SQLException {
    // A replica that freezes while it holds the lock must not keep the others waiting for ever.
    sql.update("SET LOCAL idle_in_transaction_session_timeout = '30s'");
    sql.number("SELECT 1 FROM pg_advisory_xact_lock(?)", WRITE_LOCK);
  }

  private <T> T transact(AgroalDataSource pool, Change postgresSetup, Work<T> work) {
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      try {
        Sql sql = new Sql(connection, dialect);
        if (dialect == Dialect.POSTGRESQL) {
          postgresSetup.in(sql);
        }
        T result = work.in(sql);
        connection.commit();
        return result;
      } catch (SQLException | RuntimeException | Error failure) {
        if (!connection.isClosed()) {
          connection.rollback();
        }
        throw failure;
      }
    } catch (SQLException e) {
      String message = "The database failed: " + e.getMessage();
      throw dialect.isUnavailable(e)
          ? new Unavailable(message, e)
          : new IllegalStateException(message, e);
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
