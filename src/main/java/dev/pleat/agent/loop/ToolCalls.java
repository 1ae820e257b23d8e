package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.builtin.Builtin;
import dev.pleat.async.Worker;
import dev.pleat.context.Projection;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Batch;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Result;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Takes a batch of tool calls one stage further. Ordinary calls run side by side; then come pins,
 * then the calls that a person must approve, and a handoff last of all.
 */
final class ToolCalls {
  private static final Logger LOG = Logger.getLogger(ToolCalls.class);

  private final PreparedAgent agent;

  ToolCalls(PreparedAgent agent) {
    this.agent = agent;
  }

  Uni<Void> advance(Workspace workspace) {
    ThreadState state = workspace.state();
    List<Batch.Pending> pending = state.activeTurn().batch().pending();
    Builtin.Timing first =
        pending.stream()
            .map(each -> timing(each, state))
            .min(Comparator.naturalOrder())
            .orElseThrow();
    List<Batch.Pending> due =
        pending.stream().filter(each -> timing(each, state) == first).toList();
    return switch (first) {
      case PARALLEL -> run(due, workspace);
      case AFTER_APPROVAL -> ask(due, workspace);
      case ALONE, LAST -> run(due.subList(0, 1), workspace);
    };
  }

  private Builtin.Timing timing(Batch.Pending pending, ThreadState state) {
    boolean answered = pending.question() != null;
    return agent
        .offered(pending.call(), state)
        .filter(action -> !answered)
        .map(Action::timing)
        .orElse(Builtin.Timing.PARALLEL);
  }

  /** A call that may run. */
  private record Checked(Batch.Pending pending, Action action, JsonNode arguments) {
    LoggedToolCall call() {
      return pending.call();
    }
  }

  /** Gives the calls that may run, and logs a result for each of the others. */
  private List<Checked> check(List<Batch.Pending> calls, Draft draft) {
    List<Checked> checked = new ArrayList<>();
    for (Batch.Pending pending : calls) {
      LoggedToolCall call = pending.call();
      if (pending.stage() == Batch.Stage.REJECTED) {
        ToolResults.record(draft, agent, call, rejection(pending));
        continue;
      }
      try {
        Action action =
            agent
                .offered(call, draft.state())
                .orElseThrow(() -> agent.notOffered(call, draft.state()));
        checked.add(new Checked(pending, action, action.check().of(call)));
      } catch (Refusal refusal) {
        ToolResults.record(draft, agent, call, Builtin.Done.notRun(refusal.getMessage()));
      }
    }
    return checked;
  }

  private static Builtin.Done rejection(Batch.Pending pending) {
    String comment = pending.comment() == null ? "" : " They said: " + pending.comment();
    Outcome outcome =
        Outcome.failure("The user rejected this call, so it was not run." + comment)
            .summarised("rejected by the user." + comment);
    return new Builtin.Done(outcome, Result.Status.REJECTED, null);
  }

  /** Each call is logged as started before it runs, and its result as soon as it has one. */
  private Uni<Void> run(List<Batch.Pending> calls, Workspace workspace) {
    List<Checked> runnable = new ArrayList<>();
    return workspace
        .append(
            draft -> {
              runnable.addAll(check(calls, draft));
              if (!runnable.isEmpty()) {
                draft.add(
                    new Event.ToolsStarted(
                        runnable.stream().map(each -> each.call().handle()).toList()));
              }
            })
        .chain(
            () ->
                all(
                    runnable,
                    each ->
                        execute(each, workspace)
                            .chain(
                                done ->
                                    workspace.append(draft -> finish(each.call(), done, draft)))))
        .replaceWithVoid();
  }

  private Uni<Builtin.Done> execute(Checked checked, Workspace workspace) {
    Action action = checked.action();
    Uni<Builtin.Done> work =
        Worker.start(() -> action.body().run(checked.pending(), checked.arguments(), workspace));

    // A sub-agent needs no timeout here: it has its own limits, and handles a cancel itself.
    return action.spec().name().equals(Agent.DELEGATE)
        ? work.onFailure(Refusal.class).recoverWithItem(failure -> failure(checked, failure))
        : guarded(work, checked, action.traits(), workspace, Function.identity());
  }

  /** Turns a timeout, a cancel or a failure into a result that the model can read. */
  private static <T> Uni<T> guarded(
      Uni<T> work,
      Checked checked,
      Traits traits,
      Workspace workspace,
      Function<Builtin.Done, T> instead) {
    String late =
        "The time limit of " + traits.timeout().toMillis() / 1000.0 + " seconds ran out (timeout)";
    Uni<T> bounded =
        work.onItem()
            .ifNull()
            .failWith(() -> new IllegalStateException("It returned nothing"))
            .ifNoItem()
            .after(traits.timeout())
            .recoverWithItem(() -> instead.apply(ToolResults.interrupted(late, traits)))
            .onFailure()
            .recoverWithItem(failure -> instead.apply(failure(checked, failure)));
    return workspace
        .cancel()
        .race(
            bounded,
            () -> instead.apply(ToolResults.interrupted("The user stopped the turn", traits)));
  }

  private static Builtin.Done failure(Checked checked, Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return Builtin.Done.with(Outcome.failure(refusal.getMessage()));
    }
    LOG.errorf(failure, "The tool %s failed", checked.call().tool());
    String what = requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    return Builtin.Done.with(
        Outcome.failure(checked.call().tool() + " failed with an error: " + Excerpt.of(what, 300)));
  }

  private void finish(LoggedToolCall call, Builtin.Done done, Draft draft) {
    ToolResults.record(draft, agent, call, done);
    if (done.effect() instanceof Event.Folded fold) {
      // A batch folds once. Any call still pending is a second handoff.
      for (Batch.Pending later : draft.state().activeTurn().batch().pending()) {
        ToolResults.abandon(draft, agent, later, "The phase had already changed");
      }
      Draft trial = draft.trial();
      fold(fold, trial);
      fold(fold.measured(Projection.regions(trial.state()).total()), draft);
    } else if (done.effect() != null) {
      draft.add(done.effect());
    }
  }

  private void fold(Event.Folded fold, Draft draft) {
    draft.add(fold);
    agent.refresh(draft);
  }

  /**
   * Asks a person about all the calls at once. A call whose tool refuses to describe it fails, and
   * nobody is asked about it.
   */
  private Uni<Void> ask(List<Batch.Pending> calls, Workspace workspace) {
    List<Checked> askable = new ArrayList<>();
    List<Event.Question> questions = new CopyOnWriteArrayList<>();
    return workspace
        .append(draft -> askable.addAll(check(calls, draft)))
        .chain(() -> all(askable, each -> propose(each, workspace, questions)))
        .chain(
            () -> {
              if (questions.isEmpty() || workspace.cancel().raised()) {
                return Uni.createFrom().voidItem();
              }
              List<String> order = askable.stream().map(each -> each.call().handle()).toList();
              questions.sort(Comparator.comparingInt(question -> order.indexOf(question.handle())));
              return workspace.append(
                  draft ->
                      draft.add(
                          new Event.ApprovalAsked(
                              List.copyOf(questions),
                              draft.state().root().constraints().pinned())));
            });
  }

  private Uni<Void> propose(Checked checked, Workspace workspace, List<Event.Question> questions) {
    LoggedToolCall call = checked.call();
    Tool tool = requireNonNull(agent.definition().tools().get(call.tool()));
    Uni<Optional<Builtin.Done>> refused =
        Worker.start(
                () ->
                    tool.propose(
                        Action.invocation(checked.pending(), checked.arguments(), workspace)))
            .invoke(
                asked ->
                    questions.add(
                        new Event.Question(
                            call.handle(),
                            call.tool(),
                            checked.arguments(),
                            asked.message(),
                            asked.details())))
            .replaceWith(Optional.empty());
    return guarded(
            refused, checked, Traits.READS.within(tool.traits().timeout()), workspace, Optional::of)
        .chain(
            outcome -> {
              if (outcome.isEmpty()) {
                return Uni.createFrom().voidItem();
              }
              questions.removeIf(question -> question.handle().equals(call.handle()));
              return workspace.append(
                  draft ->
                      ToolResults.record(
                          draft, agent, call, Builtin.Done.notRun(outcome.get().outcome().text())));
            });
  }

  private static Uni<?> all(List<Checked> calls, Function<Checked, Uni<Void>> work) {
    return calls.isEmpty()
        ? Uni.createFrom().voidItem()
        : Uni.join().all(calls.stream().map(work).toList()).andCollectFailures();
  }
}
