package dev.pleat.agent.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.context.Rows;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;

/**
 * Runs a model's SQL over a result's rows, in a database that is made for the one query. It holds
 * nothing else, can attach nothing, and takes no write. This blocks.
 */
final class RowQuery {
  private static final Duration TIME = Duration.ofSeconds(3);
  private static final int MOST_COLUMNS = 500;
  private static final int MOST_ANSWER_CHARS = 4_000_000;
  private static final int LEAST_VALUE_BYTES = 256_000;
  private static final Pattern SELECT =
      Pattern.compile("\\s*(select|with)\\b", Pattern.CASE_INSENSITIVE);

  private RowQuery() {}

  static ArrayNode run(Rows rows, String sql) {
    if (!SELECT.matcher(sql).lookingAt()) {
      throw Refusal.invalid("The sql must be one SELECT over the table rows.");
    }
    List<String> columns = rows.columns();
    if (columns.isEmpty() || columns.size() > MOST_COLUMNS) {
      throw Refusal.invalid(
          "SQL needs from 1 to "
              + MOST_COLUMNS
              + " columns, and these rows have "
              + columns.size()
              + ". Use path or grep.");
    }
    List<String> names = distinctNames(columns);
    try (Connection connection = new SQLiteConfig().createConnection("jdbc:sqlite::memory:")) {
      int widest = load(connection, rows, columns, names);
      confine(connection.unwrap(SQLiteConnection.class), Math.max(LEAST_VALUE_BYTES, widest * 4));
      return answer(connection, sql);
    } catch (SQLException e) {
      if (e.getErrorCode() == SQLiteErrorCode.SQLITE_INTERRUPT.code) {
        throw Refusal.invalid(
            "The query ran for over "
                + TIME.toSeconds()
                + " seconds and was stopped. Make it simpler.");
      }
      throw Refusal.invalid(
          "The query failed: %s. The table is rows(%s)."
              .formatted(
                  Excerpt.of(String.valueOf(e.getMessage()), 200),
                  Excerpt.of(String.join(", ", names), 600)));
    }
  }

  /** SQL ignores the case of a name, and JSON does not. */
  private static List<String> distinctNames(List<String> columns) {
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String column : columns) {
      String name = column.replace('\0', '_');
      while (!taken.add(name.toLowerCase(Locale.ROOT))) {
        name += "_";
      }
      names.add('"' + name.replace("\"", "\"\"") + '"');
    }
    return names;
  }

  /** Fills the table, and gives the length of its widest row. */
  private static int load(
      Connection connection, Rows rows, List<String> columns, List<String> names)
      throws SQLException {
    connection.setAutoCommit(false);
    try (Statement create = connection.createStatement()) {
      create.execute("CREATE TABLE \"rows\" (" + String.join(", ", names) + ")");
    }
    int widest = 0;
    String marks = String.join(", ", Collections.nCopies(columns.size(), "?"));
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO \"rows\" VALUES (" + marks + ")")) {
      for (JsonNode row : rows.rows()) {
        JsonNode cells = Rows.cells(row);
        int width = 0;
        for (int i = 0; i < columns.size(); i++) {
          Object value = value(cells.path(columns.get(i)));
          insert.setObject(i + 1, value);
          width += value instanceof String text ? text.length() : 8;
        }
        insert.executeUpdate();
        widest = Math.max(widest, width);
      }
    }
    connection.commit();
    return widest;
  }

  private static @Nullable Object value(JsonNode cell) {
    if (cell.isMissingNode() || cell.isNull()) {
      return null;
    }
    if (cell.isBoolean() || (cell.isIntegralNumber() && cell.canConvertToLong())) {
      return cell.asLong();
    }
    return cell.isFloatingPointNumber() ? (Object) cell.asDouble() : JsonPaths.text(cell);
  }

  private static void confine(SQLiteConnection connection, int valueBytes) throws SQLException {
    try (Statement pragma = connection.createStatement()) {
      pragma.execute("PRAGMA query_only = ON");
    }
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, valueBytes);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_COLUMN, MOST_COLUMNS);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 500);
    long deadline = System.nanoTime() + TIME.toNanos();
    ProgressHandler.setHandler(connection, 200, new Deadline(deadline));
  }

  private static final class Deadline extends ProgressHandler {
    private final long nanos;

    Deadline(long nanos) {
      this.nanos = nanos;
    }

    @Override
    protected int progress() {
      return System.nanoTime() - nanos > 0 ? 1 : 0;
    }
  }

  private static ArrayNode answer(Connection connection, String sql) throws SQLException {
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
          if (size > MOST_ANSWER_CHARS) {
            throw Refusal.invalid("The answer is too large. Filter it, group it or add a LIMIT.");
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
