package dev.pleat.eval.scenario;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.context.Tokens;
import dev.pleat.json.Json;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Agent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A recorded thread, and what counts as doing it right.
 *
 * @param turns what the user said, and what the agent did about it
 */
public record Scenario(
    String name, @Nullable String description, Definition agent, List<Turn> turns, Rubric rubric) {

  /**
   * One message of the user's.
   *
   * @param answer none if the turn did not end with one
   */
  record Turn(String user, boolean pin, List<Call> calls, @Nullable String answer) {}

  /**
   * A call and its result.
   *
   * @param result text, or any other JSON value
   * @param parallel whether it was made together with the call before it
   */
  record Call(
      String tool,
      JsonNode arguments,
      JsonNode result,
      @Nullable Filler filler,
      boolean failed,
      boolean parallel,
      List<Pointer> pointers) {
    Call {
      arguments = arguments == null || arguments.isNull() ? Json.object() : arguments;
      result = result == null || result.isNull() ? TextNode.valueOf("") : result;
    }

    /** The whole result, as the tool gives it. */
    String text() {
      if (filler != null) {
        return filler.around(result).toString();
      }
      return result.isTextual() ? result.asText() : result.toString();
    }
  }

  /** The same scenario for an agent as it is defined now. */
  public Scenario on(Agent current) {
    return new Scenario(
        name, description, Definition.of(current).replayedLike(agent), turns, rubric);
  }

  public String agentId() {
    return agent.id();
  }

  Stream<Call> calls() {
    return turns.stream().flatMap(turn -> turn.calls().stream());
  }

  /** The tokens of every message and every whole result: the same under every strategy. */
  int size() {
    Stream<String> talk =
        turns.stream().map(turn -> turn.user() + requireNonNullElse(turn.answer(), ""));
    Stream<String> work =
        calls()
            .filter(call -> agent.tools().containsKey(call.tool()))
            .map(call -> call.arguments() + call.text());
    return Stream.concat(talk, work).mapToInt(Tokens::count).sum();
  }
}
