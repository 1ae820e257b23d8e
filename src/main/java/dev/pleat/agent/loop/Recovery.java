package dev.pleat.agent.loop;

import dev.pleat.agent.workspace.Workspace;
import dev.pleat.thread.Batch;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import io.smallrye.mutiny.Uni;
import java.util.List;

/** Closes what a crash or a fault left open, so that the loop can go on. */
final class Recovery {
  private static final int MOST_TRIES = 5;
  private static final String FAULT =
      "Pleat hit an internal fault; its log has the details. The thread can still be used.";

  private final PreparedAgent agent;
  private final ThreadLog log;

  Recovery(PreparedAgent agent, ThreadLog log) {
    this.agent = agent;
    this.log = log;
  }

  /** Withdraws an unfinished attempt. A tool that was running runs again only if that is safe. */
  Uni<Void> takeOver(Workspace workspace) {
    ThreadState state = workspace.state();
    Uni<String> streamed =
        workspace.isSubAgent()
            ? Uni.createFrom().item("")
            : log.store().buffered(workspace.thread().id(), state.position());
    return streamed.chain(partial -> workspace.append(draft -> recover(partial, draft)));
  }

  /** Ends the turn in which a step failed; between turns, drops the input that it failed on. */
  void afterFault(Draft draft, List<Input> inbox) {
    if (draft.state().turn() == null) {
      draft.consume(inbox.get(0));
      draft.add(new Event.InputRefused(inbox.get(0).id(), "internal_error", FAULT));
    } else {
      withdraw("", "Pleat hit an internal fault.", draft);
      ToolResults.endTurn(
          draft, agent, "Pleat hit an internal fault", Endings.failed("internal_error", FAULT));
    }
  }

  private void recover(String partial, Draft draft) {
    withdraw(partial, "The server stopped during this reply.", draft);
    if (draft.state().activeTurn().tally().recoveries() >= MOST_TRIES) {
      String why =
          "The server stopped "
              + (MOST_TRIES + 1)
              + " times during the same step, so the turn was given up.";
      ToolResults.endTurn(
          draft, agent, "The server stopped", Endings.failed("recovery_limit", why));
      return;
    }
    for (Batch.Pending pending : draft.state().activeTurn().batch().pending()) {
      if (pending.running() && !agent.canRunAgain(pending.call())) {
        ToolResults.abandon(draft, agent, pending, "The server restarted");
      }
    }
    draft.add(new Event.Recovered());
  }

  private static void withdraw(String partial, String reason, Draft draft) {
    String attempt = draft.state().activeTurn().attempt();
    if (attempt != null) {
      draft.add(new Event.CallFailed(attempt, partial, reason, true, false));
    }
  }
}
