package dev.pleat.marketing.journey;

import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.shop.Batch;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Lets people into one campaign's journey. It is made outside a transaction, and used inside {@link
 * Ledger#write}.
 */
final class Admission {
  /** A weekly schedule is an hour short of seven days when the clocks go forward. */
  private static final Duration CLOCK_CHANGE = Duration.ofHours(1);

  private final Plan plan;
  private final Clause members;
  private final Clause reachable;

  Admission(Plan plan, Segments segments) {
    this.plan = plan;
    this.members = segments.select("c.id", plan.audience());
    this.reachable = segments.select("c.id", plan.reachableAudience());
  }

  /** The reachable members whom the re-entry rule lets in on this occasion, in order. */
  List<Long> entrants(Sql sql, Instant occasion) throws SQLException {
    return ids(sql, eligible(reachable, occasion).then("ORDER BY c.id"));
  }

  void admit(Sql sql, List<Long> customers, Instant occasion, Instant now) throws SQLException {
    String campaign = plan.campaign();
    String insert =
        """
        INSERT INTO journey_entries (campaign, customer, entry, occasion, entered_at, state, step, since, due_at)
        VALUES (?, ?, (SELECT COUNT(*) + 1 FROM journey_entries WHERE campaign = ? AND customer = ?),
          ?, ?, ?, ?, ?, ?)""";
    try (Batch entries = new Batch(sql, insert)) {
      for (long customer : customers) {
        boolean held = Lottery.holdsOut(campaign, customer, plan.journey().holdoutPercent());
        entries.add(
            campaign,
            customer,
            campaign,
            customer,
            occasion.getEpochSecond(),
            now.getEpochSecond(),
            (held ? Enrolment.State.HELD_OUT : Enrolment.State.ACTIVE).key(),
            StepGraph.FIRST,
            now.getEpochSecond(),
            held ? null : now.getEpochSecond());
      }
      entries.flush();
    }
  }

  long audienceSize(Sql sql) throws SQLException {
    return members.between("SELECT COUNT(*) FROM (", ") AS found").number(sql);
  }

  /** Those who are on their way, but are not members of this plan's audience. */
  List<Enrolment> outsiders(Sql sql) throws SQLException {
    return Clause.of(
            """
            SELECT e.* FROM journey_entries e LEFT JOIN customer_merges merged ON merged.old_id = e.customer
            WHERE e.campaign = ? AND e.state IN %s AND COALESCE(merged.customer_id, e.customer) NOT IN"""
                .formatted(Enrolment.UNDER_WAY),
            plan.campaign())
        .then(members.between("(", ")"))
        .rows(sql, Enrolment::read);
  }

  /** Ends the journey of the outsiders, and takes back their queued messages. */
  void removeOutsiders(Sql sql, Instant now) throws SQLException {
    for (Enrolment entry : outsiders(sql)) {
      Ledger.withdraw(sql, entry.slot(), "left out of the audience", now);
      entry.staying(Enrolment.State.LEFT_OUT, null).save(sql);
    }
  }

  /** Lets in those who have joined the audience since it was last noted. */
  void admitNewMembers(Sql sql, Instant now) throws SQLException {
    Clause joined =
        reachable.then(
            "AND NOT EXISTS (SELECT 1 FROM campaign_members k WHERE k.campaign = ? AND k.customer = c.id)",
            plan.campaign());
    admit(sql, ids(sql, eligible(joined, now)), now, now);
    noteMembers(sql);
  }

  void noteMembers(Sql sql) throws SQLException {
    sql.update("DELETE FROM campaign_members WHERE campaign = ?", plan.campaign());
    Clause insert =
        Clause.of("INSERT INTO campaign_members SELECT ?, id FROM (", plan.campaign())
            .then(members)
            .then(") AS found");
    sql.update(insert.text(), insert.values().toArray());
  }

  /** Lets in the members who had the event since it was last looked for, and after the launch. */
  void admitOnEvents(Sql sql, LaunchedCampaign launched, Start.OnEvent start, Instant now)
      throws SQLException {
    var seen = new CustomerEvents.Cursor(launched.cursor(), launched.orderEventCursor());
    CustomerEvents.Cursor latest = CustomerEvents.latest(sql, start.event());
    Set<Long> audience = null;
    for (CustomerEvents.Trigger each : CustomerEvents.between(sql, start, seen, latest)) {
      Instant occasion = each.at().minus(launched.shift());
      if (!occasion.isBefore(launched.launchedAt())) {
        audience = audience == null ? new HashSet<>(ids(sql, reachable)) : audience;
        Clause person = Clause.of("SELECT c.id FROM customers c WHERE c.id = ?", each.customer());
        if (audience.contains(each.customer()) && !ids(sql, eligible(person, occasion)).isEmpty()) {
          admit(sql, List.of(each.customer()), occasion, now);
          sql.update(
              "UPDATE journey_entries SET event_id = ?, order_id = ? WHERE campaign = ? AND customer = ? AND occasion = ?",
              each.event(),
              each.order(),
              plan.campaign(),
              each.customer(),
              occasion.getEpochSecond());
        }
      }
    }
    sql.update(
        "UPDATE campaign_runs SET event_cursor = ?, order_event_cursor = ? WHERE campaign = ?",
        Math.max(seen.own(), latest.own()),
        Math.max(seen.orderEvent(), latest.orderEvent()),
        plan.campaign());
  }

  /** Nobody enters twice on one occasion, or while still on their way. */
  private Clause eligible(Clause people, Instant occasion) {
    Span gap = plan.journey().reenterAfter();
    long latestEarlier = Long.MIN_VALUE;
    if (gap != null) {
      Instant limit = occasion.minus(gap.length());
      if (plan.journey().start() instanceof Start.Schedule) {
        limit = limit.plus(CLOCK_CHANGE);
      }
      latestEarlier = Math.min(limit.getEpochSecond(), occasion.getEpochSecond() - 1);
    }
    return people.then(
        """
        AND NOT EXISTS (SELECT 1 FROM journey_entries e WHERE e.campaign = ? AND e.customer = c.id
          AND (e.occasion > ? OR e.state IN %s))"""
            .formatted(Enrolment.UNDER_WAY),
        plan.campaign(),
        latestEarlier);
  }

  private static List<Long> ids(Sql sql, Clause query) throws SQLException {
    return query.rows(sql, row -> row.getLong(1));
  }
}
