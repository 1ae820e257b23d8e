package dev.pleat.marketing.campaign;

import dev.pleat.marketing.journey.Enrolment;
import dev.pleat.marketing.journey.Journey;
import dev.pleat.marketing.journey.LaunchedCampaign;
import dev.pleat.marketing.journey.Step;
import dev.pleat.marketing.journey.TestOutcome;
import dev.pleat.marketing.journey.VariantTest;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hipparchus.stat.descriptive.moment.StandardDeviation;
import org.jspecify.annotations.Nullable;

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
        launched.map(LaunchedCampaign::pauseReason).orElse(null),
        launched.map(LaunchedCampaign::audienceSize).orElse(null),
        people,
        branches,
        counts(
            sql,
            "step",
            Clause.of(
                " FROM journey_entries WHERE campaign = ? AND state IN ('active', 'awaiting_orders')",
                campaign)),
        messages(sql, campaign),
        launched.isPresent() ? tests(sql, launched.get()) : Map.of(),
        launched.isPresent() && withRevenue ? revenue(sql, launched.get()) : null);
  }

  private Map<String, TestOutcome> tests(Sql sql, LaunchedCampaign launched) throws SQLException {
    Map<String, TestOutcome> tests = new LinkedHashMap<>();
    for (VariantTest test : VariantTest.all(sql, launched)) {
      tests.put(test.step(), test.outcome(shop.status(sql), shop.clock().instant()));
    }
    return tests;
  }

  private static @Nullable String trackingNote(Channel channel, long tracked, long untracked) {
    if (untracked == 0) {
      return null;
    }
    if (channel != Channel.EMAIL) {
      return "Opens and clicks are not tracked on this channel.";
    }
    return "Opens and clicks are unknown for %s, as PLEAT_PUBLIC_URL was not set."
        .formatted(tracked == 0 ? "these" : untracked + " of these");
  }

  private static List<CampaignResults.Messages> messages(Sql sql, String campaign)
      throws SQLException {
    String byStep =
        """
        SELECT step, template, channel, COUNT(opened_at), COUNT(clicked_at), COUNT(unsubscribed_at),
          COUNT(scanned_at), COUNT(delivered_at) FILTER (WHERE status = 'sent'), COUNT(complained_at),
          COUNT(sent_at) FILTER (WHERE tracked = 1), COUNT(sent_at) FILTER (WHERE tracked = 0)
        FROM messages WHERE campaign = ? GROUP BY step, template, channel ORDER BY step, template""";
    String among = " FROM messages WHERE campaign = ? AND step = ? AND template = ?";
    return sql.list(
        byStep,
        row -> {
          Clause step = Clause.of(among, campaign, row.getString(1), row.getString(2));
          Channel channel = Channel.of(row.getString(3));
          boolean unknown = row.getLong(10) == 0 && row.getLong(11) > 0;
          return new CampaignResults.Messages(
              row.getString(1),
              row.getString(2),
              row.getString(3),
              counts(sql, "status", step),
              counts(sql, "detail", step.then("AND status = 'skipped'")),
              unknown ? null : row.getLong(4),
              unknown || channel == Channel.IN_APP ? null : row.getLong(5),
              trackingNote(channel, row.getLong(10), row.getLong(11)),
              row.getLong(6),
              row.getLong(7),
              row.getLong(8),
              row.getLong(9));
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
              Activity.Spend spend =
                  spend(
                      sql, launched, status, row.getLong(1), Instant.ofEpochSecond(row.getLong(2)));
              boolean held = row.getString(3).equals(Enrolment.State.HELD_OUT.key());
              group.apply(held ? "holdout" : "treated").add(spend);
              branchesIn(row.getString(4)).forEach(branch -> group.apply(branch).add(spend));
            });
    Map<String, CampaignResults.Comparison> experiments = new TreeMap<>();
    journey
        .graph()
        .steps()
        .forEach(
            (name, step) -> {
              if (step instanceof Step.Experiment) {
                experiments.put(
                    name,
                    CampaignResults.Comparison.of(
                        group.apply(name + ".a").sum(), group.apply(name + ".b").sum()));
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

  /** What a customer spent in the attribution window, as far as the orders go. */
  private static Activity.Spend spend(
      Sql sql, LaunchedCampaign launched, ShopStatus status, long customer, Instant entered)
      throws SQLException {
    Instant from = launched.onCalendar(entered);
    Instant end = from.plus(Duration.ofDays(launched.plan().journey().attributionDays()));
    Instant known = Instant.ofEpochSecond(status.endOf(status.horizon()));
    Activity.Spend timed =
        Activity.spend(sql, customer, from, Collections.min(List.of(end, known)));
    Optional<Instant> midnight =
        launched
            .untimed(Step.Wait.PURCHASE, entered, entered, status.zone())
            .filter(known::isAfter);
    if (midnight.isEmpty()) {
      return timed;
    }
    Activity.Spend untimed =
        Activity.spend(sql, customer, midnight.get(), midnight.get().plusSeconds(1));
    return new Activity.Spend(
        timed.purchases() + untimed.purchases(), timed.net().add(untimed.net()));
  }

  /** Whether the shop's latest orders have dates but no times. */
  private static boolean hasUntimedOrders(Sql sql, ShopStatus status) throws SQLException {
    return sql
        .list(
            "SELECT placed_at FROM orders WHERE placed_at < ? ORDER BY placed_at DESC LIMIT 100",
            row -> row.getLong(1),
            status.cutoff())
        .stream()
        .anyMatch(second -> second == status.startOf(status.dayOf(second)));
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
    if (hasUntimedOrders(sql, status)) {
      note.add(
          launched.mayStartOn(Step.Wait.PURCHASE)
              ? "Orders with no time that are dated on the day of entry are left out."
              : "Orders with no time that are dated on the day of entry are counted, though some may have come first.");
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
