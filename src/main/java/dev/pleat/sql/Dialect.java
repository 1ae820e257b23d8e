package dev.pleat.sql;

import dev.pleat.async.Unavailable.Reason;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/** The kind of a database, for the few statements that cannot be the same on both. */
public enum Dialect {
  SQLITE,
  POSTGRESQL;

  /** What other writes may not do to a locked row. */
  public enum RowLock {
    NO_DELETING("FOR KEY SHARE"),
    NO_CHANGING("FOR NO KEY UPDATE"),
    /** They may not even lock it. */
    NO_USING("FOR UPDATE");

    private final String clause;

    RowLock(String clause) {
      this.clause = clause;
    }
  }

  /** The text as it can be stored. PostgreSQL has no place for U+0000, so it gets U+FFFD. */
  public String storable(String text) {
    return this == POSTGRESQL ? text.replace('\0', '\uFFFD') : text;
  }

  /**
   * The end of a query that locks its rows until the transaction ends. SQLite needs none, as it
   * runs one write at a time.
   */
  public String locking(RowLock lock) {
    return this == POSTGRESQL ? " " + lock.clause : "";
  }

  /** Why the database failed, unless the fault was the statement's. */
  Optional<Reason> outageOf(SQLException failure) {
    return Optional.ofNullable(
        this == SQLITE
            ? sqliteOutage(failure.getErrorCode())
            : postgresOutage(failure.getSQLState()));
  }

  private static @Nullable Reason sqliteOutage(int code) {
    return switch (SQLiteErrorCode.getErrorCode(code & 0xff)) {
      case SQLITE_BUSY -> Reason.BUSY;
      case SQLITE_READONLY -> Reason.READ_ONLY;
      case SQLITE_FULL, SQLITE_IOERR -> Reason.DISK_FULL;
      case SQLITE_CANTOPEN -> Reason.AWAY;
      default -> null;
    };
  }

  /** The pool's own failures have no state. */
  private static @Nullable Reason postgresOutage(@Nullable String state) {
    return switch (state == null ? "08000" : state) {
      case "53100" -> Reason.DISK_FULL;
      case "53200" -> Reason.MEMORY_FULL;
      case "25006" -> Reason.READ_ONLY;
      // A connection's failure, too few resources, or a shutdown.
      default -> state == null || state.matches("(08|53|57P).*") ? Reason.AWAY : null;
    };
  }

  String driver() {
    return this == POSTGRESQL ? "org.postgresql.Driver" : "org.sqlite.JDBC";
  }
}
