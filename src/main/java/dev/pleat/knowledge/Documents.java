package dev.pleat.knowledge;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Each user's documents, and those that all users of an agent share. They are searchable as soon as
 * they are stored. Its methods block.
 */
public final class Documents {
  static final int MOST_CHARACTERS = 2_000_000;
  private static final int MOST_DOCUMENTS = 10_000;
  private static final long MOST_CHARACTERS_IN_ALL = 200_000_000;
  private static final int LONGEST_TITLE = 200;
  private static final int LONGEST_QUERY = 2_000;
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._:-]{0,127}");
  private static final Pattern FIRST_LINE = Pattern.compile("[^\\s#\uFEFF-].*");

  private final Database database;
  private final Clock clock;
  private final SearchIndex index;

  public Documents(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
    this.index = new SearchIndex(database.dialect());
    Migrations.apply(database, "documents", index.migrations());
  }

  /** What to give in place of a user, for an agent's documents. No user's id has this form. */
  public static String sharedBy(String agent) {
    return "local/" + agent;
  }

  /**
   * Stores a document, in place of any with its id.
   *
   * @param id if null, one is made
   * @param title if null, the text's first line is used
   */
  public Document put(String user, @Nullable String id, @Nullable String title, String text) {
    String name = requireNonNullElse(id, "doc-" + UUID.randomUUID().toString().substring(24));
    String heading = title == null || title.isBlank() ? firstLine(text) : title.strip();
    check(name, heading, text);
    List<String> passages = Passages.cut(text, Passages.LONGEST);
    return database.write(
        "documents/" + user,
        sql -> {
          remove(sql, user, name);
          checkRoom(sql, user, text);
          sql.update(
              "INSERT INTO documents VALUES (?, ?, ?, ?, ?)",
              user,
              name,
              heading,
              text.length(),
              clock.millis());
          long first = index.nextNumber(sql);
          for (int i = 0; i < passages.size(); i++) {
            String insert = "INSERT INTO passages VALUES (?, ?, ?, ?, ?)";
            sql.update(insert, first + i, user, name, i + 1, passages.get(i));
          }
          index.add(sql, first, heading, passages);
          return find(sql, user, name);
        });
  }

  /** A document with its text from a passage on. Passages count from 1. */
  public Document get(String user, String id, int fromPart) {
    String rest = "SELECT text FROM passages WHERE owner = ? AND document = ? AND part >= ?";
    return database.read(
        sql -> {
          Document document = find(sql, user, id);
          List<String> passages = sql.texts(rest + " ORDER BY part", user, id, fromPart);
          if (passages.isEmpty()) {
            throw Refusal.invalid("The document ends before part " + fromPart + ".");
          }
          return document.with(String.join("", passages));
        });
  }

  /** The newest first, without their texts. */
  public Page<Document> list(String user, int offset, int limit) {
    String page =
        "SELECT * FROM documents WHERE owner = ? ORDER BY updated_at DESC, id LIMIT ? OFFSET ?";
    return database.read(
        sql ->
            new Page<>(sql.list(page, Documents::document, user, limit, offset), count(sql, user)));
  }

  /** The documents that hold any of the query's words, the best match first. */
  public Page<Document.Hit> search(String user, String query, int offset, int limit) {
    return search(user, user, query, offset, limit);
  }

  /**
   * The same, over a user's documents and an agent's. A hit in the agent's has the id {@code
   * shared/ID}.
   */
  Page<Document.Hit> searchWith(String agent, String user, String query, int limit) {
    return search(user, sharedBy(agent), query, 0, limit);
  }

  /** A document that {@link #searchWith} found. */
  Document getWith(String agent, String user, String id, int fromPart) {
    return id.startsWith(SearchIndex.SHARED)
        ? get(sharedBy(agent), id.substring(SearchIndex.SHARED.length()), fromPart)
        : get(user, id, fromPart);
  }

  private Page<Document.Hit> search(
      String user, String other, String query, int offset, int limit) {
    if (query.length() > LONGEST_QUERY) {
      throw Refusal.invalid("A query may have " + LONGEST_QUERY + " characters. Use key words.");
    }
    return database.read(sql -> index.search(sql, user, other, query, offset, limit));
  }

  public void delete(String user, String id) {
    if (!database.write("documents/" + user, sql -> remove(sql, user, id))) {
      throw unknown();
    }
  }

  private static void check(String id, String title, String text) {
    if (text.length() > MOST_CHARACTERS) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "A document may have " + MOST_CHARACTERS + " characters. Split it into several.");
    }
    if (text.isBlank() || text.indexOf('\0') >= 0) {
      throw Refusal.invalid("A document needs some plain text or Markdown, in UTF-8.");
    }
    if (!ID.matcher(id).matches()) {
      throw Refusal.invalid("A document's id has up to 128 letters, digits and . _ : -");
    }
    if (title.length() > LONGEST_TITLE) {
      throw Refusal.invalid("A title may have " + LONGEST_TITLE + " characters.");
    }
  }

  private static void checkRoom(Sql sql, String user, String text) throws SQLException {
    long characters = sql.number("SELECT sum(characters) FROM documents WHERE owner = ?", user);
    if (count(sql, user) >= MOST_DOCUMENTS || characters + text.length() > MOST_CHARACTERS_IN_ALL) {
      throw Refusal.conflict(
          "A user or an agent may keep %d documents, of %d characters in all. Delete some first."
              .formatted(MOST_DOCUMENTS, MOST_CHARACTERS_IN_ALL));
    }
  }

  private static String firstLine(String text) {
    Matcher line = FIRST_LINE.matcher(text);
    return line.find() ? Passages.cut(line.group(), LONGEST_TITLE / 2).get(0).strip() : "Untitled";
  }

  private static long count(Sql sql, String user) throws SQLException {
    return sql.number("SELECT count(*) FROM documents WHERE owner = ?", user);
  }

  private static boolean remove(Sql sql, String user, String id) throws SQLException {
    return sql.update("DELETE FROM documents WHERE owner = ? AND id = ?", user, id) > 0;
  }

  private static Document find(Sql sql, String user, String id) throws SQLException {
    String query = "SELECT * FROM documents WHERE owner = ? AND id = ?";
    return sql.first(query, Documents::document, user, id).orElseThrow(Documents::unknown);
  }

  private static Document document(ResultSet row) throws SQLException {
    return new Document(
        row.getString("id"),
        row.getString("title"),
        row.getInt("characters"),
        Instant.ofEpochMilli(row.getLong("updated_at")),
        null);
  }

  private static Refusal unknown() {
    return Refusal.notFound("There is no document with this id. A search gives the ids.");
  }
}
