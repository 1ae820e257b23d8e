package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.pleat.context.Projection;
import dev.pleat.context.Replies;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Reply;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Spend;
import dev.pleat.thread.Tally;
import dev.pleat.thread.Turn;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Calls the model for the agent's next step. A retry is simply the loop's next step. */
final class ModelCalls {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  private final PreparedAgent agent;
  private final PricedModel model;
  private final Limits limits;

  ModelCalls(PreparedAgent agent, Services services) {
    this.agent = agent;
    this.model = services.work();
    this.limits = services.limits();
  }

  Uni<Void> call(Workspace workspace) {
    return workspace
        .append(
            draft ->
                Attempt.start(
                    draft, workspace.prefix(), model, Projection.regions(draft.state()), null))
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .chain(
            () ->
                Attempt.make(
                    model,
                    Projection.of(workspace.state()),
                    limits.modelTimeout(),
                    workspace.cancel(),
                    workspace::stream))
        .call(attempt -> workspace.append(draft -> log(attempt, workspace.prefix(), draft)))
        .chain(attempt -> pause(attempt.failure(), workspace));
  }

  private void log(Attempt attempt, String prefix, Draft draft) {
    String messageId = requireNonNull(draft.state().activeTurn().attempt());
    if (attempt.reply() != null) {
      replied(attempt.reply(), attempt.spend(), prefix, draft);
    } else if (attempt.failure() != null) {
      failed(attempt.failure(), messageId, attempt.partial(), draft);
    } else {
      draft.add(
          new Event.CallFailed(messageId, attempt.partial(), "Stopped by the user.", false, false));
    }
  }

  private void replied(Reply reply, Spend spend, String prefix, Draft draft) {
    if (reply.calls().isEmpty() && reply.text().isBlank()) {
      draft.add(
          new Event.CallFailed(
              requireNonNull(draft.state().activeTurn().attempt()), "", "No text.", true, false));
      draft.add(tooLong());
      return;
    }
    Replies.Logged logged = Replies.log(reply, spend, draft.state(), prefix, agent.shares());
    logged.whole().ifPresent(whole -> draft.store(logged.handle(), whole));
    draft.add(logged.event());
    if (reply.calls().isEmpty()) {
      draft.add(reply.truncated() ? Endings.incomplete(tooLong()) : Endings.answered());
    }
  }

  private Event.TurnEnded tooLong() {
    String why =
        "The reply reached its limit of %d tokens and is incomplete. Ask for the rest, or raise budget.reply.";
    return Endings.failed("reply_limit", why.formatted(agent.shares().budget().reply()));
  }

  private void failed(ModelFailure failure, String messageId, String partial, Draft draft) {
    Tally before = draft.state().activeTurn().tally();
    boolean overflow = failure.kind() == ModelFailure.Kind.OVERFLOW;
    String reason = Excerpt.of(String.valueOf(failure.getMessage()), 1_000);
    draft.add(new Event.CallFailed(messageId, partial, reason, true, overflow));
    if (overflow) {
      if (before.overflowed()) {
        draft.add(
            Endings.failed(
                "context_overflow",
                reason + " Lower the agent's budget to suit this model's window."));
      } else {
        Compaction.squeeze(draft, agent);
      }
      return;
    }
    boolean worthRetrying =
        failure.kind() == ModelFailure.Kind.TEMPORARY
            && before.failures() + 1 < limits.modelAttempts()
            && failure.retryAfter().filter(wait -> wait.compareTo(LONGEST_WAIT) > 0).isEmpty();
    if (!worthRetrying) {
      draft.add(Endings.failed("model_failed", reason));
    }
  }

  /** Waits as long as the provider asked, or else for a doubling time with some jitter. */
  private Uni<Void> pause(@Nullable ModelFailure failure, Workspace workspace) {
    Turn turn = workspace.state().turn();
    if (failure == null || turn == null || failure.kind() != ModelFailure.Kind.TEMPORARY) {
      return Uni.createFrom().voidItem();
    }
    double millis = limits.retryDelay().toMillis() * Math.pow(2, turn.tally().failures() - 1);
    Duration backoff =
        Duration.ofMillis(
            (long)
                Math.min(
                    (double) LONGEST_WAIT.toMillis(),
                    millis * ThreadLocalRandom.current().nextDouble(1, 1.5)));
    Duration wait = failure.retryAfter().orElse(backoff).plusMillis(1);
    return workspace
        .cancel()
        .race(Uni.createFrom().item(true).onItem().delayIt().by(wait), () -> false)
        .replaceWithVoid();
  }
}
