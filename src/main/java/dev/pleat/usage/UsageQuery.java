package dev.pleat.usage;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Page;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which usage to add up, and how.
 *
 * @param to the last day, which is included
 * @param by a row is given for each combination of these
 * @param viewer their own usage is always included
 * @param openAgents the agents for which other users' usage is included; null for all
 */
public record UsageQuery(
    LocalDate from,
    LocalDate to,
    @Nullable String user,
    @Nullable String agent,
    Set<Dimension> by,
    String viewer,
    @Nullable List<String> openAgents) {
  /** What usage can be grouped by. */
  public enum Dimension {
    DAY("day"),
    USER("owner"),
    AGENT("agent");

    final String column;

    Dimension(String column) {
      this.column = column;
    }
  }

  /** The usage of one group. A dimension that it is not grouped by is absent. */
  public record Row(
      @Nullable String day,
      @Nullable String user,
      @Nullable String agent,
      @JsonUnwrapped Totals totals) {}

  static UsageQuery of(String user, LocalDate day) {
    return new UsageQuery(day, day, user, null, Set.of(Dimension.USER), user, null);
  }

  /** The newest day first, and in a day the most tokens first. */
  Page<Row> run(Sql sql, int offset, int limit) throws SQLException {
    List<Object> values = new ArrayList<>();
    String keys = by.stream().sorted().map(each -> each.column).collect(joining(", "));
    String sums =
        Totals.COLUMNS.stream()
            .map(column -> "sum(" + column + ") AS " + column)
            .collect(joining(", "));
    String groups =
        "(SELECT %s, %s FROM daily_usage WHERE %s GROUP BY %s) AS totals"
            .formatted(keys, sums, where(values), keys);
    long total = sql.number("SELECT count(*) FROM " + groups, values.toArray());
    String order =
        (by.contains(Dimension.DAY) ? "day DESC, " : "")
            + "input_tokens + output_tokens DESC, "
            + keys;
    values.addAll(List.of(limit, offset));
    return new Page<>(
        sql.list(
            "SELECT * FROM " + groups + " ORDER BY " + order + " LIMIT ? OFFSET ?",
            this::row,
            values.toArray()),
        total);
  }

  private String where(List<Object> values) {
    StringBuilder where = new StringBuilder("day >= ? AND day <= ?");
    values.addAll(List.of(from.toString(), to.toString()));
    if (user != null) {
      where.append(" AND owner = ?");
      values.add(user);
    }
    if (agent != null) {
      where.append(" AND agent = ?");
      values.add(agent);
    }
    if (openAgents != null) {
      where.append(" AND (owner = ?").append(" OR agent = ?".repeat(openAgents.size())).append(")");
      values.add(viewer);
      values.addAll(openAgents);
    }
    return where.toString();
  }

  private Row row(ResultSet row) throws SQLException {
    return new Row(
        key(row, Dimension.DAY),
        key(row, Dimension.USER),
        key(row, Dimension.AGENT),
        Totals.read(row));
  }

  private @Nullable String key(ResultSet row, Dimension dimension) throws SQLException {
    return by.contains(dimension) ? row.getString(dimension.column) : null;
  }
}
