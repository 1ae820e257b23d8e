package dev.pleat.marketing.imports;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.shop.OrderEvents;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Stores events, each once. */
final class EventLoader implements Loader {
  private final Job job;
  private long lastId;

  /**
   * Something that a customer did.
   *
   * @param id the source's own. Without one, an event is known by its customer, name and time.
   */
  record Event(
      @Nullable String id,
      String name,
      long at,
      @Nullable Long revenue,
      @Nullable String properties) {}

  EventLoader(Job job) throws SQLException {
    this.job = job;
    this.lastId = job.journal().highestId(Unit.EVENT);
  }

  @Override
  public boolean load(Cells row) throws SQLException {
    String name = Texts.key(row.text(Column.EVENT));
    if (name.isEmpty()) {
      throw row.bad(Column.EVENT, "is not an event.");
    }
    Event event =
        new Event(
            row.id(Column.EVENT_ID), name, row.time(), row.optionalMicros(Column.REVENUE), null);
    return store(row.customerId(), row.email(), event);
  }

  /** Says whether the event was stored: a repeat and an anonymous visitor's are not. */
  boolean store(@Nullable String customerId, @Nullable String email, Event event)
      throws SQLException {
    if (job.identities().erased().leaveOut(customerId, email, null, job.tally())) {
      return false;
    }
    Long customer = job.identities().resolveForeign(customerId, email);
    if (customer == null) {
      job.tally().warn("The event has no user id or email address, so it was left out.");
      return false;
    }
    String who = customerId == null ? email : customerId;
    int added =
        job.statements()
            .update(
                "INSERT INTO customer_events VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (message_id) DO NOTHING",
                lastId + 1,
                requireNonNullElse(event.id(), who + "/" + event.name() + "/" + event.at()),
                customer,
                event.name(),
                event.at(),
                event.revenue(),
                event.properties());
    lastId += added;
    if (added == 1 && job.journal().importId() == Journal.UNRECORDED) {
      OrderEvents.delivered(
          job.statements().sql(),
          lastId,
          Instant.ofEpochSecond(event.at()),
          job.shop().clock().instant());
    }
    return added == 1;
  }
}
