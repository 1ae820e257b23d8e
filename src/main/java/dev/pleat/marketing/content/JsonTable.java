package dev.pleat.marketing.content;

import dev.pleat.json.Json;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.route.Paging;
import dev.pleat.sql.Database;
import dev.pleat.thread.Page;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A table of records that are kept as JSON under ids such as {@code tpl-3}.
 *
 * @param <T> the record
 * @param noun the name of the JSON column, whose plural names the table
 */
public record JsonTable<T>(Database database, String noun, String prefix, Class<T> type) {
  private static final int LONGEST_NAME = 120;

  /** Stores the record that is made for the next id. */
  public T add(Function<String, T> make) {
    return database.write(
        noun,
        sql -> {
          long number = Shop.next(sql, noun);
          String id = prefix + "-" + number;
          T made = make.apply(id);
          sql.update("INSERT INTO " + noun + "s VALUES (?, ?, ?)", id, number, Json.write(made));
          return made;
        });
  }

  /** Replaces a record, unless somebody else has changed it since it was read. */
  public T replace(String id, T old, T changed) {
    String update = "UPDATE %1$ss SET %1$s = ? WHERE id = ? AND %1$s = ?".formatted(noun);
    if (database.write(id, sql -> sql.update(update, Json.write(changed), id, Json.write(old)))
        == 0) {
      throw Refusal.conflict(id + " was changed at the same moment. Read it, and try again.");
    }
    return changed;
  }

  public Optional<T> find(String reference) {
    String query = "SELECT %1$s FROM %1$ss WHERE id = ?".formatted(noun);
    return Optional.of(Pointer.idOf(reference))
        .filter(id -> id.matches(prefix + "-\\d+"))
        .flatMap(id -> database.read(sql -> sql.first(query, this::read, id)));
  }

  public T get(String reference) {
    return find(reference)
        .orElseThrow(
            () ->
                Refusal.notFound(
                    "There is no %1$s '%2$s'. Use an id such as %3$s-1, from create_%1$s or list_campaigns."
                        .formatted(noun, reference, prefix)));
  }

  /** The newest first. */
  public Page<T> list(Paging paging) {
    String page = "SELECT %1$s FROM %1$ss ORDER BY number DESC LIMIT ? OFFSET ?".formatted(noun);
    return database.read(
        sql ->
            new Page<>(
                sql.list(page, this::read, paging.limit(), paging.offset()),
                sql.number("SELECT COUNT(*) FROM " + noun + "s")));
  }

  /** Every record, the newest first. */
  public List<T> all() {
    String query = "SELECT %1$s FROM %1$ss ORDER BY number DESC".formatted(noun);
    return database.read(sql -> sql.list(query, this::read));
  }

  /** A name as it is stored: on one line, and short. */
  public static String name(String given) {
    String line = Composer.oneLine(given);
    if (line.isEmpty() || line.length() > LONGEST_NAME) {
      throw Refusal.invalid("Give a name of 1 to " + LONGEST_NAME + " characters.");
    }
    return line;
  }

  private T read(ResultSet row) throws SQLException {
    return Json.read(row.getString(1), type);
  }
}
