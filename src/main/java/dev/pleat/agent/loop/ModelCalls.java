package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.pleat.agent.workspace.Workspace;
import dev.pleat.context.Projection;
import dev.pleat.context.Replies;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Reply;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Spend;
import dev.pleat.thread.Tally;
import dev.pleat.thread.ThreadState;
import io.smallrye.mutiny.Uni;

/** Calls the model for the agent's next step, and logs what came of it. */
final class ModelCalls {
  private final PreparedAgent agent;
  private final Attempts attempts;

  ModelCalls(PreparedAgent agent, Attempts attempts) {
    this.agent = agent;
    this.attempts = attempts;
  }

  Uni<Void> call(Workspace workspace) {
    ThreadState state = workspace.state();
    return attempts.afterUnsentReasoning(
        workspace,
        () ->
            attempts.make(
                workspace,
                Projection.of(state),
                Projection.regions(state),
                (attempt, draft) -> log(attempt, workspace.prefix(), draft)));
  }

  private void log(Attempt attempt, String prefix, Draft draft) {
    String messageId = requireNonNull(draft.state().activeTurn().attempt());
    Reply reply = attempt.reply();
    if (attempt.failure() != null) {
      failed(attempt.failure(), attempt, messageId, draft);
    } else if (reply == null) {
      draft.add(
          new Event.CallFailed(messageId, attempt.partial(), "Stopped by the user.", false, false));
    } else if (reply.calls().isEmpty() && reply.text().isBlank() && !agent.relays()) {
      draft.add(
          new Event.CallFailed(messageId, "", "No text.", true, false, attempt.spend(), null));
      draft.add(tooLong());
    } else {
      replied(reply, attempt, prefix, draft);
    }
  }

  private void replied(Reply reply, Attempt attempt, String prefix, Draft draft) {
    Replies.Logged logged =
        Replies.log(
            reply, attempt.reasoning(), attempt.spend(), draft.state(), prefix, agent.shares());
    logged.whole().ifPresent(whole -> draft.store(logged.handle(), whole));
    draft.add(logged.event());
    if (reply.calls().isEmpty()) {
      draft.add(
          reply.truncated()
              ? Endings.incomplete(tooLong())
              : agent.afterAnswer(reply.text(), draft.state()));
    }
  }

  private Event.TurnEnded tooLong() {
    String why =
        "The reply reached its limit of %d tokens and is incomplete. Ask for the rest, or raise budget.reply.";
    return Endings.failed("reply_limit", why.formatted(agent.shares().budget().reply()));
  }

  private void failed(ModelFailure failure, Attempt attempt, String messageId, Draft draft) {
    ThreadState state = draft.state();
    Tally before = state.activeTurn().tally();
    boolean overflow = failure.kind() == ModelFailure.Kind.OVERFLOW;
    String reason = Excerpt.of(String.valueOf(failure.getMessage()), 1_000);
    Event.Retry retry = overflow ? null : attempts.retryAfter(failure, state);
    Spend spend = attempt.spend().usage() == null ? null : attempt.spend();
    draft.add(
        new Event.CallFailed(
            messageId, attempt.partial(), reason, true, overflow, spend, retry, failure.status()));
    if (overflow) {
      if (before.overflowed()) {
        draft.add(
            Endings.failed(
                "context_overflow",
                reason + " Lower the agent's budget to suit this model's window."));
      } else {
        Compaction.squeeze(draft, agent);
      }
    } else if (retry == null) {
      draft.add(Endings.failed("model_failed", reason));
    }
  }
}
