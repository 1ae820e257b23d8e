package dev.pleat.knowledge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Briefing;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each user's durable facts. All of them are in every prompt, so a write that would not fit is
 * refused, and nothing is ever evicted. Its methods block, except for the briefing's.
 */
public final class Facts implements Briefing {
  static final int MOST_TOKENS = 250;
  private static final int MOST_FACTS = 32;
  private static final int LONGEST_VALUE = 500;
  private static final int LONGEST_SOURCE = 200;
  private static final Pattern KEY =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_.: -]{0,63}");

  private final Database database;
  private final Clock clock;
  private final ToIntFunction<String> tokens;

  /** {@code tokens} must count tokens as prompt budgets do. */
  public Facts(Database database, Clock clock, ToIntFunction<String> tokens) {
    this.database = database.express();
    Migrations.apply(this.database, "facts", List.of("1-facts.sql"));
    Migrations.moveToExpress(database, "facts");
    this.clock = clock;
    this.tokens = tokens;
  }

  /** All of a user's facts, in the order of their keys. */
  public List<Fact> of(String user) {
    return database.read(sql -> all(sql, user));
  }

  public Fact get(String user, String key) {
    return of(user).stream()
        .filter(fact -> fact.key().equals(key.strip()))
        .findFirst()
        .orElseThrow(Facts::unknown);
  }

  /**
   * Adds a fact, or replaces the one with its key.
   *
   * @param type if null, a replaced fact keeps its type
   */
  public Fact put(String user, String key, Fact.@Nullable Type type, String value, String source) {
    check(key.strip(), value.strip(), source);
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    return database.write(
        "facts/" + user,
        sql -> {
          Map<String, Fact> facts = new TreeMap<>();
          all(sql, user).forEach(fact -> facts.put(fact.key(), fact));
          Fact old = facts.remove(key.strip());
          Fact.Type kept = requireNonNullElse(type, old == null ? Fact.Type.OTHER : old.type());
          Fact fact = new Fact(key.strip(), kept, value.strip(), source, now);
          checkRoom(facts, fact);
          remove(sql, user, key);
          sql.update(
              "INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?)",
              user,
              fact.key(),
              fact.type().word(),
              fact.value(),
              fact.source(),
              now.toEpochMilli());
          return fact;
        });
  }

  public void delete(String user, String key) {
    if (!database.write("facts/" + user, sql -> remove(sql, user, key))) {
      throw unknown();
    }
  }

  @Override
  public String title() {
    return "Facts about this user";
  }

  @Override
  public Uni<String> text(String user) {
    return database.run(() -> block(of(user).stream()));
  }

  private static void check(String key, String value, String source) {
    if (!KEY.matcher(key).matches()) {
      throw Refusal.invalid(
          "A fact's key is a short name such as email_tone: up to 64 letters, digits, spaces and _ . : -");
    }
    if (value.isEmpty()) {
      throw Refusal.invalid("A fact needs a value.");
    }
    if (value.length() > LONGEST_VALUE || source.length() > LONGEST_SOURCE) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "A fact's value may have %d characters, and its source %d. Longer text belongs in a document."
              .formatted(LONGEST_VALUE, LONGEST_SOURCE));
    }
  }

  private void checkRoom(Map<String, Fact> others, Fact fact) {
    if (tokens.applyAsInt(fact.line()) > MOST_TOKENS) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "This fact alone is over the %d tokens that all facts share. Shorten it."
              .formatted(MOST_TOKENS));
    }
    int needed = tokens.applyAsInt(block(Stream.concat(others.values().stream(), Stream.of(fact))));
    if (needed > MOST_TOKENS || others.size() >= MOST_FACTS) {
      String candidates =
          others.values().stream()
              .sorted(Comparator.comparing(Fact::updatedAt))
              .map(each -> each.key() + " (" + tokens.applyAsInt(each.line()) + " tokens)")
              .collect(joining(", "));
      throw Refusal.conflict(
          "There is room for %d facts in %d tokens, and this would make %d in %d. Shorten it, or delete some of these, oldest first: %s."
              .formatted(MOST_FACTS, MOST_TOKENS, others.size() + 1, needed, candidates));
    }
  }

  private static String block(Stream<Fact> facts) {
    return facts.sorted(Comparator.comparing(Fact::key)).map(Fact::line).collect(joining("\n"));
  }

  private static boolean remove(Sql sql, String user, String key) throws SQLException {
    return sql.update("DELETE FROM facts WHERE owner = ? AND key = ?", user, key.strip()) > 0;
  }

  /** Sorted here, because the two databases order text differently. */
  private static List<Fact> all(Sql sql, String user) throws SQLException {
    return sql.list("SELECT * FROM facts WHERE owner = ?", Facts::fact, user).stream()
        .sorted(Comparator.comparing(Fact::key))
        .toList();
  }

  private static Fact fact(ResultSet row) throws SQLException {
    return new Fact(
        row.getString("key"),
        Fact.Type.named(row.getString("type")),
        row.getString("value"),
        row.getString("source"),
        Instant.ofEpochMilli(row.getLong("updated_at")));
  }

  private static Refusal unknown() {
    return Refusal.notFound("There is no fact with this key.");
  }
}
