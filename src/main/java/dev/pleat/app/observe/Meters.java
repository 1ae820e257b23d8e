package dev.pleat.app.observe;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.model.Usage;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Regions;
import dev.pleat.thread.Spend;
import dev.pleat.thread.ThreadInfo;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Counts what happens in threads. Every series is labelled with the agent. */
record Meters(MeterRegistry registry, ToolNames tools) {
  private static final double[] TOKEN_BUCKETS = {
    500, 1_000, 2_000, 4_000, 8_000, 16_000, 32_000, 64_000, 128_000
  };
  private static final Duration[] TIME_BUCKETS =
      IntStream.of(100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 60_000, 120_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  void take(ThreadInfo thread, Entry entry) {
    Tags agent = Tags.of("agent", thread.agent());
    Event event = entry.innermost();
    if (event instanceof Event.CallStarted call) {
      prompted(call.tokens(), agent);
    } else if (event instanceof Event.Replied reply && !reply.spend().equals(Spend.NOTHING)) {
      spent(reply.spend(), agent.and("purpose", "work"));
    } else if (event instanceof Event.Summarised summary) {
      spent(summary.spend(), agent.and("purpose", "summary"));
    } else if (event instanceof Event.CallFailed) {
      count("pleat.model.failures", agent);
    } else if (event instanceof Event.ToolFinished done) {
      String outcome = done.result().failed() ? "failed" : "ok";
      count("pleat.tool.calls", agent.and("tool", tools.of(done), "outcome", outcome));
    } else if (event instanceof Event.Folded) {
      count("pleat.folds", agent);
    } else if (event instanceof Event.Compacted compacted) {
      count("pleat.compactions", agent.and("method", compacted.summarised() ? "summary" : "trim"));
    } else if (event instanceof Event.Shrunk) {
      count("pleat.compactions", agent.and("method", "clear"));
    } else if (event instanceof Event.Recovered) {
      count("pleat.recoveries", agent);
    } else if (event instanceof Event.HandedOver) {
      count("pleat.runs", agent.and("outcome", "client_tools"));
    } else if (event instanceof Event.ApprovalAsked) {
      count("pleat.runs", agent.and("outcome", "approval"));
    } else if (entry.event() instanceof Event.TurnEnded ended) {
      String ending = ended.ending().name().toLowerCase(Locale.ROOT);
      count("pleat.runs", agent.and("outcome", requireNonNullElse(ended.code(), ending)));
    }
  }

  private void prompted(Regions tokens, Tags agent) {
    Map.of(
            "system", tokens.system(),
            "tools", tokens.tools(),
            "memory", tokens.memory(),
            "conversation", tokens.conversation(),
            "tool_results", tokens.toolResults(),
            "documents", tokens.documents())
        .forEach((region, n) -> add("pleat.prompt.tokens", agent.and("region", region), n));
    DistributionSummary.builder("pleat.prompt.size")
        .baseUnit("tokens")
        .tags(agent)
        .serviceLevelObjectives(TOKEN_BUCKETS)
        .register(registry)
        .record(tokens.total());
  }

  private void spent(Spend spend, Tags tags) {
    time("pleat.model.call", tags, spend.millis());
    if (spend.firstTokenMillis() != null) {
      time("pleat.model.first.token", tags, spend.firstTokenMillis());
    }
    Usage usage = spend.usage();
    if (usage != null) {
      add("pleat.model.tokens", tags.and("type", "input"), usage.input());
      add("pleat.model.tokens", tags.and("type", "cached"), usage.cached());
      add("pleat.model.tokens", tags.and("type", "output"), usage.output());
    }
    if (spend.cost() != null) {
      add("pleat.model.cost", tags, spend.cost().doubleValue());
    }
  }

  private void time(String name, Tags tags, long millis) {
    Timer.builder(name)
        .tags(tags)
        .serviceLevelObjectives(TIME_BUCKETS)
        .register(registry)
        .record(Duration.ofMillis(millis));
  }

  private void count(String name, Tags tags) {
    add(name, tags, 1);
  }

  private void add(String name, Tags tags, double amount) {
    registry.counter(name, tags).increment(amount);
  }
}
