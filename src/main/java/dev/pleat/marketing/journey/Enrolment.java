package dev.pleat.marketing.journey;

import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.sending.Slot;
import dev.pleat.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where one person is on one passage through a journey.
 *
 * @param slot names the person, the entry and the step that they are at
 * @param occasion the time of what let them in
 * @param since when they reached that step
 * @param waitedUntil the end of their latest delay or wait
 * @param branches the branches that they took, such as {@code 2.no 3.a}
 * @param dueAt when to look at them again, unless something wakes them first
 */
public record Enrolment(
    Slot slot,
    State state,
    Instant occasion,
    Instant enteredAt,
    Instant since,
    @Nullable Instant waitedUntil,
    String branches,
    @Nullable Instant dueAt) {

  /** The states of someone who is still in the journey, for SQL. */
  static final String UNDER_WAY = "('active', 'awaiting_orders')";

  /** Where a person stands. */
  public enum State {
    ACTIVE,
    /** Whether they bought cannot be told until later orders are imported. */
    AWAITING_ORDERS,
    COMPLETED,
    /** They bought, and the journey ends on a purchase. */
    EXITED,
    HELD_OUT,
    /** A change of audience was approved, and they are not in the new one. */
    LEFT_OUT,
    CANCELLED;

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static List<Enrolment> due(Sql sql, String campaign, Instant now, int limit) throws SQLException {
    return sql.list(
        "SELECT * FROM journey_entries WHERE campaign = ? AND due_at <= ? LIMIT ?",
        Enrolment::read,
        campaign,
        now.getEpochSecond(),
        limit);
  }

  static boolean anyUnderWay(Sql sql, String campaign) throws SQLException {
    String query =
        "SELECT 1 FROM journey_entries WHERE campaign = ? AND state IN " + UNDER_WAY + " LIMIT 1";
    return sql.number(query, campaign) == 1;
  }

  /** Moves on to a step, or to the end if there is none. */
  Enrolment to(Optional<String> step, Instant at) {
    var next = new Slot(slot.campaign(), slot.customer(), slot.entry(), step.orElse(slot.step()));
    State after = step.isPresent() ? State.ACTIVE : State.COMPLETED;
    return new Enrolment(next, after, occasion, enteredAt, at, waitedUntil, branches, null);
  }

  Enrolment having(Instant waited) {
    return new Enrolment(slot, state, occasion, enteredAt, since, waited, branches, dueAt);
  }

  Enrolment taking(String branch) {
    String taken = (branches + " " + slot.step() + "." + branch).strip();
    return new Enrolment(slot, state, occasion, enteredAt, since, waitedUntil, taken, dueAt);
  }

  /** Stays at this step. */
  Enrolment staying(State next, @Nullable Instant until) {
    return new Enrolment(slot, next, occasion, enteredAt, since, waitedUntil, branches, until);
  }

  void save(Sql sql) throws SQLException {
    sql.update(
        """
        UPDATE journey_entries SET state = ?, step = ?, since = ?, waited_until = ?, branches = ?,
          due_at = ? WHERE campaign = ? AND customer = ? AND entry = ?""",
        state.key(),
        slot.step(),
        since.getEpochSecond(),
        waitedUntil == null ? null : waitedUntil.getEpochSecond(),
        branches,
        dueAt == null ? null : dueAt.getEpochSecond(),
        slot.campaign(),
        slot.customer(),
        slot.entry());
  }

  static Enrolment read(ResultSet row) throws SQLException {
    return new Enrolment(
        Slot.read(row),
        State.valueOf(row.getString("state").toUpperCase(Locale.ROOT)),
        Instant.ofEpochSecond(row.getLong("occasion")),
        Instant.ofEpochSecond(row.getLong("entered_at")),
        Instant.ofEpochSecond(row.getLong("since")),
        Ledger.instant(row, "waited_until"),
        row.getString("branches"),
        Ledger.instant(row, "due_at"));
  }
}
