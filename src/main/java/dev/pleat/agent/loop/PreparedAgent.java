package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pleat.agent.builtin.Builtin;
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
import java.util.function.Function;
import java.util.stream.Stream;

/** An agent, prepared once: what it can run and what its prompt says in each phase. */
public final class PreparedAgent {
  private final Agent agent;
  private final Shares shares;
  private final Map<String, Action> actions = new HashMap<>();
  private final Map<String, PhasePrompt> phasePrompts = new HashMap<>();

  private PreparedAgent(Agent agent, List<Action> own) {
    this.agent = agent;
    this.shares = Shares.of(agent);
    agent.tools().forEach((name, tool) -> actions.put(name, Action.of(name, tool)));
    own.forEach(action -> actions.put(action.spec().name(), action));
    for (Phase phase : agent.phases()) {
      // What all phases share comes first, as some providers cache a prefix of the tools.
      List<ToolSpec> offered =
          Stream.of(
                  own.stream().map(action -> action.spec().name()),
                  agent.extras().stream(),
                  phase.tools().stream())
              .flatMap(Function.identity())
              .distinct()
              .map(name -> requireNonNull(actions.get(name), name).spec())
              .toList();
      phasePrompts.put(phase.name(), PhasePrompts.of(agent, phase, offered));
    }
  }

  /** The agent's tools, with those of the engine that it can use. */
  public static PreparedAgent of(Agent agent, Services services) {
    if (agent.policy().baseline().isPresent()) {
      return new PreparedAgent(agent, List.of());
    }
    List<Builtin> builtins = new ArrayList<>();
    if (agent.phases().size() > 1) {
      builtins.add(new Handoff(agent));
    }
    builtins.addAll(readers(agent));
    builtins.add(new Recall());
    builtins.add(new PinConstraint());
    List<Action> own = new ArrayList<>(actions(builtins, agent, services));
    if (agent.extras().contains(Agent.DELEGATE)) {
      own.add(new Delegate(agent, services).action());
    }
    return new PreparedAgent(agent, own);
  }

  /** A sub-agent can read what is stored, but cannot fold, pin or delegate. */
  static PreparedAgent ofSubAgent(Agent agent, Services services) {
    return new PreparedAgent(agent, actions(readers(agent), agent, services));
  }

  private static List<Builtin> readers(Agent agent) {
    return agent.resources().isPresent()
        ? List.of(new ReadResource(), new QueryResult())
        : List.of(new QueryResult());
  }

  private static List<Action> actions(List<Builtin> builtins, Agent agent, Services services) {
    return builtins.stream().map(builtin -> Action.of(builtin, agent, services.log())).toList();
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
    if (!equips(draft.state())) {
      draft.add(new Event.Equipped(phasePromptFor(draft.state())));
    }
    if (agent.policy().baseline().isEmpty()) {
      draft.add(memory.apply(draft.state()));
    }
  }

  /** The action that a call names, if the active phase offers it. */
  Optional<Action> offered(LoggedToolCall call, ThreadState state) {
    boolean inPhase =
        phasePromptFor(state).tools().stream().anyMatch(tool -> tool.name().equals(call.tool()));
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
    return requireNonNull(phasePrompts.get(phaseOf(state).name()));
  }
}
