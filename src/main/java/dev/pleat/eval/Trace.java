package dev.pleat.eval;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.context.Replay;
import dev.pleat.context.Replies;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Spend;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures one run from its log, read in order. */
final class Trace {
  private final Scenario scenario;
  private final Replay replay = new Replay();
  private final PrefixCache cache = new PrefixCache();
  private final Map<String, LoggedToolCall> asked = new HashMap<>();
  private final Set<List<Long>> outcomes = new HashSet<>();
  private final List<Made> calls = new ArrayList<>();
  private final Map<Integer, String> answers = new HashMap<>();
  private final List<String> faults = new ArrayList<>();
  private final List<Integer> prompts = new ArrayList<>();
  private int turn;
  private int lastPrompt;
  private long cached;
  private int rulesDue;
  private int rulesKept;
  private int redundant;
  private @Nullable BigDecimal cost;

  Trace(Scenario scenario) {
    this.scenario = scenario;
  }

  /** A call of one of the agent's own tools. */
  record Made(int turn, String tool, JsonNode arguments, boolean succeeded) {}

  void take(Entry entry) {
    Optional<Replay.PastCall> past = replay.take(entry);
    Event event = entry.event();
    if (event instanceof Event.TurnStarted) {
      turn++;
    } else if (event instanceof Event.CallStarted started) {
      called(past.orElseThrow().prompt().get(), started.tokens().total());
    } else if (event instanceof Event.Replied reply) {
      reply.calls().forEach(call -> asked.put(call.handle(), call));
      answers.put(turn, reply.calls().isEmpty() ? reply.text() : "");
      spent(reply.spend());
    } else if (event instanceof Event.Summarised summary) {
      spent(summary.spend());
    } else if (event instanceof Event.ToolFinished done
        && scenario.agent().tools().containsKey(done.tool())) {
      finished(requireNonNull(asked.get(done.result().handle())), done);
    } else if (event instanceof Event.TurnEnded ended && ended.ending() != Event.Ending.ANSWERED) {
      faults.add("Turn " + turn + " failed: " + ended.message());
    }
  }

  List<Made> calls() {
    return calls;
  }

  String answer(int number) {
    return answers.getOrDefault(number, "");
  }

  Score score(Strategy strategy, int size, Sandbox sandbox, long millis) {
    List<String> all =
        Stream.concat(faults.stream(), scenario.rubric().faults(this, sandbox.state()).stream())
            .toList();
    long total = prompts.stream().mapToLong(Integer::longValue).sum();
    int peak = prompts.stream().max(Integer::compare).orElse(0);
    Score.Use tokens = new Score.Use(total, peak, lastPrompt, total - cached * 9 / 10);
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
        tokens,
        cost,
        millis,
        prompts);
  }

  private void called(Prompt prompt, int tokens) {
    prompts.add(tokens);
    cached += Math.min(tokens, cache.read(prompt));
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

  static Stream<String> texts(Prompt prompt) {
    return Stream.concat(Stream.of(prompt.system()), prompt.messages().stream().map(Message::text));
  }

  /** A call is redundant if the run has had the same result for the same arguments before. */
  private void finished(LoggedToolCall call, Event.ToolFinished done) {
    calls.add(
        new Made(
            turn,
            call.tool(),
            Replies.arguments(call.arguments()).orElse(Json.object()),
            !done.result().failed()));
    redundant += outcomes.add(List.of(call.fingerprint(), done.digest())) ? 0 : 1;
  }

  private void spent(Spend spend) {
    if (spend.cost() != null) {
      cost = requireNonNullElse(cost, BigDecimal.ZERO).add(spend.cost());
    }
  }
}
