package dev.pleat.thread;

import dev.pleat.model.Usage;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What one model call took.
 *
 * @param usage the provider's own count
 * @param cost from the configured prices
 */
public record Spend(
    @Nullable Usage usage,
    @Nullable BigDecimal cost,
    long millis,
    @Nullable Long firstTokenMillis) {
  /** Of a reply that was quoted, and not made. */
  public static final Spend NOTHING = new Spend(null, null, 0, null);
}
