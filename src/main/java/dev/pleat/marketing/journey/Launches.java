package dev.pleat.marketing.journey;

import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.journey.LaunchedCampaign.State;
import dev.pleat.marketing.sending.Brake;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.shop.Activity;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Starts, pauses, resumes and cancels campaigns. */
@Singleton
public record Launches(Shop shop, Segments segments) {

  public Optional<LaunchedCampaign> find(String campaign) {
    return shop.read(sql -> LaunchedCampaign.find(sql, campaign));
  }

  /** Those who would enter if the journey started now, the holdout included. */
  public List<Long> entrants(Plan plan) {
    var admission = new Admission(plan, segments);
    return shop.read(sql -> admission.entrants(sql, shop.clock().instant()));
  }

  /** How many people would be taken out of the journey if this plan were approved. */
  public int leavers(Plan plan) {
    if (find(plan.campaign()).filter(launched -> launched.hasOtherAudienceThan(plan)).isEmpty()) {
      return 0;
    }
    var admission = new Admission(plan, segments);
    return shop.read(admission::outsiders).size();
  }

  /**
   * Puts an approved plan in force. People who are already on their way carry on under it, unless
   * it has a new audience that they are not in.
   *
   * @param entrants for a start that is immediate, exactly those who were approved
   */
  public void launch(Plan plan, String name, List<Long> entrants) {
    var admission = new Admission(plan, segments);
    ShopStatus status = shop.status();
    Ledger.change(
        shop,
        sql -> {
          Instant now = shop.clock().instant();
          Optional<LaunchedCampaign> earlier = LaunchedCampaign.find(sql, plan.campaign());
          earlier.ifPresent(launched -> obstacle(launched, plan).ifPresent(Launches::refuse));
          save(sql, plan, status, now);
          Ledger.approve(sql, plan.campaign(), name, plan.templates());
          if (earlier.isPresent()) {
            Brake.release(sql, plan.campaign(), now);
          }
          sql.update(
              "UPDATE campaign_runs SET audience_size = ? WHERE campaign = ?",
              admission.audienceSize(sql),
              plan.campaign());
          if (earlier.filter(launched -> launched.hasOtherAudienceThan(plan)).isPresent()) {
            admission.removeOutsiders(sql, now);
          }
          Start start = plan.journey().start();
          if (start instanceof Start.Now) {
            List<Long> still = new ArrayList<>(admission.entrants(sql, now));
            still.retainAll(new HashSet<>(entrants));
            admission.admit(sql, still, now, now);
          } else if (start instanceof Start.SegmentEntry
              && earlier
                  .filter(launched -> launched.plan().audience().equals(plan.audience()))
                  .isEmpty()) {
            admission.noteMembers(sql);
          }
        });
  }

  /** Why a campaign that was launched before cannot be launched with this plan. */
  public static Optional<String> obstacle(LaunchedCampaign launched, Plan plan) {
    if (launched.state() == State.CANCELLED) {
      return Optional.of("It was cancelled, which is final. Create a new campaign.");
    }
    if (!launched.plan().journey().equals(plan.journey())) {
      return Optional.of(
          "Its journey has changed since the launch, and people are placed in it by step. Create a new campaign.");
    }
    if (launched.plan().version().equals(plan.version())) {
      return Optional.of(
          "This exact version is already launched, and is %s. Use campaign_results or control_campaign."
              .formatted(launched.state().key()));
    }
    return Optional.empty();
  }

  private static void refuse(String why) {
    throw Refusal.conflict(why);
  }

  private void save(Sql sql, Plan plan, ShopStatus status, Instant now) throws SQLException {
    Start start = plan.journey().start();
    sql.update(
        """
        INSERT INTO campaign_runs
          (campaign, state, plan, launched_at, calendar_shift, next_start_at, event_cursor, order_event_cursor, reviewed_basis)
        VALUES (?, 'running', ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (campaign) DO UPDATE SET state = 'running', plan = excluded.plan""",
        plan.campaign(),
        Json.write(plan),
        now.getEpochSecond(),
        shift(status, now),
        start instanceof Start.Schedule times
            ? times.after(now).map(Instant::getEpochSecond).orElse(null)
            : null,
        start instanceof Start.OnEvent on ? CustomerEvents.latest(sql, on.event()).own() : 0,
        Activity.lastEventId(sql),
        LaunchedCampaign.basis(sql, status, now));
  }

  /** As of another date, a campaign begins on the first morning whose orders it has not seen. */
  private long shift(ShopStatus status, Instant now) {
    if (status.asOf().equals(shop.today())) {
      return 0;
    }
    boolean seen = status.asOf().equals(status.ordersCompleteTo());
    return status.startOf(status.asOf().plusDays(seen ? 1 : 0)) - now.getEpochSecond();
  }

  /** Messages that are in a provider's hands still get their outcome. */
  public void pause(String campaign) {
    move(campaign, Set.of(State.RUNNING), State.PAUSED);
  }

  public void resume(String campaign) {
    move(campaign, Set.of(State.PAUSED), State.RUNNING);
  }

  public void cancel(String campaign) {
    move(campaign, Set.of(State.RUNNING, State.PAUSED), State.CANCELLED);
  }

  private void move(String campaign, Set<State> from, State to) {
    Ledger.change(
        shop,
        sql -> {
          State state =
              LaunchedCampaign.find(sql, campaign)
                  .orElseThrow(
                      () -> Refusal.conflict(campaign + " is a draft, so nothing is running."))
                  .state();
          if (state != to && !from.contains(state)) {
            refuse(campaign + " is " + state.key() + ", so there is nothing left to send.");
          }
          set(sql, campaign, to);
          if (state == State.PAUSED && to != State.PAUSED) {
            Brake.release(sql, campaign, shop.clock().instant());
          }
          if (to == State.CANCELLED) {
            Ledger.cancel(sql, campaign, shop.clock().instant());
            sql.update(
                "UPDATE journey_entries SET state = 'cancelled', due_at = NULL WHERE campaign = ? AND state IN "
                    + Enrolment.UNDER_WAY,
                campaign);
          }
        });
  }

  static void set(Sql sql, String campaign, State state) throws SQLException {
    sql.update("UPDATE campaign_runs SET state = ? WHERE campaign = ?", state.key(), campaign);
  }
}
