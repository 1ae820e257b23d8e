package dev.pleat.eval.scenario;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.eval.measure.Meter;
import dev.pleat.eval.measure.Tokenizer;
import dev.pleat.eval.report.Score;
import dev.pleat.eval.strategy.ToolRun;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.Prices;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import io.smallrye.mutiny.Multi;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures one run of a scenario from its prompts, replies and tool calls. */
final class Trace {
  private final Scenario scenario;
  private final Meter meter = new Meter(Tokenizer.cl100k());
  private final Set<List<Object>> outcomes = new HashSet<>();
  private final List<Made> calls = new ArrayList<>();
  private final Map<Integer, String> answers = new HashMap<>();
  private final List<String> faults = new ArrayList<>();
  private long began;
  private int turn;
  private int lastPrompt;
  private int rulesDue;
  private int rulesKept;
  private int redundant;
  private @Nullable BigDecimal cost;

  Trace(Scenario scenario) {
    this.scenario = scenario;
  }

  /** A call of one of the agent's own tools. */
  record Made(int turn, String tool, JsonNode arguments, boolean succeeded) {}

  /** The same model, with each of its prompts and replies measured. */
  Model watching(PricedModel priced) {
    return new Model() {
      @Override
      public String name() {
        return priced.model().name();
      }

      @Override
      public Multi<Chunk> stream(Prompt prompt) {
        called(prompt);
        return priced.model().stream(prompt)
            .invoke(
                chunk -> {
                  if (chunk instanceof Reply reply) {
                    replied(prompt.purpose(), reply, priced.prices());
                  }
                });
      }
    };
  }

  synchronized void beginTurn() {
    if (turn++ == 0) {
      began = System.nanoTime();
    }
  }

  synchronized void endTurn(Optional<String> failure) {
    failure.ifPresent(why -> faults.add("Turn " + turn + " failed: " + why));
  }

  /** A call is redundant if the run has had the same result for the same arguments before. */
  synchronized void finished(ToolRun run) {
    if (scenario.agent().tools().containsKey(run.tool())) {
      calls.add(new Made(turn, run.tool(), run.arguments(), !run.failed()));
      redundant += outcomes.add(List.of(run.tool(), run.arguments(), run.digest())) ? 0 : 1;
    }
  }

  List<Made> calls() {
    return calls;
  }

  String answer(int number) {
    return answers.getOrDefault(number, "");
  }

  synchronized Score score(String strategy, int size, Sandbox sandbox) {
    List<String> all =
        Stream.concat(faults.stream(), scenario.rubric().faults(this, sandbox.state()).stream())
            .toList();
    Double retention = rulesDue == 0 ? null : (double) rulesKept / rulesDue;
    return new Score(
        scenario.name(),
        strategy,
        size,
        all.isEmpty(),
        all,
        retention,
        redundant,
        sandbox.unrecorded(),
        new Score.Use(meter.total(), meter.peak(), lastPrompt, meter.cacheAdjusted()),
        cost,
        Duration.ofNanos(System.nanoTime() - began).toMillis(),
        meter.calls().stream().map(Meter.Call::tokens).toList());
  }

  static Stream<String> texts(Prompt prompt) {
    return Stream.concat(Stream.of(prompt.system()), prompt.messages().stream().map(Message::text));
  }

  private synchronized void called(Prompt prompt) {
    int tokens = meter.count(prompt).tokens();
    if (prompt.purpose() != Prompt.Purpose.WORK) {
      return;
    }
    lastPrompt = tokens;
    for (Rubric.Rule rule : scenario.rubric().constraints()) {
      boolean said =
          scenario.turns().stream()
              .limit(turn)
              .anyMatch(each -> each.user().contains(rule.quote()));
      if (said && (rule.until() == null || turn < rule.until())) {
        rulesDue++;
        rulesKept += texts(prompt).anyMatch(text -> text.contains(rule.quote())) ? 1 : 0;
      }
    }
  }

  private synchronized void replied(Prompt.Purpose purpose, Reply reply, Prices prices) {
    if (purpose == Prompt.Purpose.WORK) {
      answers.put(turn, reply.calls().isEmpty() ? reply.text() : "");
    }
    Optional.ofNullable(reply.usage())
        .flatMap(prices::cost)
        .ifPresent(price -> cost = requireNonNullElse(cost, BigDecimal.ZERO).add(price));
  }
}
