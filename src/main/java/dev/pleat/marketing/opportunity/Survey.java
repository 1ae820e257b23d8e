package dev.pleat.marketing.opportunity;

import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.audience.AudienceSize;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.opportunity.Finding.Impact;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What the detectors of one scan have to work with. Amounts here are in the shop's currency. */
record Survey(Shop shop, ShopStatus status, Segments segments) {
  /** The days that an audience's impact is projected over. */
  static final int DAYS = 90;

  /** The basis of a baseline that {@link #recentSpend} gave. */
  static final String AS_LATELY = "as they did in the last " + DAYS + " days";

  private static final double FEW_RESPOND = 0.01;
  private static final double MANY_RESPOND = 0.05;
  private static final int RESTING_DAYS = 30;

  /**
   * An audience, before its impact is known.
   *
   * @param baseline what one of them would spend anyway in {@link #DAYS} days
   * @param basis where the baseline comes from
   */
  record Lead(
      String subject,
      Finding.Kind kind,
      String title,
      Condition condition,
      List<String> evidence,
      double baseline,
      String basis,
      String suggestion) {}

  private record Targets(long all, long reachable, long rested, double purchaseValue) {}

  <T> T row(Clause query, Sql.Row<T> row) {
    return shop.read(sql -> query.row(sql, row));
  }

  <T> List<T> rows(Clause query, Sql.Row<T> row) {
    return shop.read(sql -> query.rows(sql, row));
  }

  /** The first second after the data ends. */
  long end() {
    return status.endOf(status.horizon());
  }

  long daysBeforeEnd(int days) {
    return status.endOf(status.horizon().minusDays(days));
  }

  /**
   * The days to add to a rule about recency when the data is old, so that the gap is not taken for
   * silence. It moves by whole months, to keep the rule steady.
   */
  int staleDays() {
    return (int) (status.lastDay().toEpochDay() - status.horizon().toEpochDay()) / 30 * 30;
  }

  /** The net spend per head of an audience in the last {@link #DAYS} days of the data. */
  double recentSpend(Condition audience) {
    Clause query =
        segments
            .select("c.id", audience)
            .between("SELECT SUM(net) FROM orders WHERE customer_id IN (", ")")
            .then("AND placed_at >= ? AND placed_at < ?", daysBeforeEnd(DAYS), end());
    long heads = segments.count(audience).matched();
    double spent = row(query, row -> units(row.getLong(1)));
    return Math.max(0, spent) / Math.max(1, heads);
  }

  /** Projects the impact of a campaign to an audience. */
  Finding project(Lead lead) {
    Targets targets = targets(lead.condition());
    return project(lead, targets, targets.purchaseValue());
  }

  /**
   * The same, where what a responder spends is the price of a product, not of their usual order.
   */
  Finding project(Lead lead, double spend) {
    return project(lead, targets(lead.condition()), spend);
  }

  private Finding project(Lead lead, Targets targets, double spend) {
    long people = targets.reachable() == 0 ? targets.all() : targets.rested();
    List<String> assumptions = new ArrayList<>();
    assumptions.add(
        "Of %s people, an extra %.0f%% to %.0f%% buy once, spending their usual %s. That range is an assumption: a holdout would measure it."
            .formatted(count(people), FEW_RESPOND * 100, MANY_RESPOND * 100, money(spend)));
    assumptions.add(
        "They would spend %s each anyway, %s. That is left out."
            .formatted(money(lead.baseline()), lead.basis()));
    if (targets.reachable() == 0) {
      assumptions.add(
          "None of them can be reached yet, so all are counted. Import their addresses and consent.");
    } else if (targets.rested() < targets.reachable()) {
      assumptions.add(
          "%s who had a Pleat campaign in the last %d days are not counted."
              .formatted(count(targets.reachable() - targets.rested()), RESTING_DAYS));
    }
    assumptions.add("Orders only through " + status.horizon() + ".");
    double ifAllBought = people * spend;
    AudienceSize size = segments.count(lead.condition());
    return new Finding(
        lead.subject(),
        lead.kind(),
        lead.title(),
        lead.condition(),
        size.matched(),
        size.reachable(),
        lead.evidence(),
        Impact.of(
            ifAllBought * FEW_RESPOND, ifAllBought * MANY_RESPOND, people * lead.baseline(), DAYS),
        assumptions,
        lead.suggestion());
  }

  private Targets targets(Condition audience) {
    String reachable =
        Stream.of(Channel.values()).map(Channel::reachableSql).collect(joining(" OR "));
    Clause query =
        Clause.of(
                """
                SELECT COUNT(*), COUNT(*) FILTER (WHERE reachable),
                  COUNT(*) FILTER (WHERE reachable AND id NOT IN (
                    SELECT x.customer_id FROM past_campaigns m JOIN campaign_touches x ON x.campaign_id = m.id
                    WHERE m.own = 1 AND x.sent_at >= ?)),
                  SUM(net), SUM(orders) FROM""",
                shop.clock().instant().minus(Duration.ofDays(RESTING_DAYS)).getEpochSecond())
            .then(
                segments
                    .select("c.id, t.net, t.orders, (" + reachable + ") AS reachable", audience)
                    .between("(", ") audience"));
    return row(
        query,
        row ->
            new Targets(
                row.getLong(1),
                row.getLong(2),
                row.getLong(3),
                Math.max(0, units(row.getLong(4))) / Math.max(1, row.getLong(5))));
  }

  static double units(long micros) {
    return Money.exact(micros).doubleValue();
  }

  String money(double amount) {
    String figure = count(Math.round(amount));
    return status.currency() == null ? figure : figure + " " + status.currency();
  }

  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", share * 100);
  }

  /** An amount cut to its first digit, as a person would state a threshold: 1,180 is 1,000. */
  static long roundDown(double amount) {
    long power = (long) Math.pow(10, Math.floor(Math.log10(Math.max(1, amount))));
    return power * Math.max(1, (long) (amount / power));
  }
}
