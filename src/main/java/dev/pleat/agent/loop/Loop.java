package dev.pleat.agent.loop;

import dev.pleat.agent.workspace.Workspace;
import dev.pleat.async.Unavailable;
import dev.pleat.thread.ClientSetup;
import dev.pleat.thread.Fenced;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadState;
import io.smallrye.mutiny.CompositeException;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One agent's loop. It has no state of its own: each step is chosen from the thread's state and its
 * inbox.
 */
public final class Loop {
  private static final Logger LOG = Logger.getLogger(Loop.class);

  private final PreparedAgent agent;
  private final ClientLoops clients;
  private final Limits limits;
  private final Inputs inputs;
  private final Recovery recovery;
  private final ToolCalls tools;
  private final ModelCalls model;
  private final Compaction compaction;

  public Loop(PreparedAgent agent, Services services) {
    this.agent = agent;
    this.clients = new ClientLoops(agent.definition(), services);
    this.limits = services.limits();
    this.inputs = new Inputs(agent, services.log());
    this.recovery = new Recovery(agent, services.log());
    this.tools = new ToolCalls(agent);
    Attempts attempts = new Attempts(agent, services);
    this.model = new ModelCalls(agent, attempts);
    this.compaction = new Compaction(agent, attempts);
  }

  /** Takes steps until the thread must wait. Gives the inputs that are still in the inbox. */
  public Uni<List<Input>> untilRest(Workspace workspace) {
    return Uni.createFrom()
        .deferred(workspace::inbox)
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .chain(inbox -> guardedStep(workspace, inbox))
        .repeat()
        .whilst(Optional::isEmpty)
        .collect()
        .last()
        .map(Optional::orElseThrow);
  }

  /** Refuses an input whose setup or history the agent cannot take on. It may be slow. */
  public void checkClient(Input input) {
    Loop loop = forClient(input.setup());
    if (input instanceof Input.History history) {
      Quoting.check(history, loop.agent);
    }
  }

  private Loop forClient(@Nullable ClientSetup setup) {
    return setup == null || setup.equals(ClientSetup.NONE) ? this : clients.of(setup);
  }

  /** Refuses a resume, results, a pin or a lift that the loop would refuse in this state. */
  public void check(Input input, ThreadState state) {
    inputs.check(input, state);
  }

  private Uni<Void> take(NextStep step, Workspace workspace) {
    if (step instanceof NextStep.Recover) {
      return recovery.takeOver(workspace);
    }
    if (step instanceof NextStep.TakeInput take) {
      return inputs.take(take.input(), workspace);
    }
    if (step instanceof NextStep.Withdraw withdrawal) {
      return workspace.append(draft -> Inputs.withdraw(withdrawal, draft));
    }
    if (step instanceof NextStep.AdvanceBatch) {
      return tools.advance(workspace);
    }
    if (step instanceof NextStep.EndTurn end) {
      return workspace.append(draft -> draft.add(end.ending()));
    }
    if (step instanceof NextStep.Equip) {
      return workspace.append(agent::refresh);
    }
    return step instanceof NextStep.MakeRoom room
        ? compaction.make(room.cut(), workspace)
        : model.call(workspace);
  }

  /** Takes one step, or gives the inbox if there is none to take. */
  private Uni<Optional<List<Input>>> step(Workspace workspace, List<Input> inbox) {
    ThreadState state = workspace.state();
    Loop current = state.turn() == null ? this : forClient(state.client());
    Optional<NextStep> next =
        workspace.leaving() ? Optional.empty() : NextStep.of(state, inbox, current.agent, limits);
    if (next.isEmpty()) {
      return Uni.createFrom().item(Optional.of(inbox));
    }
    Loop taker =
        next.get() instanceof NextStep.TakeInput take && take.input().setup() != null
            ? forClient(take.input().setup())
            : current;
    return taker.take(next.get(), workspace).replaceWith(Optional.empty());
  }

  /** A bug in one step ends the turn, and leaves the thread usable. */
  private Uni<Optional<List<Input>>> guardedStep(Workspace workspace, List<Input> inbox) {
    return Uni.createFrom()
        .deferred(() -> step(workspace, inbox))
        .onFailure(failure -> !stopsTheRun(failure))
        .recoverWithUni(
            failure -> {
              LOG.errorf(failure, "A step failed in thread %s", workspace.thread().id());
              return workspace
                  .append(draft -> recovery.afterFault(draft, inbox))
                  .replaceWith(Optional.empty());
            });
  }

  /** The thread is not at fault, and is taken up again once the lease or the store is back. */
  private static boolean stopsTheRun(Throwable failure) {
    return failure instanceof Fenced
        || failure instanceof Unavailable
        || (failure instanceof CompositeException several
            && several.getCauses().stream().allMatch(Loop::stopsTheRun));
  }
}
