package dev.pleat.marketing.journey;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.EventFilter;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.sql.Dialect;
import dev.pleat.tool.Refusal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When the members of a campaign's audience enter its journey. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Start.Now.class, name = "now"),
  @JsonSubTypes.Type(value = Start.Schedule.class, name = "schedule"),
  @JsonSubTypes.Type(value = Start.SegmentEntry.class, name = "segment_entry"),
  @JsonSubTypes.Type(value = Start.OnEvent.class, name = "event")
})
public sealed interface Start {
  /** The start as an approval card puts it. */
  String inWords();

  /** Whether people enter one by one, for as long as the campaign runs. */
  @JsonIgnore
  default boolean isTriggered() {
    return this instanceof SegmentEntry || this instanceof OnEvent;
  }

  record Now() implements Start {
    @Override
    public String inWords() {
      return "Once, as soon as it is approved";
    }
  }

  /**
   * At a time on the wall clock of a zone, once or repeatedly.
   *
   * @param zone the shop's, unless the journey names one
   */
  record Schedule(LocalDateTime at, ZoneId zone, @Nullable Period every) implements Start {
    public Schedule {
      if (at == null) {
        throw Refusal.invalid("A schedule needs \"at\", a local time such as 2026-03-01T09:00.");
      }
    }

    /**
     * The first occurrence later than a moment. A time that the clocks skip runs an hour later, and
     * one that they repeat runs once.
     */
    public Optional<Instant> after(Instant moment) {
      if (every == null) {
        return Optional.of(at.atZone(zone).toInstant()).filter(moment::isBefore);
      }
      long passed = Math.max(0, every.unit.between(at, moment.atZone(zone).toLocalDateTime()) - 1);
      return Stream.iterate(passed, count -> count + 1)
          .map(count -> at.plus(count, every.unit).atZone(zone).toInstant())
          .filter(moment::isBefore)
          .findFirst();
    }

    /** The last occurrence by a moment, given one that is no later than it. */
    Instant latestBy(Instant occurrence, Instant moment) {
      Instant latest = occurrence;
      for (var next = after(latest); next.isPresent() && !next.get().isAfter(moment); ) {
        latest = next.get();
        next = after(latest);
      }
      return latest;
    }

    @Override
    public String inWords() {
      String time = at.toLocalDate() + " at " + at.toLocalTime() + " (" + zone + ")";
      return every == null
          ? "Once, on " + time
          : "Every " + every.name().toLowerCase(Locale.ROOT) + ", from " + time;
    }
  }

  /** As people join the segment. Those who are in it at the launch do not enter. */
  record SegmentEntry() implements Start {
    @Override
    public String inWords() {
      return "Whenever someone joins the segment after the launch";
    }
  }

  /**
   * When a member does something after the launch: a purchase, or an imported event.
   *
   * @param where what the event's properties must be
   */
  record OnEvent(String event, @Nullable EventFilter where) implements Start {
    public OnEvent {
      if (event == null || event.isBlank()) {
        throw Refusal.invalid("An event start needs \"event\": purchase, or an event's name.");
      }
      if (where != null && CustomerEvents.isPurchase(event)) {
        throw Refusal.invalid(
            "A purchase has no properties for \"where\". Start on an event such as \"Order Completed\", or put a product rule in the segment.");
      }
    }

    /** Picks the events {@code x} that it starts on, unless it starts on a purchase. */
    public Clause events(Dialect dialect) {
      Clause named = Clause.of("LOWER(x.name) = LOWER(?)", event);
      return where == null ? named : named.then("AND").then(where.compile(dialect));
    }

    /** Those who have ever had it. */
    public Condition hadBy() {
      return isPurchase()
          ? Condition.where(Field.ORDERS, Operator.OVER, 0)
          : Condition.where(Field.EVENT, Operator.IS, event).with(where);
    }

    @JsonIgnore
    public boolean isPurchase() {
      return CustomerEvents.isPurchase(event);
    }

    @Override
    public String inWords() {
      return "Whenever a member has the event \""
          + event
          + "\""
          + (where == null ? "" : " " + where.describe())
          + " after the launch";
    }
  }

  /** How often a schedule repeats. */
  enum Period {
    @JsonProperty("day")
    DAY(ChronoUnit.DAYS),
    @JsonProperty("week")
    WEEK(ChronoUnit.WEEKS),
    @JsonProperty("month")
    MONTH(ChronoUnit.MONTHS);

    private final ChronoUnit unit;

    Period(ChronoUnit unit) {
      this.unit = unit;
    }
  }
}
