package dev.pleat.agent.loop;

import dev.pleat.agent.builtin.Action;
import dev.pleat.model.Message;
import dev.pleat.thread.Batch;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import java.util.ArrayList;
import java.util.List;

/** Hands calls over to the client that runs their tools, and takes their results. */
final class ClientCalls {
  private ClientCalls() {}

  /** Ends the run. An agent's calls are checked first; a caller's own loop checks its own. */
  static void handOver(List<Batch.Pending> due, PreparedAgent agent, Draft draft) {
    List<LoggedToolCall> valid = new ArrayList<>();
    for (Batch.Pending pending : due) {
      LoggedToolCall call = pending.call();
      try {
        if (!agent.relays()) {
          agent.argumentsOf(call.tool(), draft.state()).of(call);
        }
        valid.add(call);
      } catch (Refusal refusal) {
        ToolResults.record(draft, agent, call, Action.Done.notRun(refusal.getMessage()));
      }
    }
    if (!valid.isEmpty()) {
      List<String> handles = valid.stream().map(LoggedToolCall::handle).toList();
      draft.add(new Event.ToolsStarted(handles));
      draft.add(new Event.HandedOver(handles, agent.relays() ? List.of() : valid));
    }
  }

  /** Refuses results unless they answer each call that the client has, once. */
  static void check(Input.Results input, ThreadState state) {
    Turn turn = state.turn();
    if (turn == null || !turn.awaitsClient()) {
      throw Refusal.conflict("Nothing in this thread is waiting for a tool's result.");
    }
    List<String> open =
        turn.batch().atClient().stream().map(LoggedToolCall::handle).sorted().toList();
    if (!input.client().results().stream()
        .map(Message.ToolResult::callId)
        .sorted()
        .toList()
        .equals(open)) {
      throw Refusal.conflict(
          "The results must answer each of these calls once: " + String.join(", ", open) + ".");
    }
  }

  /** Begins the turn's next run with the results that it waited for. */
  static void take(List<Message.ToolResult> results, PreparedAgent agent, Draft draft) {
    draft.add(new Event.ApprovalAnswered(List.of()));
    for (LoggedToolCall call : draft.state().activeTurn().batch().atClient()) {
      results.stream()
          .filter(result -> result.callId().equals(call.handle()))
          .findFirst()
          .ifPresent(result -> record(call, result, agent, draft));
    }
  }

  static void record(
      LoggedToolCall call, Message.ToolResult result, PreparedAgent agent, Draft draft) {
    Outcome outcome =
        result.failed() ? Outcome.failure(result.text()) : Outcome.text(result.text());
    ToolResults.record(draft, agent, call, Action.Done.with(outcome.withFiles(result.media())));
  }
}
