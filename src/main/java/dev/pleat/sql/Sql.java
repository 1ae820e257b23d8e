package dev.pleat.sql;

import dev.pleat.async.Cancellation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One transaction. Values go in as parameters, never into the statement's text. */
public final class Sql {
  private final Connection connection;
  private final Dialect dialect;
  private volatile @Nullable PreparedStatement latest;

  Sql(Connection connection, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Reads the row that a result set is on. */
  @FunctionalInterface
  public interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Runs a statement, and gives the number of rows that it changed. */
  public int update(String statement, @Nullable Object... values) throws SQLException {
    try (PreparedStatement prepared = prepare(statement, values)) {
      return prepared.executeUpdate();
    }
  }

  public <T> List<T> list(String query, Row<T> row, @Nullable Object... values)
      throws SQLException {
    try (PreparedStatement prepared = prepare(query, values);
        ResultSet rows = prepared.executeQuery()) {
      List<T> all = new ArrayList<>();
      while (rows.next()) {
        Cancellation.check();
        all.add(row.read(rows));
      }
      return all;
    }
  }

  /** The text in the first column of each row. */
  public List<String> texts(String query, @Nullable Object... values) throws SQLException {
    return list(query, row -> row.getString(1), values);
  }

  public <T> Optional<T> first(String query, Row<T> row, @Nullable Object... values)
      throws SQLException {
    try (PreparedStatement prepared = prepare(query, values);
        ResultSet rows = prepared.executeQuery()) {
      return rows.next() ? Optional.ofNullable(row.read(rows)) : Optional.empty();
    }
  }

  /** The number in the first column of the first row, or 0 if there is none. */
  public long number(String query, @Nullable Object... values) throws SQLException {
    return first(query, row -> row.getLong(1), values).orElse(0L);
  }

  /** A statement for batches or for streaming rows. The caller closes it. */
  public PreparedStatement prepare(String statement, @Nullable Object... values)
      throws SQLException {
    Cancellation.check();
    PreparedStatement prepared = connection.prepareStatement(statement);
    latest = prepared;
    for (int i = 0; i < values.length; i++) {
      prepared.setObject(
          i + 1, values[i] instanceof String text ? dialect.storable(text) : values[i]);
    }
    return prepared;
  }

  /** Stops the latest statement, if it is running. Another thread calls this. */
  void stop() {
    PreparedStatement running = latest;
    try {
      if (running != null) {
        running.cancel();
      }
    } catch (SQLException e) {
      Logger.getLogger(Sql.class).debug("A statement could not be stopped", e);
    }
  }
}
