package dev.pleat.agent.loop;

import dev.pleat.thread.Event;
import dev.pleat.thread.Fenced;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * One agent's loop. It keeps nothing: each step is chosen from the thread's state and its inbox.
 */
public final class Loop {
  private static final Logger LOG = Logger.getLogger(Loop.class);

  /** So many batches in a row with the same calls and the same results end the turn. */
  private static final int MOST_IDENTICAL_BATCHES = 4;

  private final PreparedAgent agent;
  private final Limits limits;
  private final Inputs inputs;
  private final Recovery recovery;
  private final ToolCalls tools;
  private final ModelCalls model;
  private final Compaction compaction;

  public Loop(PreparedAgent agent, Services services) {
    this.agent = agent;
    this.limits = services.limits();
    this.inputs = new Inputs(agent);
    this.recovery = new Recovery(agent, services.log());
    this.tools = new ToolCalls(agent);
    this.model = new ModelCalls(agent, services);
    this.compaction = new Compaction(agent, services);
  }

  /**
   * Takes steps until there is none to take. Gives the inputs that it saw and had to leave waiting.
   */
  public Uni<List<Input>> untilRest(Workspace workspace) {
    return Uni.createFrom()
        .deferred(workspace::inbox)
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .chain(
            inbox ->
                rests(workspace, inbox)
                    ? Uni.createFrom().item(Optional.of(inbox))
                    : guardedStep(workspace, inbox))
        .repeat()
        .whilst(Optional::isEmpty)
        .collect()
        .last()
        .map(Optional::orElseThrow);
  }

  private static boolean rests(Workspace workspace, List<Input> inbox) {
    Turn turn = workspace.state().turn();
    return workspace.leaving()
        || ((turn == null || turn.awaitsApproval()) && due(workspace.state(), inbox).isEmpty());
  }

  private Uni<Void> step(Workspace workspace, List<Input> inbox) {
    ThreadState state = workspace.state();
    Turn turn = state.turn();
    // Each step ends what it begins, so anything still open was left by another process.
    if (turn != null && turn.midStep()) {
      return recovery.takeOver(workspace);
    }
    Optional<Input> input = due(state, inbox);
    if (input.isPresent()) {
      return inputs.take(input.get(), workspace);
    }
    if (!state.activeTurn().batch().pending().isEmpty()) {
      return tools.advance(workspace);
    }
    Optional<Event.TurnEnded> limit = limitReached(state);
    if (limit.isPresent()) {
      return workspace.append(draft -> draft.add(limit.get()));
    }
    if (!agent.equips(state)) {
      return workspace.append(agent::refresh);
    }
    return compaction.makeRoom(workspace).orElseGet(() -> model.call(workspace));
  }

  /**
   * A message waits for the turn before it to end. Any other input is acted on between two steps.
   */
  private static Optional<Input> due(ThreadState state, List<Input> inbox) {
    return inbox.stream()
        .filter(input -> state.turn() == null || !(input instanceof Input.Say))
        .findFirst();
  }

  private Optional<Event.TurnEnded> limitReached(ThreadState state) {
    Turn turn = state.activeTurn();
    int maxSteps = agent.definition().policy().maxSteps();
    if (turn.batch().streak() >= MOST_IDENTICAL_BATCHES) {
      String why =
          "The agent repeated the same tool call %d times in a row with the same result, so the turn was stopped.";
      return Optional.of(Endings.failed("repeated_calls", why.formatted(MOST_IDENTICAL_BATCHES)));
    }
    if (turn.tally().steps() >= maxSteps) {
      String why =
          "The turn reached its step limit of %d model calls. Send a message to carry on, or raise max_steps in the agent's file.";
      return Optional.of(Endings.failed("step_limit", why.formatted(maxSteps)));
    }
    if (turn.tally().tokens() >= limits.turnTokens()) {
      String why = "The turn reached its limit of %d prompt tokens. Send a message to carry on.";
      return Optional.of(Endings.failed("token_limit", why.formatted(limits.turnTokens())));
    }
    return Optional.empty();
  }

  /** A fault in one step costs the turn, never the thread. */
  private Uni<Optional<List<Input>>> guardedStep(Workspace workspace, List<Input> inbox) {
    return Uni.createFrom()
        .deferred(() -> step(workspace, inbox))
        .onFailure(failure -> !(failure instanceof Fenced))
        .recoverWithUni(
            failure -> {
              LOG.errorf(failure, "A step failed in thread %s", workspace.thread().id());
              return workspace.append(draft -> recovery.afterFault(draft, inbox));
            })
        .replaceWith(Optional.empty());
  }
}
