package dev.pleat.agent.loop;

import dev.pleat.model.ModelFailure;
import dev.pleat.thread.Event;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides which model to try after a failed attempt, and when.
 *
 * <p>A model that failed rests for a while, or is given up for this reply. The next attempt goes to
 * whichever model is ready first, so a fallback is tried at once and each provider's own delay is
 * kept. Time here is the sum of the waits so far, which makes this a pure function of the log.
 */
final class Retries {
  /** A provider's delay of up to this is heeded even where the patience is shorter. */
  private static final Duration LONGEST_ASKED = Duration.ofMinutes(2);

  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(30);

  private Retries() {}

  /**
   * The next attempt, or nothing if every model has been given up.
   *
   * @param models the names to choose from, in order of preference
   * @param earlier the retries since the last reply
   * @param jitter from 1 to 1.5, so that threads which failed together don't return together
   */
  static Optional<Event.Retry> after(
      ModelFailure failure,
      String failed,
      List<String> models,
      List<Event.Retry> earlier,
      Limits limits,
      double jitter) {
    Map<String, OptionalLong> readyAt = new HashMap<>();
    long now = 0;
    for (Event.Retry retry : earlier) {
      readyAt.put(retry.failed(), plus(now, retry.restMillis()));
      now += retry.delayMillis();
    }
    long failures = 1 + earlier.stream().filter(retry -> retry.failed().equals(failed)).count();
    Long rest = rest(failure, failures, now, limits, jitter);
    readyAt.put(failed, plus(now, rest));

    Event.Retry next = null;
    for (String model : models) {
      OptionalLong ready = readyAt.getOrDefault(model, OptionalLong.of(0));
      long delay = Math.max(0, ready.orElse(0) - now);
      if (ready.isPresent() && (next == null || delay < next.delayMillis())) {
        next = new Event.Retry(earlier.size() + 2, model, delay, failed, rest);
      }
    }
    return Optional.ofNullable(next);
  }

  /** How long the model that failed must rest, or null to give it up. */
  private static @Nullable Long rest(
      ModelFailure failure, long failures, long waited, Limits limits, double jitter) {
    long patience = limits.modelPatience().toMillis();
    long asked = failure.retryAfter().orElse(Duration.ZERO).toMillis();
    boolean worthRetrying =
        failure.kind() == ModelFailure.Kind.TEMPORARY
            && (failures < limits.modelAttempts() || (failure.busy() && waited < patience))
            && asked <= Math.max(patience, LONGEST_ASKED.toMillis());
    if (!worthRetrying) {
      return null;
    }
    long first = Math.max(1, limits.retryDelay().toMillis());
    double backoff = first * Math.pow(2, (double) failures - 1) * jitter;
    return Math.max(asked, Math.min((long) backoff, Math.max(first, LONGEST_BACKOFF.toMillis())));
  }

  private static OptionalLong plus(long now, @Nullable Long rest) {
    return rest == null ? OptionalLong.empty() : OptionalLong.of(now + rest);
  }
}
