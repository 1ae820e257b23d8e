package dev.pleat.marketing.journey;

import dev.pleat.json.Json;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.shop.Activity;
import dev.pleat.marketing.shop.Columns;
import dev.pleat.marketing.shop.OrderEvents;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A launched campaign.
 *
 * @param shift from the clock to the shop's calendar. It is zero, unless the campaign was launched
 *     as of another date.
 * @param nextStart when the audience next enters
 * @param cursor the last event or order that was looked at, for a start on an event
 * @param orderEventCursor the last event that was looked at, for a start on a purchase
 * @param reviewedBasis the state of the shop's data at {@code reviewedAt}
 * @param pauseReason why Pleat paused it, if it did
 * @param audienceSize the number of members when the plan was approved, if that was recorded
 */
public record LaunchedCampaign(
    State state,
    Plan plan,
    Instant launchedAt,
    Duration shift,
    @Nullable Instant nextStart,
    long cursor,
    long orderEventCursor,
    Instant reviewedAt,
    String reviewedBasis,
    @Nullable String pauseReason,
    @Nullable Long audienceSize) {

  private static final Duration BETWEEN_REVIEWS = Duration.ofMinutes(1);

  /** Where a launched campaign stands. */
  public enum State {
    RUNNING,
    PAUSED,
    /** Nobody else can enter, and everybody who did has an outcome. */
    FINISHED,
    CANCELLED;

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Optional<LaunchedCampaign> find(Sql sql, String campaign) throws SQLException {
    return sql.first(
        "SELECT * FROM campaign_runs WHERE campaign = ?", LaunchedCampaign::read, campaign);
  }

  static List<LaunchedCampaign> running(Sql sql) throws SQLException {
    return sql.list(
        "SELECT * FROM campaign_runs WHERE state = 'running' ORDER BY launched_at",
        LaunchedCampaign::read);
  }

  public String campaign() {
    return plan.campaign();
  }

  /** A moment of this run as the shop's orders and events would date it. */
  public Instant onCalendar(Instant moment) {
    return moment.plus(shift);
  }

  boolean hasOtherAudienceThan(Plan other) {
    return !Json.write(plan.audience()).equals(Json.write(other.audience()));
  }

  /** Whether such an event may be the very thing that let a person in. */
  public boolean mayStartOn(String event) {
    Start start = plan.journey().start();
    return start instanceof Start.SegmentEntry
        || (start instanceof Start.OnEvent on && on.event().equalsIgnoreCase(event));
  }

  /**
   * Where to look for an event that has a date but no time, and so is stored at midnight. One that
   * is dated on the day of a moment counts as later than it, unless it may have let the person in.
   *
   * @return that midnight on the shop's calendar, if it is before the moment and counts
   */
  public Optional<Instant> untimed(String event, Instant moment, Instant enteredAt, ZoneId zone) {
    Instant midnight = onCalendar(moment).atZone(zone).toLocalDate().atStartOfDay(zone).toInstant();
    boolean mayBeTheTrigger = mayStartOn(event) && !midnight.isAfter(onCalendar(enteredAt));
    return Optional.of(midnight).filter(at -> at.isBefore(onCalendar(moment)) && !mayBeTheTrigger);
  }

  /** "Didn't buy" is known from a live feed, or once the orders are complete through that day. */
  boolean knowsPurchasesBy(Sql sql, ShopStatus shop, Instant moment) throws SQLException {
    LocalDate completeTo = shop.ordersCompleteTo();
    return (completeTo != null
            && !completeTo.isBefore(shop.dayOf(onCalendar(moment).getEpochSecond())))
        || OrderEvents.areLive(sql, moment);
  }

  /** Whether someone who entered at one moment bought, or had an event, in a later window. */
  boolean had(
      Sql sql,
      ZoneId zone,
      long customer,
      String event,
      Instant enteredAt,
      Instant from,
      Instant to)
      throws SQLException {
    Optional<Instant> midnight = untimed(event, from, enteredAt, zone);
    return CustomerEvents.had(sql, customer, event, onCalendar(from), onCalendar(to))
        || (midnight.isPresent()
            && CustomerEvents.had(sql, customer, event, midnight.get(), midnight.get()));
  }

  boolean startsBy(Instant now) {
    return nextStart != null && !nextStart.isAfter(now);
  }

  /** Whether it keeps letting people in until it is cancelled. */
  boolean isTriggered() {
    return plan.journey().start().isTriggered();
  }

  /** Data is looked at again after an import and each hour, but at most once a minute. */
  boolean needsReview(String basis, Instant now) {
    return !basis.equals(reviewedBasis) && !now.isBefore(reviewedAt.plus(BETWEEN_REVIEWS));
  }

  static String basis(Sql sql, ShopStatus shop, Instant now) throws SQLException {
    return "%d %d %s %s"
        .formatted(
            shop.version(),
            Activity.lastEventId(sql),
            shop.ordersCompleteTo(),
            now.truncatedTo(ChronoUnit.HOURS));
  }

  private static LaunchedCampaign read(ResultSet row) throws SQLException {
    return new LaunchedCampaign(
        State.valueOf(row.getString("state").toUpperCase(Locale.ROOT)),
        Json.read(row.getString("plan"), Plan.class),
        Instant.ofEpochSecond(row.getLong("launched_at")),
        Duration.ofSeconds(row.getLong("calendar_shift")),
        Ledger.instant(row, "next_start_at"),
        row.getLong("event_cursor"),
        row.getLong("order_event_cursor"),
        Instant.ofEpochSecond(row.getLong("reviewed_at")),
        row.getString("reviewed_basis"),
        row.getString("pause_reason"),
        Columns.optionalLong(row, "audience_size"));
  }
}
