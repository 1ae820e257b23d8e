package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.builtin.Builtin;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Bundled;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Batch;
import dev.pleat.thread.Item;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Schemas;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code delegate}: runs a sub-agent through the same loop, in a fresh window. It has the tools
 * that it is given, the briefings and the pinned constraints, and it cannot delegate in turn.
 */
final class Delegate {
  private static final int MOST_AT_ONCE = 4;
  private static final int MOST_STEPS = 20;
  private static final String INSTRUCTIONS = Bundled.text("prompts/delegate.md").strip();

  private final Agent parent;
  private final Services services;

  Delegate(Agent parent, Services services) {
    this.parent = parent;
    this.services = services;
  }

  record Arguments(
      @JsonPropertyDescription("All it needs to know: it sees nothing of this conversation")
          String task,
      @JsonPropertyDescription("Names of your tools that it may use")
          @Nullable List<String> tools) {}

  Action action() {
    String description =
        "Has a sub-agent do a task in a fresh context, and returns only its answer.";
    return new Action(
        new ToolSpec(Agent.DELEGATE, description, Schemas.of(Arguments.class)),
        Traits.WRITES,
        Builtin.Timing.PARALLEL,
        this::run);
  }

  private Uni<Builtin.Done> run(Batch.Pending call, JsonNode arguments, Workspace workspace) {
    Arguments request = Schemas.bind(arguments, Arguments.class);
    if (request.task().isBlank()) {
      throw Refusal.invalid("The task is empty.");
    }
    checkFanOut(call.call(), workspace.state());
    Agent child = child(requireNonNullElse(request.tools(), List.of()), workspace.state());
    Loop loop = new Loop(PreparedAgent.ofSubAgent(child, services), services);
    SubAgentWorkspace place =
        new SubAgentWorkspace(workspace, call.call().handle(), request.task());
    return loop.untilRest(place).map(left -> Builtin.Done.with(place.outcome()));
  }

  private static void checkFanOut(LoggedToolCall call, ThreadState state) {
    List<Item.Step> steps = state.transcript().steps();
    Item.Step step = steps.get(steps.size() - 1);
    List<ToolCall> earlier =
        step.message().calls().subList(0, step.handles().indexOf(call.handle()));
    if (earlier.stream().filter(each -> each.name().equals(Agent.DELEGATE)).count()
        >= MOST_AT_ONCE) {
      throw new Refusal(
          Refusal.Kind.TOO_MANY,
          "At most "
              + MOST_AT_ONCE
              + " sub-agents run at once. Delegate this one in your next step.");
    }
  }

  /**
   * A sub-agent gets only tools that the parent could run now without approval, so that delegating
   * cannot bypass a phase, a gate or an approval.
   */
  private Agent child(List<String> wanted, ThreadState state) {
    Map<String, Tool> allowed = new LinkedHashMap<>();
    Phase current =
        parent.phase(state.root().phase()).or(() -> parent.phase(parent.start())).orElseThrow();
    for (String name : Stream.concat(parent.extras().stream(), current.tools().stream()).toList()) {
      Tool tool = parent.tools().get(name);
      if (tool != null && !tool.traits().approval()) {
        allowed.put(name, tool);
      }
    }
    List<String> names =
        wanted.stream()
            .filter(name -> !name.equals("query_result") && !name.equals("resource"))
            .distinct()
            .toList();
    if (!allowed.keySet().containsAll(names)) {
      throw Refusal.invalid(
          "A sub-agent can have only this phase's tools that need no approval: "
              + (allowed.isEmpty()
                  ? "none"
                  : Excerpt.of(String.join(", ", allowed.keySet()), 1_000))
              + ".");
    }
    allowed.keySet().retainAll(names);
    Phase phase = new Phase(Agent.ONLY_PHASE, "", "", names, List.of());
    Policy policy =
        new Policy(
            parent.policy().budget(),
            Policy.History.TRIM,
            Math.min(MOST_STEPS, parent.policy().maxSteps()));
    return new Agent(
        parent.id(),
        "",
        INSTRUCTIONS,
        phase.name(),
        List.of(phase),
        allowed,
        List.of(),
        parent.briefings(),
        parent.resources(),
        policy);
  }
}
