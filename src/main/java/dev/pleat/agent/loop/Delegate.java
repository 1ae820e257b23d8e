package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.builtin.Action;
import dev.pleat.agent.builtin.CallingThread;
import dev.pleat.agent.workspace.SubAgentWorkspace;
import dev.pleat.agent.workspace.Workspace;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Bundled;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Constraints;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Schemas;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code delegate}: runs a sub-agent through the same loop, in a fresh window. It has the tools
 * that it is given, the briefings, the rules and the pinned constraints, and it cannot delegate in
 * turn.
 */
final class Delegate implements Action {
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
          @Nullable List<String> tools) {

    /** Every sub-agent has the tools that read what is stored. */
    List<String> wanted() {
      return requireNonNullElse(tools, List.<String>of()).stream()
          .filter(name -> !name.equals("query_result") && !name.equals("resource"))
          .distinct()
          .toList();
    }
  }

  @Override
  public ToolSpec spec() {
    String description =
        "Has a sub-agent do a task in a fresh context, and returns only its answer.";
    return new ToolSpec(Agent.DELEGATE, description, Schemas.of(Arguments.class));
  }

  @Override
  public Traits traits() {
    return Traits.WRITES;
  }

  @Override
  public boolean endsItself() {
    return true;
  }

  /**
   * A sub-agent gets only tools that the parent could run now without approval, so that delegating
   * cannot bypass a phase, a gate or an approval.
   */
  @Override
  public Verdict judge(JsonNode arguments, CallingThread thread) {
    if (earlierInBatch(thread) >= MOST_AT_ONCE) {
      return Verdict.deny(
          Verdict.Ground.SUB_AGENT,
          "At most "
              + MOST_AT_ONCE
              + " sub-agents run at once. Delegate this one in your next step.");
    }
    List<String> allowed =
        parent.toolsIn(parent.phaseOrStart(thread.state().root().phase())).stream()
            .filter(name -> !requireNonNull(parent.tools().get(name)).traits().approval())
            .toList();
    return allowed.containsAll(Schemas.bind(arguments, Arguments.class).wanted())
        ? Verdict.UNOPPOSED
        : Verdict.deny(
            Verdict.Ground.SUB_AGENT,
            "A sub-agent can have only this phase's tools that need no approval: "
                + (allowed.isEmpty() ? "none" : Excerpt.of(String.join(", ", allowed), 1_000))
                + ".");
  }

  @Override
  public Uni<Done> run(JsonNode arguments, CallingThread thread) {
    Arguments request = Schemas.bind(arguments, Arguments.class);
    if (request.task().isBlank()) {
      throw Refusal.invalid("The task is empty.");
    }
    PreparedAgent child = PreparedAgent.ofSubAgent(child(request.wanted()), services);
    Loop loop = new Loop(child, services);
    SubAgentWorkspace place =
        new SubAgentWorkspace(thread.workspace(), thread.pending().call().handle(), request.task());
    Multi<Entry> earlier =
        thread.state().activeTurn().tally().recoveries() == 0
            ? Multi.createFrom().empty()
            : thread.log().entries(thread.workspace().thread().id(), 0);
    return earlier
        .invoke(place::restore)
        .onItem()
        .ignoreAsUni()
        .chain(() -> updateConstraints(place, child, thread.state().root().constraints()))
        .chain(() -> loop.untilRest(place))
        .map(left -> place.outcome().map(Done::with).orElse(Done.LEFT_OPEN));
  }

  /** The user may have pinned or lifted one while the sub-agent was interrupted. */
  private static Uni<Void> updateConstraints(
      Workspace place, PreparedAgent child, Constraints inForce) {
    if (place.state().turn() == null || place.state().root().constraints().equals(inForce)) {
      return Uni.createFrom().voidItem();
    }
    return place.append(
        draft -> {
          draft.add(new Event.ConstraintsChanged(inForce));
          child.refresh(draft);
        });
  }

  private static long earlierInBatch(CallingThread thread) {
    List<Item.Step> steps = thread.state().transcript().steps();
    Item.Step step = steps.get(steps.size() - 1);
    return step.message().calls().stream()
        .limit(step.handles().indexOf(thread.pending().call().handle()))
        .filter(each -> each.name().equals(Agent.DELEGATE))
        .count();
  }

  private Agent child(List<String> names) {
    Map<String, Tool> allowed = new LinkedHashMap<>(parent.tools());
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
            policy)
        .withRules(parent.rules());
  }
}
