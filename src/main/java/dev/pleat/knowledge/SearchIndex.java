package dev.pleat.knowledge;

import dev.pleat.sql.Dialect;
import dev.pleat.sql.Sql;
import dev.pleat.text.Bundled;
import dev.pleat.thread.Page;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** The full-text index of passages: FTS5 on SQLite, and tsvector on PostgreSQL. */
final class SearchIndex {
  /** Goes before the id of a hit that is not the user's own. No id has a slash. */
  static final String SHARED = "shared/";

  private final Dialect dialect;
  private final String add;
  private final String search;

  SearchIndex(Dialect dialect) {
    this.dialect = dialect;
    String folder = dialect.name().toLowerCase(Locale.ROOT) + "/";
    this.add = statement(folder + "add.sql");
    this.search = statement("search.sql").formatted(statement(folder + "scores.sql"));
  }

  List<String> migrations() {
    return dialect == Dialect.SQLITE
        ? List.of("1-documents.sql", "sqlite/2-index.sql")
        : List.of("1-documents.sql", "postgresql/2-index.sql", "postgresql/3-numbers.sql");
  }

  /** The first of enough unused numbers for the passages of any document. */
  long nextNumber(Sql sql) throws SQLException {
    return dialect == Dialect.SQLITE
        ? sql.number("SELECT max(number) FROM passages") + 1
        : sql.number("SELECT nextval('passage_numbers')");
  }

  /**
   * Indexes passages numbered from {@code first}. Deleting a passage also removes it from the
   * index.
   */
  void add(Sql sql, long first, String title, List<String> passages) throws SQLException {
    String titleWords = Words.toIndex(title);
    for (int i = 0; i < passages.size(); i++) {
      sql.update(add, first + i, titleWords, Words.toIndex(passages.get(i)));
    }
  }

  Page<Document.Hit> search(Sql sql, String user, String other, String query, int offset, int limit)
      throws SQLException {
    List<String> words = Words.toSearchFor(query);
    if (words.isEmpty()) {
      return new Page<>(List.of(), 0);
    }
    String wanted = String.join(" ", words);
    List<Found> found =
        sql.list(search, row -> found(row, user, words), wanted, user, other, limit, offset);
    if (found.isEmpty()) {
      return new Page<>(List.of(), offset == 0 ? 0 : search(sql, user, other, query, 0, 1).total());
    }
    return new Page<>(found.stream().map(Found::hit).toList(), found.get(0).total());
  }

  private static Found found(ResultSet row, String user, List<String> words) throws SQLException {
    String id = (row.getString("owner").equals(user) ? "" : SHARED) + row.getString("id");
    String snippet = Passages.snippet(row.getString("text"), words);
    return new Found(
        new Document.Hit(id, row.getString("title"), row.getInt("part"), snippet),
        row.getLong("total"));
  }

  private static String statement(String file) {
    return Bundled.text("sql/documents/" + file);
  }

  private record Found(Document.Hit hit, long total) {}
}
