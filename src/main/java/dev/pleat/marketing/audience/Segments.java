package dev.pleat.marketing.audience;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Condition.Group;
import dev.pleat.marketing.audience.Condition.Join;
import dev.pleat.marketing.audience.Condition.Rule;
import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.prediction.PurchaseCycles;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.OrderEvents;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Page;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps segments, and is the one evaluator of conditions: for counting, listing and sending. */
@Singleton
public record Segments(Shop shop, Predictions predictions) {
  /** The key of the writes to segments and to the opportunities that own some. */
  public static final String WRITE_KEY = "segments";

  private static final Pattern ID = Pattern.compile("seg-(\\d{1,9})");
  private static final int LONGEST_NAME = 120;

  /** The segment that {@code seg-3} or {@code resource(seg-3)} names. */
  public Optional<Segment> find(String reference) {
    return shop.read(sql -> find(sql, reference));
  }

  /** The same, inside the caller's transaction. */
  public static Optional<Segment> find(Sql sql, String reference) throws SQLException {
    Matcher id = ID.matcher(Pointer.idOf(reference));
    if (!id.matches()) {
      return Optional.empty();
    }
    return sql.first(
        "SELECT * FROM segments WHERE id = ?", Segments::read, Long.valueOf(id.group(1)));
  }

  /** The same as {@link #find}, but refuses an unknown id. */
  public Segment get(String reference) {
    return find(reference).orElseThrow(() -> unknown(reference));
  }

  /** The newest first. */
  public Page<Segment> list(int offset, int limit) {
    String page = "SELECT * FROM segments ORDER BY id DESC LIMIT ? OFFSET ?";
    return shop.read(
        sql ->
            new Page<>(
                sql.list(page, Segments::read, limit, offset),
                sql.number("SELECT COUNT(*) FROM segments")));
  }

  /**
   * Saves a segment.
   *
   * @param requestKey a repeat with the same key gives the first one's segment
   */
  public Segment create(String name, Condition condition, String requestKey) {
    return shop.database().write(WRITE_KEY, sql -> create(sql, name, condition, requestKey));
  }

  /** The same, inside the caller's transaction. */
  public static Segment create(Sql sql, String name, Condition condition, String requestKey)
      throws SQLException {
    Optional<Segment> made =
        sql.first("SELECT * FROM segments WHERE request_key = ?", Segments::read, requestKey);
    if (made.isPresent()) {
      return made.get();
    }
    new Expansion(sql).of(condition);
    long number = Shop.next(sql, "segments");
    Segment segment = new Segment("seg-" + number, checked(name), condition, 1);
    sql.update(
        "INSERT INTO segments VALUES (?, ?, ?, 1, ?)",
        number,
        segment.name(),
        Json.write(condition),
        requestKey);
    return segment;
  }

  /** Changes whichever of the name and the condition is given. */
  public Segment update(String reference, @Nullable String name, @Nullable Condition condition) {
    return shop.database()
        .write(
            WRITE_KEY,
            sql -> {
              Segment old = find(sql, reference).orElseThrow(() -> unknown(reference));
              Condition next = requireNonNullElse(condition, old.condition());
              sql.update(
                  """
                  UPDATE segments SET name = ?, definition = ?,
                    version = version + CASE WHEN definition = ? THEN 0 ELSE 1 END WHERE id = ?""",
                  checked(requireNonNullElse(name, old.name())),
                  Json.write(next),
                  Json.write(next),
                  Long.valueOf(old.id().substring("seg-".length())));
              new Expansion(sql).of(next);
              return find(sql, reference).orElseThrow();
            });
  }

  /**
   * The condition with each segment that it names replaced by that segment's own. Freeze this to
   * hold an audience to the version that was approved.
   */
  public Condition expand(Condition condition) {
    return shop.read(sql -> new Expansion(sql).of(condition));
  }

  public AudienceSize count(Condition condition) {
    String reach =
        Stream.of(Channel.values())
            .map(
                each ->
                    "COUNT(*) FILTER (WHERE %s) AS %s".formatted(each.reachableSql(), each.key()))
            .collect(joining(", "));
    Clause query = select("COUNT(*) AS matched, SUM(t.net) AS net, " + reach, condition);
    return shop.read(sql -> query.row(sql, Segments::size));
  }

  /** A page of the ids of the matching customers, in rising order. Start after 0. */
  public List<Long> members(Condition condition, long after, int limit) {
    return ids(select("c.id", condition).then("AND c.id > ? ORDER BY c.id LIMIT ?", after, limit));
  }

  /** Those of these customers who match. Give at most a few thousand. */
  public Set<Long> matching(Condition condition, Collection<Long> customers) {
    if (customers.isEmpty()) {
      return Set.of();
    }
    Clause among = Clause.list(customers).between("AND c.id IN (", ")");
    return Set.copyOf(ids(select("c.id", condition).then(among)));
  }

  /** The ids of the matching customers with the highest net spend. */
  public List<Long> best(Condition condition, int offset, int limit) {
    String order = "ORDER BY COALESCE(t.net, 0) DESC, c.id LIMIT ? OFFSET ?";
    return ids(select("c.id", condition).then(order, limit, offset));
  }

  /**
   * A query over the matching customers {@code c} and their {@code customer_totals t}, to run in
   * any transaction opened afterwards. It ends in its WHERE clause, so {@code AND} may follow.
   */
  public Clause select(String columns, Condition condition) {
    Condition whole = expand(condition);
    shop.refreshTotals();
    ShopStatus status = shop.status();
    String tables =
        "customers c LEFT JOIN customer_totals t ON t.customer_id = c.id"
            + OrderEvents.join(status);
    if (whole.rules().anyMatch(rule -> rule.field().scope == Field.Scope.CYCLE)) {
      PurchaseCycles.refresh(shop);
      tables += " LEFT JOIN purchase_cycles y ON y.customer_id = c.id";
    }
    if (whole.rules().anyMatch(rule -> rule.field().scope == Field.Scope.PREDICTED)) {
      predictions.refresh();
      tables += " LEFT JOIN predictions p ON p.customer_id = c.id";
    }
    return new ConditionCompiler(status, shop.database().dialect(), shop.clock().instant())
        .compile(whole)
        .between("SELECT " + columns + " FROM " + tables + " WHERE ", "");
  }

  private List<Long> ids(Clause query) {
    return shop.read(sql -> query.rows(sql, row -> row.getLong(1)));
  }

  private static AudienceSize size(ResultSet row) throws SQLException {
    Map<String, Long> reachable = new LinkedHashMap<>();
    for (Channel channel : Channel.values()) {
      reachable.put(channel.key(), row.getLong(channel.key()));
    }
    return new AudienceSize(row.getLong("matched"), Money.exact(row.getLong("net")), reachable);
  }

  private static Segment read(ResultSet row) throws SQLException {
    return new Segment(
        "seg-" + row.getLong("id"),
        row.getString("name"),
        Condition.parse(Json.read(row.getString("definition"), JsonNode.class)),
        row.getInt("version"));
  }

  private static String checked(String name) {
    String line = name.replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    if (line.isEmpty() || line.length() > LONGEST_NAME) {
      throw Refusal.invalid("Give the segment a name of 1 to " + LONGEST_NAME + " characters.");
    }
    return line;
  }

  private static Refusal unknown(String reference) {
    return Refusal.notFound(
        "There is no segment '%s'. Use an id such as seg-1, from create_segment or list_segments."
            .formatted(reference));
  }

  /** One walk through a condition and the segments that it names. */
  private static final class Expansion {
    private final Sql sql;
    private final Set<String> inside = new HashSet<>();
    private int size;

    Expansion(Sql sql) {
      this.sql = sql;
    }

    Condition of(Condition condition) throws SQLException {
      size += condition instanceof Rule rule ? Math.max(1, rule.values().size() / 5) : 1;
      if (size > 3 * ConditionReader.MOST_PARTS) {
        throw Refusal.invalid("With the segments that it names, this condition is too large.");
      }
      List<Condition> parts = new ArrayList<>();
      if (condition instanceof Group group) {
        for (Condition part : group.parts()) {
          parts.add(of(part));
        }
        return new Group(group.join(), List.copyOf(parts));
      }
      Rule rule = (Rule) condition;
      if (rule.field() != Field.SEGMENT) {
        return rule;
      }
      for (JsonNode id : rule.values()) {
        parts.add(segment(id.asText()));
      }
      boolean negated = rule.operator() != rule.operator().positive();
      return new Group(negated ? Join.NONE : Join.ANY, List.copyOf(parts));
    }

    private Condition segment(String id) throws SQLException {
      Segment segment = find(sql, id).orElseThrow(() -> unknown(id));
      if (!inside.add(segment.id())) {
        throw Refusal.invalid(id + " would be defined in terms of itself. Write out its rules.");
      }
      Condition expanded = of(segment.condition());
      inside.remove(segment.id());
      return expanded;
    }
  }
}
