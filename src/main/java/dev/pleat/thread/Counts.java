package dev.pleat.thread;

import java.util.List;
import java.util.stream.Stream;

/**
 * Running totals over the whole thread.
 *
 * @param calls attempts at a model call, those of sub-agents and summaries too
 * @param repeats tool calls whose arguments were those of a recent call
 * @param historyTokens what every message and whole result would cost together
 * @param lastFullHistory the full history at the latest call that was not for a summary
 * @param recent the fingerprints of the latest tool calls
 */
public record Counts(
    int turns,
    int calls,
    int toolCalls,
    int repeats,
    long historyTokens,
    long lastFullHistory,
    List<Long> recent) {
  static final Counts ZERO = new Counts(0, 0, 0, 0, 0, 0, List.of());
  private static final int RECENT = 200;

  Counts after(Entry entry) {
    Event event = entry.event();
    if (entry.innermost() instanceof Event.CallStarted) {
      long full =
          event instanceof Event.CallStarted own && own.aside() == null
              ? own.fullHistory()
              : lastFullHistory;
      return new Counts(turns, calls + 1, toolCalls, repeats, historyTokens, full, recent);
    }
    if (event instanceof Event.TurnStarted started) {
      return new Counts(
          turns + 1,
          calls,
          toolCalls,
          repeats,
          historyTokens + started.wholeTokens(),
          lastFullHistory,
          recent);
    }
    if (event instanceof Event.ToolFinished finished) {
      return new Counts(
          turns,
          calls,
          toolCalls,
          repeats,
          historyTokens + finished.wholeTokens(),
          lastFullHistory,
          recent);
    }
    if (event instanceof Event.Replied reply) {
      List<Long> prints =
          Stream.concat(recent.stream(), reply.calls().stream().map(LoggedToolCall::fingerprint))
              .toList();
      return new Counts(
          turns,
          calls,
          toolCalls + reply.calls().size(),
          repeats + (int) reply.calls().stream().filter(LoggedToolCall::repeat).count(),
          historyTokens + reply.tokens(),
          lastFullHistory,
          Lists.last(prints, RECENT));
    }
    return this;
  }
}
