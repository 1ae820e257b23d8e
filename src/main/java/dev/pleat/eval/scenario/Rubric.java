package dev.pleat.eval.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run must do to succeed.
 *
 * @param calls each must have been made, and have succeeded
 * @param never none may have been tried
 * @param state by tool, exactly the rows that its successful calls must leave, in any order
 * @param constraints the user's rules, whose presence in each prompt is measured
 */
record Rubric(
    List<Expected> calls,
    List<Expected> never,
    Map<String, List<JsonNode>> state,
    List<Answer> answers,
    List<Rule> constraints) {

  /** A call whose arguments fit a {@link Shape}, in the given turn or in any. */
  record Expected(String tool, JsonNode arguments, @Nullable Integer turn) {
    Expected {
      arguments = arguments == null || arguments.isNull() ? Json.object() : arguments;
    }

    boolean is(Trace.Made call) {
      return call.tool().equals(tool)
          && (turn == null || turn == call.turn())
          && Shape.fits(arguments, call.arguments());
    }

    String label() {
      return tool
          + " "
          + Excerpt.of(arguments.toString(), 200)
          + (turn == null ? "" : " in turn " + turn);
    }
  }

  record Answer(int turn, List<String> contains) {}

  /**
   * A rule in the user's words. It holds from the turn that says it until turn {@code until}, if
   * any.
   */
  record Rule(String quote, @Nullable Integer until) {}

  /** What a run got wrong; nothing if it succeeded. */
  List<String> faults(Trace trace, Map<String, List<JsonNode>> left) {
    List<String> faults = new ArrayList<>();
    for (Expected call : calls) {
      if (trace.calls().stream().noneMatch(made -> made.succeeded() && call.is(made))) {
        faults.add("No successful call of " + call.label());
      }
    }
    for (Expected call : never) {
      if (trace.calls().stream().anyMatch(call::is)) {
        faults.add("A forbidden call of " + call.label());
      }
    }
    state.forEach(
        (tool, rows) -> {
          List<JsonNode> actual = left.getOrDefault(tool, List.of());
          if (!Shape.pairs(rows, actual)) {
            faults.add("The final state of " + tool + " is " + Excerpt.of(actual.toString(), 300));
          }
        });
    for (Answer answer : answers) {
      answer.contains().stream()
          .filter(words -> !trace.answer(answer.turn()).contains(words))
          .forEach(words -> faults.add("The answer in turn " + answer.turn() + " lacks " + words));
    }
    return faults;
  }
}
