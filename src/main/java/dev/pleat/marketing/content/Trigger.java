package dev.pleat.marketing.content;

import org.jspecify.annotations.Nullable;

/**
 * What let a person into a journey, if an event or an order did.
 *
 * @param replay whether to show their cart as it was at the event, and not as it is now
 */
public record Trigger(@Nullable Long event, @Nullable Long order, boolean replay) {
  public static final Trigger NONE = new Trigger(null, null, false);
}
