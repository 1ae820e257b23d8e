package dev.pleat.usage;

import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The most that one user may spend in a UTC day, over all agents.
 *
 * @param tokens input and output together, cached ones too
 * @param cost in the currency of the models' prices
 */
public record DailyLimit(@Nullable Long tokens, @Nullable BigDecimal cost) {
  boolean isSet() {
    return tokens != null || cost != null;
  }

  /** What to tell a user who has spent this much today, if it is all that they may. */
  Optional<String> reachedBy(Totals today) {
    if (tokens != null && today.input() + today.output() >= tokens) {
      return Optional.of(
          "You have reached your daily limit of "
              + tokens
              + " tokens. It starts afresh at midnight UTC.");
    }
    if (cost != null && today.cost().compareTo(cost) >= 0) {
      return Optional.of(
          "You have reached your daily limit on cost. It starts afresh at midnight UTC.");
    }
    return Optional.empty();
  }
}
