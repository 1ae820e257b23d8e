package dev.pleat.thread;

import dev.pleat.model.Prompt;
import dev.pleat.model.Usage;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects a page of a thread's model calls from its entries, read in order. */
public final class Ledger {
  private final int offset;
  private final int limit;
  private final List<Line> lines = new ArrayList<>();
  private final Map<String, Entry> open = new LinkedHashMap<>();
  private int total;

  public Ledger(int offset, int limit) {
    this.offset = offset;
    this.limit = limit;
  }

  /**
   * One attempt at a model call.
   *
   * @param subAgent the handle of the call that delegated, if a sub-agent made this one
   * @param tokens Pleat's count, by region
   * @param fullHistory roughly what the prompt would have cost, had nothing ever been left out
   * @param usage the provider's count
   * @param repeatedToolCalls how many of its tool calls had the arguments of a recent one
   */
  public record Line(
      int call,
      Instant at,
      String phase,
      Prompt.Purpose purpose,
      @Nullable String subAgent,
      String model,
      Regions tokens,
      long fullHistory,
      String status,
      @Nullable String failure,
      @Nullable Usage usage,
      @Nullable BigDecimal cost,
      @Nullable Long millis,
      @Nullable Long firstTokenMillis,
      int toolCalls,
      int repeatedToolCalls) {}

  public void take(Entry entry) {
    String desk = entry.event() instanceof Event.Delegated delegated ? delegated.handle() : "";
    Entry started = open.remove(desk);
    if (started != null) {
      lines.add(line(started, entry.innermost()));
    }
    if (entry.innermost() instanceof Event.CallStarted
        && ++total > offset
        && total - offset <= limit) {
      open.put(desk, entry);
    }
  }

  public Page<Line> page() {
    Stream<Line> running = open.values().stream().map(started -> line(started, null));
    return new Page<>(
        Stream.concat(lines.stream(), running).sorted(Comparator.comparingInt(Line::call)).toList(),
        total);
  }

  private static Line line(Entry entry, @Nullable Event end) {
    Event.CallStarted started = (Event.CallStarted) entry.innermost();
    List<LoggedToolCall> calls = end instanceof Event.Replied reply ? reply.calls() : List.of();
    Optional<Spend> spend = spend(end);
    return new Line(
        started.call(),
        entry.at(),
        entry.phase(),
        started.aside() == null ? Prompt.Purpose.WORK : started.aside().purpose(),
        entry.event() instanceof Event.Delegated delegated ? delegated.handle() : null,
        started.model(),
        started.tokens(),
        started.fullHistory(),
        end == null ? "running" : spend.map(any -> "replied").orElse("failed"),
        end instanceof Event.CallFailed failed ? failed.reason() : null,
        spend.map(Spend::usage).orElse(null),
        spend.map(Spend::cost).orElse(null),
        spend.map(Spend::millis).orElse(null),
        spend.map(Spend::firstTokenMillis).orElse(null),
        calls.size(),
        (int) calls.stream().filter(LoggedToolCall::repeat).count());
  }

  private static Optional<Spend> spend(@Nullable Event end) {
    if (end instanceof Event.Replied reply) {
      return Optional.of(reply.spend());
    }
    return end instanceof Event.Summarised summary
        ? Optional.of(summary.spend())
        : Optional.empty();
  }
}
