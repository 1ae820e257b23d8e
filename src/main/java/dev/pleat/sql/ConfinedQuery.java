package dev.pleat.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.async.Cancellation;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.regex.Pattern;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;

/**
 * Runs a model's SELECT on a SQLite connection that holds nothing but what the model may read. The
 * query can attach nothing and write nothing. This blocks.
 *
 * @param longestValue in bytes
 */
public record ConfinedQuery(Duration time, int mostRows, int longestValue) {
  public static final int MOST_COLUMNS = 500;
  private static final int MOST_ANSWER_CHARS = 4_000_000;
  private static final Pattern QUOTED_OR_COMMENT =
      Pattern.compile("'[^']*+'|\"[^\"]*+\"|`[^`]*+`|\\[[^]]*+]|--[^\n]*+|(?s:/\\*.*?(\\*/|$))");
  private static final Pattern ONE_SELECT =
      Pattern.compile("(?i)\\s*(select|with)\\b[^;]*+[;\\s]*");

  /** A query that gave no answer. The message is for whoever wrote it. */
  public static final class Rejected extends Exception {
    private static final long serialVersionUID = 1;

    /** Whether the fault is in the text of the query, rather than in how much it asks for. */
    public final boolean malformed;

    private Rejected(String message, boolean malformed) {
      super(message);
      this.malformed = malformed;
    }
  }

  /** The rows, each as an object. Afterwards the connection can write again. */
  public ArrayNode run(Connection connection, String sql) throws SQLException, Rejected {
    if (!ONE_SELECT.matcher(QUOTED_OR_COMMENT.matcher(sql).replaceAll(" ")).matches()) {
      throw new Rejected("The sql must be one SELECT.", true);
    }
    SQLiteConnection sqlite = connection.unwrap(SQLiteConnection.class);
    confine(sqlite);
    try {
      return answer(sqlite, sql);
    } catch (SQLException e) {
      if (e.getErrorCode() == SQLiteErrorCode.SQLITE_INTERRUPT.code) {
        throw new Rejected(
            "The query ran for over "
                + time.toSeconds()
                + " seconds and was stopped. Make it simpler.",
            false);
      }
      throw new Rejected(
          "The query failed: " + Excerpt.of(String.valueOf(e.getMessage()), 200) + ".", true);
    } finally {
      ProgressHandler.clearHandler(sqlite);
      sqlite.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, Integer.MAX_VALUE);
      setReadOnly(sqlite, false);
    }
  }

  private void confine(SQLiteConnection connection) throws SQLException {
    setReadOnly(connection, true);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, longestValue);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_COLUMN, MOST_COLUMNS);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 500);
    ProgressHandler.setHandler(connection, 200, new Deadline(System.nanoTime() + time.toNanos()));
  }

  private static void setReadOnly(Connection connection, boolean readOnly) throws SQLException {
    try (Statement pragma = connection.createStatement()) {
      pragma.execute("PRAGMA query_only = " + readOnly);
    }
  }

  private static final class Deadline extends ProgressHandler {
    private final long nanos;

    Deadline(long nanos) {
      this.nanos = nanos;
    }

    @Override
    protected int progress() {
      return System.nanoTime() - nanos > 0 || Cancellation.isRequested() ? 1 : 0;
    }
  }

  private ArrayNode answer(Connection connection, String sql) throws SQLException, Rejected {
    ArrayNode answer = Json.array();
    long size = 0;
    try (PreparedStatement query = connection.prepareStatement(sql);
        ResultSet found = query.executeQuery()) {
      ResultSetMetaData shape = found.getMetaData();
      while (found.next()) {
        ObjectNode row = answer.addObject();
        for (int i = 1; i <= shape.getColumnCount(); i++) {
          String label = shape.getColumnLabel(i);
          JsonNode cell = cell(found, i);
          row.set(row.has(label) ? label + "_" + i : label, cell);
          size += label.length() + cell.asText().length();
          if (size > MOST_ANSWER_CHARS || answer.size() > mostRows) {
            throw new Rejected(
                "The answer is too large. Filter it, group it or add a LIMIT.", false);
          }
        }
      }
    }
    return answer;
  }

  private static JsonNode cell(ResultSet row, int column) throws SQLException {
    Object value = row.getObject(column);
    // SQLite prints 15 digits, which drops the noise that binary fractions leave in a sum.
    if (value instanceof Double number && Double.isFinite(number)) {
      return Json.array().numberNode(new BigDecimal(row.getString(column)));
    }
    return value == null ? Json.array().nullNode() : Json.tree(value);
  }
}
