package dev.pleat.sql;

import dev.pleat.async.Cancellation;
import dev.pleat.async.Unavailable;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * A few connections, on which transactions run in the order of asking. A transaction whose work is
 * {@linkplain Cancellation cancelled} stops waiting or running, and is rolled back.
 */
final class Connections implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final Duration LONGEST_CONNECTING = Duration.ofSeconds(30);

  private final Dialect dialect;
  private final AgroalDataSource pool;

  /** The pool alone would let a busy writer take its connection back before those who wait. */
  private final Semaphore turns;

  Connections(Dialect dialect, String url, Map<String, String> settings, int size) {
    this.dialect = dialect;
    this.turns = new Semaphore(size, true);
    var configuration = new AgroalDataSourceConfigurationSupplier();
    var limits =
        configuration
            .connectionPoolConfiguration()
            .maxSize(size)
            .acquisitionTimeout(LONGEST_CONNECTING);
    if (dialect == Dialect.POSTGRESQL) {
      limits.validateOnBorrow(true).connectionValidator(ConnectionValidator.defaultValidator());
    }
    var factory =
        limits
            .connectionFactoryConfiguration()
            .jdbcUrl(url)
            .connectionProviderClassName(dialect.driver());
    settings.forEach(
        (name, value) -> {
          switch (name) {
            case "user" -> factory.principal(new NamePrincipal(value));
            case "password" -> factory.credential(new SimplePassword(value));
            default -> factory.jdbcProperty(name, value);
          }
        });
    try {
      this.pool = AgroalDataSource.from(configuration);
    } catch (SQLException e) {
      throw new IllegalStateException("The database could not be opened: " + e.getMessage(), e);
    }
  }

  /** Commits unless the work throws. */
  <T> T transact(Database.Work<T> work) throws SQLException {
    awaitTurn();
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      try {
        Sql sql = new Sql(connection, dialect);
        T result;
        try (var stoppable = Cancellation.stoppedBy(sql::stop)) {
          result = work.in(sql);
        }
        Cancellation.check();
        connection.commit();
        return result;
      } catch (SQLException | RuntimeException | Error failure) {
        rollBack(connection, failure);
        throw failure;
      }
    } finally {
      turns.release();
    }
  }

  @Override
  public void close() {
    pool.close();
  }

  private void awaitTurn() {
    try (var stoppable = Cancellation.stoppedBy(Thread.currentThread()::interrupt)) {
      if (!turns.tryAcquire(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)) {
        throw new Unavailable(
            Unavailable.Reason.BUSY, "The database was busy for ten minutes.", null);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The wait for the database was stopped.");
    }
  }

  /** A rollback that fails must not hide why it was needed. */
  private void rollBack(Connection connection, Throwable failure) {
    try {
      connection.rollback();
    } catch (SQLException refused) {
      failure.addSuppressed(refused);
      if (dialect == Dialect.SQLITE) {
        beginAgain(connection, failure);
      }
    }
  }

  /**
   * SQLite rolls back by itself when it is full or interrupted, which its driver does not expect.
   */
  private static void beginAgain(Connection connection, Throwable failure) {
    try (Statement statement = connection.createStatement()) {
      statement.execute("BEGIN");
    } catch (SQLException refused) {
      failure.addSuppressed(refused);
    }
  }
}
