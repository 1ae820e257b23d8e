package dev.pleat.thread;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a turn has used, for its limits.
 *
 * @param failures failed attempts since the last reply
 * @param overflowed whether one of those found the prompt too large
 * @param recoveries takeovers since the last reply
 * @param tokens the prompts of all its calls, those of sub-agents too, but not those of attempts
 *     that were retried
 * @param lastPrompt the tokens of the latest of those prompts
 * @param retries those since the last reply
 * @param model the model that the latest retry chose, which is kept until the phase or turn ends
 */
public record Tally(
    int steps,
    int failures,
    boolean overflowed,
    int recoveries,
    long tokens,
    boolean usedTools,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int lastPrompt,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Event.Retry> retries,
    @Nullable String model) {
  static final Tally ZERO = new Tally(0, 0, false, 0, 0, false, 0, List.of(), null);

  /** A snapshot from an earlier release has no retries. */
  public Tally {
    retries = requireNonNullElse(retries, List.of());
  }

  Tally after(Entry entry) {
    Event event = entry.event();
    if (entry.innermost() instanceof Event.CallStarted started) {
      int prompt = started.tokens().total();
      return new Tally(
          steps,
          failures,
          overflowed,
          recoveries,
          tokens + prompt,
          usedTools,
          prompt,
          retries,
          model);
    }
    if (event instanceof Event.Replied reply) {
      boolean tools = usedTools || !reply.calls().isEmpty();
      return new Tally(steps + 1, 0, false, 0, tokens, tools, 0, List.of(), model);
    }
    if (event instanceof Event.CallFailed failed
        && (failed.withdrawn() || failed.retry() != null)) {
      Event.Retry retry = failed.retry();
      return new Tally(
          steps,
          failures + 1,
          overflowed || failed.overflow(),
          recoveries,
          retry == null ? tokens : tokens - lastPrompt,
          usedTools,
          0,
          retry == null ? retries : Lists.plus(retries, retry),
          retry == null ? model : retry.model());
    }
    if (event instanceof Event.CaughtUp) {
      return new Tally(0, 0, false, 0, 0, usedTools, 0, List.of(), model);
    }
    if (event instanceof Event.Compacted) {
      // The summary's failures are not held against the next step.
      return new Tally(steps, 0, overflowed, recoveries, tokens, usedTools, 0, List.of(), model);
    }
    if (event instanceof Event.Recovered) {
      return new Tally(
          steps, failures, overflowed, recoveries + 1, tokens, usedTools, 0, retries, model);
    }
    if (event instanceof Event.Folded) {
      return new Tally(
          steps, failures, overflowed, recoveries, tokens, usedTools, 0, retries, null);
    }
    return this;
  }
}
