package dev.pleat.marketing.campaign;

import dev.pleat.marketing.journey.Enrolment;
import dev.pleat.marketing.journey.Journey;
import dev.pleat.marketing.journey.LaunchedCampaign;
import dev.pleat.marketing.journey.Step;
import dev.pleat.marketing.shop.Activity;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hipparchus.stat.descriptive.moment.StandardDeviation;

/** Works out a campaign's results from the ledger and the orders, afresh each time. */
@Singleton
public record Measurement(Shop shop) {

  public CampaignResults results(Campaign campaign) {
    return shop.read(sql -> results(sql, campaign.id(), true));
  }

  /** The results without the revenue, which is the slow part. */
  CampaignResults progress(Campaign campaign) {
    return shop.read(sql -> results(sql, campaign.id(), false));
  }

  private CampaignResults results(Sql sql, String campaign, boolean withRevenue)
      throws SQLException {
    Optional<LaunchedCampaign> launched = LaunchedCampaign.find(sql, campaign);
    Map<String, Long> people = new TreeMap<>();
    Map<String, Long> branches = new TreeMap<>();
    Clause.of(
            "SELECT state, branches, COUNT(*) FROM journey_entries WHERE campaign = ? GROUP BY state, branches",
            campaign)
        .forEach(
            sql,
            row -> {
              long count = row.getLong(3);
              people.merge(row.getString(1), count, Long::sum);
              branchesIn(row.getString(2)).forEach(each -> branches.merge(each, count, Long::sum));
            });
    return new CampaignResults(
        campaign,
        launched.map(each -> each.state().key()).orElse("draft"),
        people,
        branches,
        messages(sql, campaign),
        launched.isPresent() && withRevenue ? revenue(sql, launched.get()) : null);
  }

  private static List<CampaignResults.Messages> messages(Sql sql, String campaign)
      throws SQLException {
    String byStep =
        """
        SELECT step, template, channel, COUNT(opened_at), COUNT(clicked_at), COUNT(unsubscribed_at)
        FROM messages WHERE campaign = ? GROUP BY step, template, channel ORDER BY step, template""";
    String among = " FROM messages WHERE campaign = ? AND step = ? AND template = ?";
    return sql.list(
        byStep,
        row -> {
          Clause step = Clause.of(among, campaign, row.getString(1), row.getString(2));
          return new CampaignResults.Messages(
              row.getString(1),
              row.getString(2),
              row.getString(3),
              counts(sql, "status", step),
              counts(sql, "detail", step.then("AND status = 'skipped'")),
              row.getLong(4),
              row.getLong(5),
              row.getLong(6));
        },
        campaign);
  }

  private static Map<String, Long> counts(Sql sql, String column, Clause rows) throws SQLException {
    Map<String, Long> counts = new TreeMap<>();
    rows.between("SELECT " + column + ", COUNT(*)", " GROUP BY " + column)
        .forEach(sql, row -> counts.put(row.getString(1), row.getLong(2)));
    return counts;
  }

  private CampaignResults.Revenue revenue(Sql sql, LaunchedCampaign launched) throws SQLException {
    ShopStatus status = shop.status(sql);
    Journey journey = launched.plan().journey();
    Duration window = Duration.ofDays(journey.attributionDays());
    Instant known = Instant.ofEpochSecond(status.endOf(status.horizon()));
    Map<String, Tally> groups = new HashMap<>();
    Function<String, Tally> group = name -> groups.computeIfAbsent(name, any -> new Tally());
    Clause.of(
            """
            SELECT COALESCE(m.customer_id, e.customer), e.entered_at, e.state, e.branches
            FROM journey_entries e LEFT JOIN customer_merges m ON m.old_id = e.customer
            WHERE e.campaign = ? AND e.entry = 1""",
            launched.campaign())
        .forEach(
            sql,
            row -> {
              Instant from = launched.onCalendar(Instant.ofEpochSecond(row.getLong(2)));
              Instant until = Collections.min(List.of(from.plus(window), known));
              Activity.Spend spend = Activity.spend(sql, row.getLong(1), from, until);
              boolean held = row.getString(3).equals(Enrolment.State.HELD_OUT.key());
              group.apply(held ? "holdout" : "treated").add(spend);
              branchesIn(row.getString(4)).forEach(branch -> group.apply(branch).add(spend));
            });
    Map<String, Lift> experiments = new TreeMap<>();
    journey
        .graph()
        .steps()
        .forEach(
            (name, step) -> {
              if (step instanceof Step.Experiment) {
                experiments.put(
                    name, Lift.of(group.apply(name + ".b").sum(), group.apply(name + ".a").sum()));
              }
            });
    Lift.Group treated = group.apply("treated").sum();
    return new CampaignResults.Revenue(
        journey.attributionDays(),
        status.ordersCompleteTo(),
        note(sql, launched, status),
        treated,
        journey.holdoutPercent() == 0 ? null : Lift.of(treated, group.apply("holdout").sum()),
        experiments);
  }

  private static String note(Sql sql, LaunchedCampaign launched, ShopStatus status)
      throws SQLException {
    Journey journey = launched.plan().journey();
    long lastEntry =
        sql.number(
            "SELECT MAX(entered_at) FROM journey_entries WHERE campaign = ? AND entry = 1",
            launched.campaign());
    Instant end =
        launched
            .onCalendar(Instant.ofEpochSecond(lastEntry))
            .plus(Duration.ofDays(journey.attributionDays()));
    LocalDate lastDay = status.dayOf(end.getEpochSecond() - 1);
    var note = new StringJoiner(" ");
    note.add(
        "Net spend in the %d days after each person entered; orders only through %s."
            .formatted(journey.attributionDays(), status.horizon()));
    if (lastEntry > 0 && status.horizon().isBefore(lastDay)) {
      note.add("The window runs to " + lastDay + ", so these figures are not final.");
    }
    if (journey.holdoutPercent() == 0) {
      note.add("With no holdout, this includes what people would have spent anyway.");
    }
    if (launched.plan().channels().stream()
        .noneMatch(
            each -> each == Channel.IN_APP || launched.plan().realChannels().contains(each))) {
      note.add("Its messages stayed in the local outbox, so they caused none of it.");
    }
    return note.toString();
  }

  private static Stream<String> branchesIn(String taken) {
    return Stream.of(taken.split(" ")).filter(branch -> !branch.isEmpty());
  }

  /** Adds up one group. */
  private static final class Tally {
    private final StandardDeviation amounts = new StandardDeviation();
    private BigDecimal total = BigDecimal.ZERO;
    private long buyers;

    void add(Activity.Spend spend) {
      amounts.increment(spend.net().doubleValue());
      total = total.add(spend.net());
      buyers += Long.signum(spend.purchases());
    }

    Lift.Group sum() {
      double deviation = amounts.getN() == 0 ? 0 : amounts.getResult();
      return new Lift.Group(
          amounts.getN(), buyers, total.doubleValue(), Math.round(deviation * 1e4) / 1e4);
    }
  }
}
