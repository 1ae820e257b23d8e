package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.builtin.Action;
import dev.pleat.agent.builtin.CallingThread;
import dev.pleat.agent.workspace.Workspace;
import dev.pleat.async.Capacity;
import dev.pleat.async.Worker;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Batch;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Proposal;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * A call whose arguments match its tool's schema.
 *
 * @param arguments the model's, or an approver's in their place
 */
record ValidCall(Action action, JsonNode arguments, CallingThread thread) {
  private static final Logger LOG = Logger.getLogger(ValidCall.class);

  /** Refuses an unknown tool, or wrong arguments. */
  static ValidCall of(Batch.Pending pending, PreparedAgent agent, Workspace workspace) {
    LoggedToolCall call = pending.call();
    Action action = agent.action(call.tool(), workspace.state());
    ArgumentCheck check = agent.argumentsOf(call.tool(), workspace.state());
    JsonNode arguments =
        pending
            .lastAnswer()
            .map(answer -> check.of(answer.arguments()))
            .orElseGet(() -> check.of(call));
    return new ValidCall(action, arguments, agent.calling(pending, workspace));
  }

  LoggedToolCall call() {
    return thread.pending().call();
  }

  /** Runs it. A timeout, a cancel or a failure becomes a result that the model can read. */
  Uni<Action.Done> run(Capacity.Claim claim) {
    Uni<Action.Done> work = Worker.start(() -> action.run(arguments, thread));
    return action.endsItself()
        ? work.onFailure(Refusal.class).recoverWithItem(refusal -> failed(refusal, action.traits()))
        : bounded(work, action.traits(), claim, Function.identity());
  }

  /** Describes it to a person. Fails with a {@link Refusal} if it cannot be described. */
  Uni<Proposal> propose() {
    Uni<Proposal> work = Worker.start(() -> action.propose(arguments, thread));
    return this.<Uni<Proposal>>bounded(
            work.map(proposal -> Uni.createFrom().item(requireNonNull(proposal))),
            Traits.READS.within(action.traits().timeout()),
            thread.workspace().claim(),
            done -> Uni.createFrom().failure(Refusal.invalid(done.outcome().text())))
        .chain(Function.identity());
  }

  /** Time spent waiting for room in memory does not count against the time limit. */
  private <T> Uni<T> bounded(
      Uni<T> work, Traits traits, Capacity.Claim claim, Function<Action.Done, T> instead) {
    String late =
        "The time limit of " + traits.timeout().toMillis() / 1000.0 + " seconds ran out (timeout)";
    Uni<T> answered =
        work.onItem()
            .ifNull()
            .failWith(() -> new IllegalStateException("It returned nothing"))
            .onFailure()
            .recoverWithItem(failure -> instead.apply(failed(failure, traits)));
    Uni<T> overdue =
        claim
            .after(traits.timeout())
            .map(passed -> instead.apply(ToolResults.interrupted(late, traits)));
    Uni<T> timed = Uni.join().first(overdue, answered).toTerminate();
    return thread
        .workspace()
        .cancel()
        .race(
            timed,
            () -> instead.apply(ToolResults.interrupted("The user stopped the turn", traits)));
  }

  private Action.Done failed(Throwable failure, Traits traits) {
    if (failure instanceof Refusal refusal) {
      return Action.Done.with(Outcome.failure(refusal.getMessage()));
    }
    LOG.errorf(failure, "The tool %s failed", call().tool());
    String what = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    String text = call().tool() + " failed with an error: " + Excerpt.of(what, 300);
    return traits.repeatable()
        ? Action.Done.with(Outcome.failure(text))
        : Action.Done.unknown(text);
  }
}
