package dev.pleat.marketing.journey;

import static java.util.Objects.requireNonNull;

import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.sending.Slot;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Database;
import dev.pleat.sql.Sql;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Instant;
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
public final class Walker {
  private static final Logger LOG = Logger.getLogger(Walker.class);
  private static final int BATCH = 500;
  private static final String WAKE =
      "UPDATE journey_entries SET due_at = 0 WHERE state IN "
          + Entry.UNDER_WAY
          + " AND campaign = ?";

  private final Shop shop;
  private final Database database;
  private final Segments segments;

  /** Work on a run that holds the ledger's lock. */
  @FunctionalInterface
  private interface Turn {
    void take(Sql sql, Run run, Instant now) throws SQLException;
  }

  public Walker(Shop shop, Segments segments) {
    this.shop = shop;
    this.database = shop.database();
    this.segments = segments;
  }

  /** Does one round of work. False if nobody was due. */
  public boolean advance() {
    if (database.read(Ledger::hasNews)) {
      database.change(Walker::wakeOnNews);
    }
    boolean moved = false;
    for (Run run : database.read(Run::running)) {
      try {
        moved |= advance(run);
      } catch (RuntimeException e) {
        LOG.errorf(e, "%s could not be advanced, and will be tried again", run.campaign());
      }
    }
    return moved;
  }

  private boolean advance(Run run) {
    Instant now = shop.clock().instant();
    if (run.startsBy(now)) {
      start(run);
    }
    String basis = database.read(sql -> Run.basis(sql, shop.status(sql), now));
    if (run.needsReview(basis, now)) {
      review(run, basis);
    }
    if (!database.read(sql -> Entry.due(sql, run.campaign(), now, 1)).isEmpty()) {
      walk(run);
      return true;
    }
    if (database.read(sql -> isOver(sql, run))) {
      inTurn(
          run,
          (sql, current, at) -> {
            if (isOver(sql, current)) {
              Runs.set(sql, current.campaign(), Run.State.FINISHED);
            }
          });
    }
    return false;
  }

  private static void wakeOnNews(Sql sql) throws SQLException {
    Ledger.lock(sql);
    for (Slot slot : Ledger.takeNews(sql)) {
      sql.update(
          WAKE + " AND customer = ? AND entry = ?", slot.campaign(), slot.customer(), slot.entry());
    }
  }

  /** Occurrences that were missed while the server was down or the campaign paused run once. */
  private void start(Run seen) {
    var door = new Door(seen.plan(), segments);
    inTurn(
        seen,
        (sql, run, now) -> {
          if (run.startsBy(now) && run.plan().journey().start() instanceof Start.Schedule times) {
            Instant occasion = times.latestBy(requireNonNull(run.nextStart()), now);
            door.admit(sql, door.entrants(sql, occasion), occasion, now);
            sql.update(
                "UPDATE campaign_runs SET next_start_at = ? WHERE campaign = ?",
                times.after(now).map(Instant::getEpochSecond).orElse(null),
                run.campaign());
          }
        });
  }

  /** The shop's data may have changed, so triggers are checked and those who wait look again. */
  private void review(Run seen, String basis) {
    Optional<Door> door =
        seen.isTriggered() ? Optional.of(new Door(seen.plan(), segments)) : Optional.empty();
    inTurn(
        seen,
        (sql, run, now) -> {
          if (!run.needsReview(basis, now)) {
            return;
          }
          Journey journey = run.plan().journey();
          long cursor = run.cursor();
          if (journey.start() instanceof Start.OnEvent start) {
            cursor = door.orElseThrow().admitOnEvents(sql, run, start.event(), now);
          } else if (journey.start() instanceof Start.SegmentEntry) {
            door.orElseThrow().admitNewMembers(sql, now);
          }
          if (journey.watchesTheShop()) {
            sql.update(WAKE, run.campaign());
          }
          sql.update(
              "UPDATE campaign_runs SET event_cursor = ?, reviewed_at = ?, reviewed_basis = ? WHERE campaign = ?",
              cursor,
              now.getEpochSecond(),
              basis,
              run.campaign());
        });
  }

  private void walk(Run seen) {
    // Read before the totals are refreshed, so that it never claims more than they hold.
    ShopStatus status = shop.status();
    Map<String, Clause> splits = new HashMap<>();
    seen.plan().splits().forEach((step, rule) -> splits.put(step, segments.select("c.id", rule)));
    inTurn(
        seen,
        (sql, run, now) -> {
          List<Entry> due = Entry.due(sql, run.campaign(), now, BATCH);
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
          var walk = new Walk(sql, run, status, now, meeting);
          for (Entry entry : due) {
            walk.from(entry).save(sql);
          }
        });
  }

  private static boolean isOver(Sql sql, Run run) throws SQLException {
    String underWay =
        "SELECT 1 FROM journey_entries WHERE campaign = ? AND state IN %s LIMIT 1"
            .formatted(Entry.UNDER_WAY);
    return run.nextStart() == null
        && !run.isTriggered()
        && sql.number(underWay, run.campaign()) == 0;
  }

  /** Does nothing if the run has stopped or has a new plan since it was seen. */
  private void inTurn(Run seen, Turn turn) {
    database.change(
        sql -> {
          Ledger.lock(sql);
          Run run = Run.find(sql, seen.campaign()).orElseThrow();
          if (run.state() == Run.State.RUNNING && run.plan().equals(seen.plan())) {
            turn.take(sql, run, shop.clock().instant());
          }
        });
  }
}
