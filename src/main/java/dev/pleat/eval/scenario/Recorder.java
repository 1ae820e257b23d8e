package dev.pleat.eval.scenario;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.context.Replies;
import dev.pleat.json.Json;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a thread into a scenario, with a rubric that expects the same calls and answers. */
public final class Recorder {
  /** An argument longer than this is prose, which a model will not write the same way twice. */
  private static final int LONGEST_EXACT = 80;

  private final List<Scenario.Turn> turns = new ArrayList<>();
  private final Map<String, LoggedToolCall> asked = new LinkedHashMap<>();
  private final Map<String, Scenario.Call> finished = new HashMap<>();
  private final Set<String> parallel = new HashSet<>();
  private ThreadState state = ThreadState.EMPTY;
  private String user = "";
  private @Nullable String answer;

  private Recorder() {}

  /** The turns that have ended. Refuses if there is none. */
  public static Uni<Scenario> of(ThreadInfo thread, Agent agent, ThreadLog log) {
    Recorder recorder = new Recorder();
    return log.entries(thread.id(), 0)
        .onItem()
        .transformToUniAndConcatenate(
            entry -> whole(entry, thread, log).invoke(text -> recorder.take(entry, text)))
        .collect()
        .last()
        .map(last -> recorder.scenario(thread, Definition.of(agent)));
  }

  private static Uni<String> whole(Entry entry, ThreadInfo thread, ThreadLog log) {
    return entry.event() instanceof Event.ToolFinished done
        ? log.store().result(thread.id(), done.result().handle()).map(text -> text.orElse(""))
        : Uni.createFrom().item("");
  }

  private void take(Entry entry, String whole) {
    state = state.after(entry);
    Event event = entry.event();
    if (event instanceof Event.TurnStarted started) {
      user = started.text();
      answer = null;
      asked.clear();
    } else if (event instanceof Event.Replied reply) {
      reply.calls().forEach(call -> asked.put(call.handle(), call));
      reply.calls().stream().skip(1).forEach(call -> parallel.add(call.handle()));
      answer = reply.calls().isEmpty() ? reply.text() : null;
    } else if (event instanceof Event.ToolFinished done) {
      String handle = done.result().handle();
      JsonNode arguments =
          Replies.arguments(requireNonNull(asked.get(handle)).arguments()).orElse(Json.object());
      finished.put(
          handle,
          new Scenario.Call(
              done.tool(),
              arguments,
              TextNode.valueOf(whole),
              null,
              done.result().failed(),
              parallel.contains(handle),
              done.pointers()));
    } else if (event instanceof Event.TurnEnded ended) {
      boolean pinned =
          state.root().constraints().pinned().stream()
              .anyMatch(
                  rule ->
                      rule.by() == Constraint.PinnedBy.USER && rule.quote().equals(user.strip()));
      List<Scenario.Call> calls =
          asked.keySet().stream().map(handle -> requireNonNull(finished.remove(handle))).toList();
      turns.add(
          new Scenario.Turn(
              user, pinned, calls, ended.ending() == Event.Ending.ANSWERED ? answer : null));
    }
  }

  private Scenario scenario(ThreadInfo thread, Definition agent) {
    if (turns.isEmpty()) {
      throw Refusal.conflict(
          "No turn of this thread has ended yet, so there is nothing to record.");
    }
    return new Scenario(thread.id(), thread.title(), agent, turns, rubric(agent));
  }

  private Rubric rubric(Definition agent) {
    List<Rubric.Expected> calls = new ArrayList<>();
    List<Rubric.Answer> answers = new ArrayList<>();
    Map<String, List<JsonNode>> rows = new TreeMap<>();
    agent.tools().entrySet().stream()
        .filter(tool -> tool.getValue().writes())
        .forEach(tool -> rows.put(tool.getKey(), new ArrayList<>()));
    for (int number = 1; number <= turns.size(); number++) {
      Scenario.Turn turn = turns.get(number - 1);
      for (Scenario.Call call : turn.calls()) {
        if (!call.failed() && agent.tools().containsKey(call.tool())) {
          JsonNode exact = exact(call.arguments());
          calls.add(new Rubric.Expected(call.tool(), exact, number));
          Optional.ofNullable(rows.get(call.tool())).ifPresent(left -> left.add(exact));
        }
      }
      if (turn.answer() != null) {
        answers.add(new Rubric.Answer(number, Facts.in(turn.answer()).limit(3).toList()));
      }
    }
    List<Rubric.Rule> rules =
        state.root().constraints().pinned().stream()
            .filter(rule -> turns.stream().anyMatch(turn -> turn.user().contains(rule.quote())))
            .map(rule -> new Rubric.Rule(rule.quote(), null))
            .toList();
    return new Rubric(calls, List.of(), rows, answers, rules);
  }

  private static JsonNode exact(JsonNode arguments) {
    ObjectNode exact = Json.object();
    arguments
        .propertyStream()
        .filter(
            field ->
                !field.getValue().isNull() && field.getValue().asText().length() <= LONGEST_EXACT)
        .forEach(field -> exact.set(field.getKey(), field.getValue()));
    return exact;
  }
}
