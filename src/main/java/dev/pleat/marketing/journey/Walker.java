package dev.pleat.marketing.journey;

import static java.util.Objects.requireNonNull;

import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.sending.Slot;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Moves every running campaign on: lets people in, walks those who are due, and notices the end.
 * Any number of replicas may run it at once. It only reads while there is nothing to do.
 */
@Singleton
public record Walker(Shop shop, Segments segments) {
  private static final Logger LOG = Logger.getLogger(Walker.class);
  private static final int BATCH = 500;
  private static final String WAKE =
      "UPDATE journey_entries SET due_at = 0 WHERE state IN "
          + Enrolment.UNDER_WAY
          + " AND campaign = ?";

  /** Work on a run, inside {@link Ledger#write}. */
  @FunctionalInterface
  private interface Turn {
    void take(Sql sql, LaunchedCampaign launched, Instant now) throws SQLException;
  }

  /** Does one round of work. False if nobody was due. */
  public boolean advance() {
    if (shop.read(Ledger::hasNews)) {
      Ledger.change(shop, Walker::wakeOnNews);
    }
    boolean moved = false;
    for (LaunchedCampaign launched : shop.read(LaunchedCampaign::running)) {
      try {
        moved |= advance(launched);
      } catch (RuntimeException e) {
        LOG.errorf(e, "%s could not be advanced, and will be tried again", launched.campaign());
      }
    }
    return moved;
  }

  private boolean advance(LaunchedCampaign launched) {
    Instant now = shop.clock().instant();
    if (launched.startsBy(now)) {
      start(launched);
    }
    String basis = shop.read(sql -> LaunchedCampaign.basis(sql, shop.status(sql), now));
    if (launched.needsReview(basis, now)) {
      review(launched, basis);
    }
    if (!shop.read(sql -> Enrolment.due(sql, launched.campaign(), now, 1)).isEmpty()) {
      walk(launched);
      return true;
    }
    if (shop.read(sql -> !dueTests(sql, launched, now).isEmpty())) {
      inTurn(launched, this::decideTests);
      return true;
    }
    if (shop.read(sql -> isOver(sql, launched))) {
      inTurn(
          launched,
          (sql, current, at) -> {
            if (isOver(sql, current)) {
              Launches.set(sql, current.campaign(), LaunchedCampaign.State.FINISHED);
            }
          });
    }
    return false;
  }

  private static void wakeOnNews(Sql sql) throws SQLException {
    for (Slot slot : Ledger.takeNews(sql)) {
      sql.update(
          WAKE + " AND customer = ? AND entry = ?", slot.campaign(), slot.customer(), slot.entry());
    }
  }

  /** Occurrences that were missed while the server was down or the campaign paused run once. */
  private void start(LaunchedCampaign seen) {
    var admission = new Admission(seen.plan(), segments);
    inTurn(
        seen,
        (sql, launched, now) -> {
          if (launched.startsBy(now)
              && launched.plan().journey().start() instanceof Start.Schedule times) {
            Instant occasion = times.latestBy(requireNonNull(launched.nextStart()), now);
            admission.admit(sql, admission.entrants(sql, occasion), occasion, now);
            sql.update(
                "UPDATE campaign_runs SET next_start_at = ? WHERE campaign = ?",
                times.after(now).map(Instant::getEpochSecond).orElse(null),
                launched.campaign());
          }
        });
  }

  /** The shop's data may have changed, so triggers are checked and those who wait look again. */
  private void review(LaunchedCampaign seen, String basis) {
    Optional<Admission> admission =
        seen.isTriggered() ? Optional.of(new Admission(seen.plan(), segments)) : Optional.empty();
    inTurn(
        seen,
        (sql, launched, now) -> {
          if (!launched.needsReview(basis, now)) {
            return;
          }
          Journey journey = launched.plan().journey();

          if (journey.start() instanceof Start.OnEvent start) {
            admission.orElseThrow().admitOnEvents(sql, launched, start, now);
          } else if (journey.start() instanceof Start.SegmentEntry) {
            admission.orElseThrow().admitNewMembers(sql, now);
          }
          if (journey.watchesTheShop()) {
            sql.update(WAKE, launched.campaign());
          }
          sql.update(
              "UPDATE campaign_runs SET reviewed_at = ?, reviewed_basis = ? WHERE campaign = ?",
              now.getEpochSecond(),
              basis,
              launched.campaign());
        });
  }

  private void walk(LaunchedCampaign seen) {
    // Read before the totals are refreshed, so that it never claims more than they hold.
    ShopStatus status = shop.status();
    Map<String, Clause> splits = new HashMap<>();
    seen.plan().splits().forEach((step, rule) -> splits.put(step, segments.select("c.id", rule)));
    inTurn(
        seen,
        (sql, launched, now) -> {
          List<Enrolment> due = Enrolment.due(sql, launched.campaign(), now, BATCH);
          if (due.isEmpty()) {
            return;
          }
          Clause among =
              Clause.list(due.stream().map(entry -> entry.slot().customer()).toList())
                  .between("AND c.id IN (", ")");
          Map<String, Set<Long>> meeting = new HashMap<>();
          for (var split : splits.entrySet()) {
            meeting.put(
                split.getKey(),
                Set.copyOf(split.getValue().then(among).rows(sql, row -> row.getLong(1))));
          }
          var walk = new Walk(sql, launched, status, now, meeting);
          for (Enrolment entry : due) {
            walk.from(entry).save(sql);
          }
        });
  }

  private List<VariantTest> dueTests(Sql sql, LaunchedCampaign launched, Instant now)
      throws SQLException {
    List<VariantTest> due = new ArrayList<>();
    for (VariantTest test : VariantTest.all(sql, launched)) {
      if (test.isOpen() && test.isDue(shop.status(sql), now)) {
        due.add(test);
      }
    }
    return due;
  }

  private void decideTests(Sql sql, LaunchedCampaign launched, Instant now) throws SQLException {
    for (VariantTest test : dueTests(sql, launched, now)) {
      test.decide(shop.status(sql), now);
      sql.update(WAKE + " AND step = ?", launched.campaign(), test.step());
    }
  }

  private static boolean isOver(Sql sql, LaunchedCampaign launched) throws SQLException {
    for (VariantTest test : VariantTest.all(sql, launched)) {
      if (test.isOpen()) {
        return false;
      }
    }
    return launched.nextStart() == null
        && !launched.isTriggered()
        && !Enrolment.anyUnderWay(sql, launched.campaign());
  }

  /** Does nothing if the run has stopped or has a new plan since it was seen. */
  private void inTurn(LaunchedCampaign seen, Turn turn) {
    Ledger.change(
        shop,
        sql -> {
          LaunchedCampaign launched = LaunchedCampaign.find(sql, seen.campaign()).orElseThrow();
          if (launched.state() == LaunchedCampaign.State.RUNNING
              && launched.plan().equals(seen.plan())) {
            turn.take(sql, launched, shop.clock().instant());
          }
        });
  }
}
