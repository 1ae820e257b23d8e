package dev.pleat.thread;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event in its place in the log.
 *
 * @param v the format that it was written in
 * @param run the run that it belongs to; none between turns, or while a person is being asked
 * @param phase the phase that was active before it
 */
public record Entry(
    int v, long position, Instant at, @Nullable String run, String phase, Event event) {
  /** The format that this release writes. Raise it if an earlier release could misread an entry. */
  public static final int FORMAT = 2;

  /** The event, or for a sub-agent's entry the event inside it. */
  public Event innermost() {
    return event instanceof Event.Delegated delegated ? delegated.entry().innermost() : event;
  }
}
