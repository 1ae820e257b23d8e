package dev.pleat.sql;

import dev.pleat.text.Bundled;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Brings one package's tables up to date.
 *
 * <p>A schema's version is the number of its scripts that have run. A released script is never
 * edited: a change is a new script at the end of the list.
 */
public final class Migrations {
  private static final Pattern END_OF_STATEMENT = Pattern.compile(";\\s*$", Pattern.MULTILINE);

  private Migrations() {}

  /**
   * Runs, in one transaction, the scripts that this database has not had.
   *
   * @param scripts file names under {@code sql/<schema>/}. A statement ends at a semicolon that
   *     ends its line.
   */
  public static void apply(Database database, String schema, List<String> scripts) {
    // Looking first lets a replica start while another imports.
    if (database.write("schema_versions", sql -> version(sql, schema, scripts)) == scripts.size()) {
      return;
    }
    database.change(
        sql -> {
          int version = version(sql, schema, scripts);
          for (String script : scripts.subList(version, scripts.size())) {
            String text = Bundled.text("sql/" + schema + "/" + script);
            for (String statement : END_OF_STATEMENT.splitAsStream(text).toList()) {
              sql.update(statement);
            }
          }
          sql.update(
              "INSERT INTO schema_versions VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET version = excluded.version",
              schema,
              scripts.size());
        });
  }

  private static int version(Sql sql, String schema, List<String> scripts) throws SQLException {
    sql.update(
        "CREATE TABLE IF NOT EXISTS schema_versions (name TEXT PRIMARY KEY, version INTEGER NOT NULL)");
    int version = (int) sql.number("SELECT version FROM schema_versions WHERE name = ?", schema);
    if (version > scripts.size()) {
      throw new ConfigurationException(
          "The %s data is from a newer Pleat (schema %d; this release reads up to %d). Upgrade Pleat to open it."
              .formatted(schema, version, scripts.size()));
    }
    return version;
  }

  /**
   * Moves a schema of one table from a SQLite file to its {@linkplain Database#express express}
   * file, where the schema has been applied. If it is interrupted, the next start finishes it.
   */
  public static void moveToExpress(Database database, String table) {
    String exists = "SELECT 1 FROM sqlite_master WHERE name = ?";
    if (database.dialect() != Dialect.SQLITE
        || database.read(sql -> sql.number(exists, table)) == 0) {
      return;
    }
    database.change(
        old -> {
          database
              .express()
              .change(sql -> old.list("SELECT * FROM " + table, row -> copy(row, sql, table)));
          old.update("DROP TABLE " + table);
          old.update("DELETE FROM schema_versions WHERE name = ?", table);
        });
  }

  private static int copy(ResultSet row, Sql sql, String table) throws SQLException {
    Object[] values = new Object[row.getMetaData().getColumnCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.getObject(i + 1);
    }
    String places = "?" + ", ?".repeat(values.length - 1);
    return sql.update("REPLACE INTO " + table + " VALUES (" + places + ")", values);
  }
}
