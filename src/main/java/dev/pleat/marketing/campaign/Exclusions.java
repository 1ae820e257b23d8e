package dev.pleat.marketing.campaign;

import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.journey.Plan;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Says why members of an audience cannot be reached. */
final class Exclusions {
  private Exclusions() {}

  /**
   * How many are out of reach for each reason. With several channels, a person has the first reason
   * that any gives.
   */
  static Map<String, Long> ofUnreachable(Segments segments, Plan plan) {
    String reason =
        "CASE WHEN %s THEN '' WHEN %s THEN 'unsubscribed or suppressed' WHEN %s THEN 'no consent' ELSE 'no address' END AS reason"
            .formatted(
                onAny(plan, Channel::reachableSql),
                onAny(
                    plan,
                    channel ->
                        "c.%s < 0 OR %s"
                            .formatted(channel.consentColumn(), channel.suppressedSql())),
                onAny(plan, channel -> "c.%s IS NOT NULL".formatted(channel.addressColumn())));
    Clause query =
        segments
            .select(reason, plan.audience())
            .between(
                "SELECT reason, COUNT(*) FROM (",
                ") members WHERE reason <> '' GROUP BY reason ORDER BY reason");
    Map<String, Long> counts = new LinkedHashMap<>();
    segments
        .shop()
        .read(sql -> query.rows(sql, row -> Map.entry(row.getString(1), row.getLong(2))))
        .forEach(each -> counts.put(each.getKey(), each.getValue()));
    return counts;
  }

  private static String onAny(Plan plan, Function<Channel, String> test) {
    return plan.channels().stream().map(test).collect(joining(" OR "));
  }
}
