package dev.pleat.marketing.privacy;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Sql;
import dev.pleat.text.Bundled;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All that is kept about one customer, whatever the as-of date hides. */
@Singleton
public record CustomerData(Shop shop, Profiles profiles) {
  private static final Pattern LIST = Pattern.compile("(?ms)^-- (\\w+)$(.*?);$");

  public ObjectNode export(long id) {
    ObjectNode json = Json.object();
    json.set("profile", Json.tree(profiles.find(id).orElseThrow(() -> unknown(id))));
    return shop.read(
        sql -> {
          sql.first(
                  "SELECT erased_at FROM erased_customers WHERE customer_id = ?",
                  row -> Instant.ofEpochSecond(row.getLong(1)),
                  id)
              .ifPresent(at -> json.put("erasedAt", at.toString()));
          for (Channel channel : Channel.values()) {
            json.withArrayProperty("channels").add(standing(sql, id, channel));
          }
          String queries = Bundled.text("sql/customer/export.sql").formatted(numbersOf(sql, id));
          for (MatchResult list : LIST.matcher(queries).results().toList()) {
            json.putArray(list.group(1)).addAll(sql.list(list.group(2), CustomerData::fields));
          }
          return json;
        });
  }

  /** A customer's number and those of the customers merged into them, for {@code IN (...)}. */
  static String numbersOf(Sql sql, long id) throws SQLException {
    if (sql.number("SELECT COUNT(*) FROM customers WHERE id = ?", id) == 0) {
      throw unknown(id);
    }
    List<Long> merged =
        sql.list(
            "SELECT old_id FROM customer_merges WHERE customer_id = ?", row -> row.getLong(1), id);
    return Stream.concat(Stream.of(id), merged.stream())
        .map(String::valueOf)
        .collect(joining(", "));
  }

  private static Refusal unknown(long id) {
    return Refusal.notFound(
        "There is no customer " + id + ". Use the id in their profile, from /v1/customers?q=.");
  }

  private static ObjectNode standing(Sql sql, long id, Channel channel) throws SQLException {
    String query =
        """
      SELECT '%1$s' AS channel, c.%2$s AS address,
        CASE c.%3$s WHEN 1 THEN 'given' WHEN 0 THEN 'none' ELSE 'withdrawn' END AS consent,
        s.reason AS "suppressedBecause", s.since AS "suppressedAt"
      FROM customers c LEFT JOIN suppressions s ON s.channel = '%1$s' AND s.address = c.%2$s WHERE c.id = ?""";
    return sql.first(
            query.formatted(channel.key(), channel.addressColumn(), channel.consentColumn()),
            CustomerData::fields,
            id)
        .orElseThrow();
  }

  private static ObjectNode fields(ResultSet row) throws SQLException {
    ObjectNode json = Json.object();
    for (int place = 1; place <= row.getMetaData().getColumnCount(); place++) {
      String name = row.getMetaData().getColumnLabel(place);
      Object value = row.getObject(place);
      if (value == null) {
        continue;
      }
      if (name.endsWith("At")) {
        json.put(name, Instant.ofEpochSecond(row.getLong(place)).toString());
      } else if (name.endsWith("Micros")) {
        json.put(name.replace("Micros", ""), Money.exact(row.getLong(place)));
      } else if (name.endsWith("Json")) {
        json.set(name.replace("Json", ""), Json.read(row.getString(place), JsonNode.class));
      } else {
        json.set(name, Json.tree(value));
      }
    }
    return json;
  }
}
