package dev.pleat.sql;

import java.sql.SQLException;
import java.util.Set;

/** The kind of a database, for the few statements that cannot be the same on both. */
public enum Dialect {
  SQLITE,
  POSTGRESQL;

  /** The text as it can be stored. PostgreSQL has no place for U+0000, so it gets U+FFFD. */
  public String storable(String text) {
    return this == POSTGRESQL ? text.replace('\0', '\uFFFD') : text;
  }

  /** Whether the failure is of the database and not of the statement: it is away, busy or full. */
  boolean isUnavailable(SQLException failure) {
    if (this == SQLITE) {
      // BUSY, READONLY, IOERR, FULL and CANTOPEN.
      return Set.of(5, 8, 10, 13, 14).contains(failure.getErrorCode() & 0xff);
    }
    // A connection's failure, too few resources, or a shutdown. The pool's own failures have no
    // state.
    return failure.getSQLState() == null || failure.getSQLState().matches("(08|53|57P).*");
  }

  String driver() {
    return this == POSTGRESQL ? "org.postgresql.Driver" : "org.sqlite.JDBC";
  }
}
