package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.builtin.Action;
import dev.pleat.agent.builtin.CallingThread;
import dev.pleat.agent.builtin.FindTools;
import dev.pleat.agent.builtin.Handoff;
import dev.pleat.agent.builtin.PinConstraint;
import dev.pleat.agent.builtin.QueryResult;
import dev.pleat.agent.builtin.ReadResource;
import dev.pleat.agent.builtin.Recall;
import dev.pleat.agent.workspace.Workspace;
import dev.pleat.context.MemoryBlock;
import dev.pleat.context.PhasePrompts;
import dev.pleat.context.Shares;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Batch;
import dev.pleat.thread.ClientSetup;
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
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An agent, prepared once: what it can run and what its prompt says in each phase. */
public final class PreparedAgent {
  private final Agent agent;
  private final ClientSetup client;
  private final @Nullable OutputCheck output;
  private final Shares shares;
  private final ThreadLog log;
  private final Map<String, Action> actions = new HashMap<>();
  private final Map<String, ArgumentCheck> checks = new HashMap<>();
  private final Map<String, PhasePrompts> phases = new HashMap<>();
  private final Map<String, Set<String>> callable = new HashMap<>();

  private PreparedAgent(
      Agent agent,
      ClientSetup client,
      List<Action> builtins,
      List<Action> readers,
      Services services) {
    JsonNode schema = client.output() == null ? agent.output() : client.output();
    this.agent = agent;
    this.client = client;
    this.output = schema == null ? null : new OutputCheck(schema);
    this.shares = Shares.of(agent);
    this.log = services.log();
    // A released agent file may have a tool of this name. That tool keeps it.
    Action finder = new FindTools(this::promptsOf);
    Stream.of(List.of(finder), builtins, readers)
        .flatMap(List::stream)
        .forEach(action -> actions.put(action.spec().name(), action));
    agent
        .tools()
        .forEach(
            (name, tool) -> actions.put(name, new AgentTool(name, tool, services.oversight())));
    List<Action> clients = client.tools().stream().<Action>map(ClientTool::new).toList();
    (relays() ? List.<Action>of() : clients)
        .forEach(action -> actions.put(action.spec().name(), action));
    actions.forEach((name, action) -> checks.put(name, new ArgumentCheck(action.spec())));
    PhasePrompts.Addition addition = addition();
    for (Phase phase : agent.phases()) {
      List<Action> tools =
          Stream.concat(
                  agent.toolsIn(phase).stream().map(name -> requireNonNull(actions.get(name))),
                  clients.stream())
              .toList();
      PhasePrompts prompts =
          new PhasePrompts(
              agent, phase, specs(builtins), specs(readers), specs(tools), finder.spec(), addition);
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
    return of(agent, ClientSetup.NONE, services);
  }

  /** The same, with what a client brings. */
  static PreparedAgent of(Agent agent, ClientSetup client, Services services) {

    List<Action> builtins = new ArrayList<>();
    if (agent.phases().size() > 1) {
      builtins.add(new Handoff(agent));
    }
    builtins.addAll(resourceReader(agent));
    if (!agent.id().equals(Agent.RELAY)) {
      builtins.add(new PinConstraint(agent));
    }
    if (agent.extras().contains(Agent.DELEGATE)) {
      builtins.add(new Delegate(agent, services));
    }
    List<Action> readers =
        Stream.of(new QueryResult(), new Recall())
            .filter(reader -> !client.hasTool(reader.spec().name()))
            .toList();
    return new PreparedAgent(agent, client, builtins, readers, services);
  }

  /** A sub-agent can read what is stored, but cannot fold, pin or delegate. */
  static PreparedAgent ofSubAgent(Agent agent, Services services) {

    // Its task may name a result of its parent's, so it has query_result from the start.
    List<Action> builtins = new ArrayList<>(resourceReader(agent));
    builtins.add(new QueryResult());
    return new PreparedAgent(agent, ClientSetup.NONE, builtins, List.of(), services);
  }

  private static List<Action> resourceReader(Agent agent) {
    return agent.resources().isPresent() ? List.of(new ReadResource()) : List.of();
  }

  private static List<ToolSpec> specs(List<Action> actions) {
    return actions.stream().map(Action::spec).toList();
  }

  /** A client can lower an agent's limit on a reply, and set that of its own. */
  private PhasePrompts.Addition addition() {
    int usual = shares.budget().reply();
    int asked = requireNonNullElse(client.replyTokens(), usual);
    String instructions =
        Stream.of(client.instructions(), output == null ? "" : output.instructions())
            .filter(text -> !text.isEmpty())
            .collect(joining("\n\n"));
    return new PhasePrompts.Addition(instructions, relays() ? asked : Math.min(asked, usual));
  }

  /** Whether the caller keeps its own loop, and this only stands between it and the model. */
  boolean relays() {
    return agent.id().equals(Agent.RELAY);
  }

  ClientSetup client() {
    return client;
  }

  /** A caller's own loop is also given the calls of tools that nobody has. */
  boolean runsAtClient(LoggedToolCall call, ThreadState state) {
    return client.hasTool(call.tool()) || (relays() && !offers(call.tool(), state));
  }

  /** What follows a whole answer. */
  Event afterAnswer(String answer, ThreadState state) {
    return output == null ? Endings.answered() : output.after(answer, state);
  }

  Agent definition() {
    return agent;
  }

  Shares shares() {
    return shares;
  }

  Phase phaseOf(ThreadState state) {
    return agent.phaseOrStart(state.root().phase());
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

  /** Whether the active phase has a tool, whether or not its schema is in the prompt. */
  boolean offers(String tool, ThreadState state) {
    return requireNonNull(callable.get(phaseOf(state).name())).contains(tool);
  }

  /** The action of this name, in any phase. Refuses a name that no phase has. */
  Action action(String tool, ThreadState state) {
    if (!offers(tool, state) && agent.phaseWith(tool).isEmpty()) {
      String here =
          phasePromptFor(state).tools().stream().map(ToolSpec::name).collect(joining(", "));
      throw Refusal.invalid("Unknown tool %s. The tools here are: %s.".formatted(tool, here));
    }
    return requireNonNull(actions.get(tool));
  }

  /** Refuses an unknown name, as {@link #action} does. */
  ArgumentCheck argumentsOf(String tool, ThreadState state) {
    return requireNonNull(checks.get(action(tool, state).spec().name()));
  }

  Action.Timing timingOf(LoggedToolCall call) {
    Action action = actions.get(call.tool());
    return action == null ? Action.Timing.PARALLEL : action.timing();
  }

  /** The thread as a call that begins now sees it. */
  CallingThread calling(Batch.Pending pending, Workspace workspace) {
    return new CallingThread(workspace, workspace.state(), pending, agent, log);
  }

  /**
   * An unknown tool is treated as unrepeatable, which is the safe assumption. But a caller with its
   * own loop keeps its own record of what was done.
   */
  Traits traitsOf(LoggedToolCall call) {
    Action action = actions.get(call.tool());
    Traits unknown = relays() ? Traits.READS : Traits.WRITES;
    return action == null ? unknown : action.traits();
  }

  /** Whether a call that was interrupted may be started again. */
  boolean canRunAgain(LoggedToolCall call) {
    Action action = actions.get(call.tool());
    return action != null && (action.traits().repeatable() || action.endsItself());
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
