package dev.pleat.agent.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pleat.context.Rows;
import dev.pleat.sql.ConfinedQuery;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/**
 * Runs a model's SQL over a result's rows, in a database that is made for the one query. This
 * blocks.
 */
final class RowQuery {
  private static final Duration TIME = Duration.ofSeconds(3);
  private static final int MOST_COLUMNS = ConfinedQuery.MOST_COLUMNS;
  private static final int LEAST_VALUE_BYTES = 256_000;

  private RowQuery() {}

  static ArrayNode run(Rows rows, String sql) {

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
      return new ConfinedQuery(TIME, Integer.MAX_VALUE, Math.max(LEAST_VALUE_BYTES, widest * 4))
          .run(connection, sql);
    } catch (ConfinedQuery.Rejected e) {
      String table = " The table is rows(" + Excerpt.of(String.join(", ", names), 600) + ").";
      throw Refusal.invalid(e.getMessage() + (e.malformed ? table : ""));
    } catch (SQLException e) {
      throw new IllegalStateException("The rows could not be loaded: " + e.getMessage(), e);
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
}
