package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pleat.agent.builtin.FindTools;
import dev.pleat.agent.builtin.Handoff;
import dev.pleat.agent.builtin.PinConstraint;
import dev.pleat.agent.builtin.QueryResult;
import dev.pleat.agent.builtin.ReadResource;
import dev.pleat.agent.builtin.Recall;
import dev.pleat.context.MemoryBlock;
import dev.pleat.context.PhasePrompts;
import dev.pleat.context.Shares;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Memory;
import dev.pleat.thread.PhasePrompt;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Traits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** An agent, prepared once: what it can run and what its prompt says in each phase. */
public final class PreparedAgent {
  private final Agent agent;
  private final Shares shares;
  private final Map<String, Action> actions = new HashMap<>();
  private final Map<String, PhasePrompts> phases = new HashMap<>();
  private final Map<String, Set<String>> callable = new HashMap<>();

  private PreparedAgent(Agent agent, List<Action> builtins, List<Action> readers, ThreadLog log) {
    this.agent = agent;
    this.shares = Shares.of(agent);
    // A released agent file may have a tool of this name. That tool keeps it.
    Action finder = Action.of(new FindTools(this::promptsOf), agent, log);
    Stream.of(List.of(finder), builtins, readers)
        .flatMap(List::stream)
        .forEach(action -> actions.put(action.spec().name(), action));
    agent.tools().forEach((name, tool) -> actions.put(name, Action.of(name, tool)));
    for (Phase phase : agent.phases()) {
      List<Action> tools =
          Stream.concat(agent.extras().stream(), phase.tools().stream())
              .filter(agent.tools()::containsKey)
              .distinct()
              .map(name -> requireNonNull(actions.get(name)))
              .toList();
      PhasePrompts prompts =
          new PhasePrompts(
              agent, phase, specs(builtins), specs(readers), specs(tools), finder.spec());
      phases.put(phase.name(), prompts);
      callable.put(
          phase.name(),
          Stream.of(
                  builtins,
                  readers,
                  tools,
                  prompts.findsTools() ? List.of(finder) : List.<Action>of())
              .flatMap(List::stream)
              .map(action -> action.spec().name())
              .collect(toSet()));
    }
  }

  /** The agent's tools, with those of the engine that it can use. */
  public static PreparedAgent of(Agent agent, Services services) {
    ThreadLog log = services.log();
    List<Action> builtins = new ArrayList<>();
    if (agent.phases().size() > 1) {
      builtins.add(Action.of(new Handoff(agent), agent, log));
    }
    builtins.addAll(resourceReader(agent, log));
    builtins.add(Action.of(new PinConstraint(), agent, log));
    if (agent.extras().contains(Agent.DELEGATE)) {
      builtins.add(new Delegate(agent, services).action());
    }
    return new PreparedAgent(
        agent,
        builtins,
        List.of(Action.of(new QueryResult(), agent, log), Action.of(new Recall(), agent, log)),
        log);
  }

  /** A sub-agent can read what is stored, but cannot fold, pin or delegate. */
  static PreparedAgent ofSubAgent(Agent agent, Services services) {
    ThreadLog log = services.log();
    // Its task may name a result of its parent's, so it has query_result from the start.
    List<Action> builtins = new ArrayList<>(resourceReader(agent, log));
    builtins.add(Action.of(new QueryResult(), agent, log));
    return new PreparedAgent(agent, builtins, List.of(), log);
  }

  private static List<Action> resourceReader(Agent agent, ThreadLog log) {
    return agent.resources().isPresent()
        ? List.of(Action.of(new ReadResource(), agent, log))
        : List.of();
  }

  private static List<ToolSpec> specs(List<Action> actions) {
    return actions.stream().map(Action::spec).toList();
  }

  Agent definition() {
    return agent;
  }

  Shares shares() {
    return shares;
  }

  /** The thread's phase; the first one, if it has none or the agent's file has lost it. */
  Phase phaseOf(ThreadState state) {
    return agent.phase(state.root().phase()).or(() -> agent.phase(agent.start())).orElseThrow();
  }

  /** Whether the log already has this definition of the agent. */
  boolean equips(ThreadState state) {
    return phasePromptFor(state).digest().equals(state.phasePrompt().digest());
  }

  /** Logs the phase's instructions and tools if they changed, and renders memory again. */
  void refresh(Draft draft) {
    refresh(draft, state -> MemoryBlock.of(state, state.memory().memory().briefings(), shares));
  }

  /** The same at the start of a turn, which has read its briefings afresh. */
  void beginTurn(Draft draft, List<Memory.Section> briefings) {
    refresh(draft, state -> MemoryBlock.forNewTurn(state, briefings, shares));
  }

  private void refresh(Draft draft, Function<ThreadState, Event.Briefed> memory) {
    equip(draft);
    draft.add(memory.apply(draft.state()));
  }

  /** Logs the phase's instructions and tools, if they have changed. */
  void equip(Draft draft) {
    if (!equips(draft.state())) {
      draft.add(new Event.Equipped(phasePromptFor(draft.state())));
    }
  }

  /**
   * The action that a call names, if the active phase has it, whether or not its schema is in the
   * prompt.
   */
  Optional<Action> offered(LoggedToolCall call, ThreadState state) {
    boolean inPhase = requireNonNull(callable.get(phaseOf(state).name())).contains(call.tool());
    return inPhase ? Optional.ofNullable(actions.get(call.tool())) : Optional.empty();
  }

  /** Why a call that the active phase does not offer was not run. */
  Refusal notOffered(LoggedToolCall call, ThreadState state) {
    String here = phasePromptFor(state).tools().stream().map(ToolSpec::name).collect(joining(", "));
    return Refusal.invalid(
        agent.phases().stream()
            .filter(phase -> phase.tools().contains(call.tool()))
            .findFirst()
            .map(
                phase ->
                    "%s is not available in this phase. Call phase_handoff to %s first."
                        .formatted(call.tool(), phase.name()))
            .orElseGet(
                () -> "Unknown tool %s. The tools here are: %s.".formatted(call.tool(), here)));
  }

  /** An unknown tool is treated as unrepeatable, which is the safe assumption. */
  Traits traitsOf(LoggedToolCall call) {
    Action action = actions.get(call.tool());
    return action == null ? Traits.WRITES : action.traits();
  }

  boolean isGate(String tool) {
    return agent.phases().stream().anyMatch(phase -> phase.requires().contains(tool));
  }

  private PhasePrompt phasePromptFor(ThreadState state) {
    return promptsOf(state).of(state);
  }

  private PhasePrompts promptsOf(ThreadState state) {
    return requireNonNull(phases.get(phaseOf(state).name()));
  }
}
