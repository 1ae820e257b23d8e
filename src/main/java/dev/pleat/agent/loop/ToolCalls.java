package dev.pleat.agent.loop;

import dev.pleat.agent.builtin.Action;
import dev.pleat.agent.workspace.Workspace;
import dev.pleat.async.Capacity;
import dev.pleat.context.Projection;
import dev.pleat.thread.Batch;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Takes a batch of tool calls one stage further. Every call is validated, decided, run and
 * recorded. Pins come first; then the ordinary calls, side by side; then the calls that a person
 * must approve, then those that the client runs, and a handoff last of all.
 */
final class ToolCalls {
  private final PreparedAgent agent;
  private final Decisions decisions;

  ToolCalls(PreparedAgent agent) {
    this.agent = agent;
    this.decisions = new Decisions(agent);
  }

  Uni<Void> advance(Workspace workspace) {
    List<Batch.Pending> pending = workspace.state().activeTurn().batch().pending();
    List<Batch.Pending> toAsk =
        pending.stream().filter(each -> each.stage() == Batch.Stage.TO_ASK).toList();
    List<Batch.Pending> forClient =
        pending.stream()
            .filter(each -> agent.runsAtClient(each.call(), workspace.state()))
            .toList();
    for (Action.Timing timing : Action.Timing.values()) {
      List<Batch.Pending> due =
          pending.stream()
              .filter(
                  each ->
                      !toAsk.contains(each)
                          && !forClient.contains(each)
                          && agent.timingOf(each.call()) == timing)
              .toList();
      if (!due.isEmpty()
          && (timing != Action.Timing.LAST || (toAsk.isEmpty() && forClient.isEmpty()))) {
        return decideAndRun(timing == Action.Timing.PARALLEL ? due : due.subList(0, 1), workspace);
      }
    }
    return toAsk.isEmpty()
        ? workspace.append(draft -> ClientCalls.handOver(forClient, agent, draft))
        : ask(toAsk, workspace);
  }

  /** Each call is logged as started before it runs, and its result as soon as it has one. */
  private Uni<Void> decideAndRun(List<Batch.Pending> due, Workspace workspace) {
    Map<LoggedToolCall, Action.Done> refused = new LinkedHashMap<>();
    List<ValidCall> valid = validate(due, workspace, refused);
    List<ValidCall> allowed = new ArrayList<>();
    return workspace
        .history()
        .exclusively(
            () ->
                workspace
                    .cancel()
                    .race(decisions.on(valid, workspace), List::of)
                    .chain(
                        verdicts ->
                            workspace.append(
                                draft -> {
                                  refused.forEach(
                                      (call, done) -> ToolResults.record(draft, agent, call, done));
                                  allowed.addAll(start(valid, verdicts, draft));
                                })))
        .chain(() -> all(allowed, call -> run(call, workspace)))
        .replaceWithVoid();
  }

  /** A large result holds its room in memory until it is stored. */
  private Uni<Void> run(ValidCall call, Workspace workspace) {
    Capacity.Claim claim = workspace.claim();
    return claim
        .around(call.run(claim))
        .call(done -> claim.settle(done.outcome().size()))
        .chain(
            done ->
                done.equals(Action.Done.LEFT_OPEN)
                    ? Uni.createFrom().voidItem()
                    : workspace.append(draft -> finish(call.call(), done, draft)))
        .eventually(claim::close);
  }

  /** Gives the calls that can be decided, and collects a result for each of the others. */
  private List<ValidCall> validate(
      List<Batch.Pending> calls, Workspace workspace, Map<LoggedToolCall, Action.Done> refused) {
    List<ValidCall> valid = new ArrayList<>();
    for (Batch.Pending pending : calls) {
      try {
        if (pending.stage() == Batch.Stage.REJECTED) {
          refused.put(pending.call(), Answers.rejection(pending));
        } else {
          valid.add(ValidCall.of(pending, agent, workspace));
        }
      } catch (Refusal refusal) {
        refused.put(pending.call(), Action.Done.notRun(refusal.getMessage()));
      }
    }
    return valid;
  }

  /**
   * Logs the verdicts, and gives the calls that may run.
   *
   * @param verdicts one for each call, or none if the user stopped the turn meanwhile
   */
  private List<ValidCall> start(List<ValidCall> calls, List<Verdict> verdicts, Draft draft) {
    List<ValidCall> allowed = new ArrayList<>();
    for (int i = 0; i < verdicts.size(); i++) {
      LoggedToolCall call = calls.get(i).call();
      Verdict verdict = verdicts.get(i);
      draft.add(new Event.Decided(call.handle(), call.tool(), verdict));
      if (verdict.effect() == Verdict.Effect.ALLOW) {
        allowed.add(calls.get(i));
      } else if (verdict.effect() == Verdict.Effect.DENY) {
        ToolResults.record(draft, agent, call, Action.Done.denied(verdict.reason()));
      }
    }
    if (!allowed.isEmpty()) {
      draft.add(
          new Event.ToolsStarted(allowed.stream().map(each -> each.call().handle()).toList()));
    }
    return allowed;
  }

  private void finish(LoggedToolCall call, Action.Done done, Draft draft) {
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
   * Asks about the calls that have the same approvers as the first, since one answer must cover all
   * that are open. A call whose tool refuses to describe it fails, and nobody is asked about it.
   */
  private Uni<Void> ask(List<Batch.Pending> toAsk, Workspace workspace) {
    List<Batch.Pending> together =
        toAsk.stream()
            .filter(each -> Answers.approvers(each).equals(Answers.approvers(toAsk.get(0))))
            .toList();
    Map<LoggedToolCall, Action.Done> refused = Collections.synchronizedMap(new LinkedHashMap<>());
    return all(validate(together, workspace, refused), call -> question(call, refused))
        .chain(
            found ->
                workspace.append(
                    draft -> {
                      refused.forEach((call, done) -> ToolResults.record(draft, agent, call, done));
                      List<Event.Question> questions =
                          found.stream().flatMap(Optional::stream).toList();
                      if (!questions.isEmpty() && !workspace.cancel().raised()) {
                        draft.add(
                            new Event.ApprovalAsked(
                                questions, draft.state().root().constraints().pinned()));
                      }
                    }));
  }

  private static Uni<Optional<Event.Question>> question(
      ValidCall call, Map<LoggedToolCall, Action.Done> refused) {
    return call.propose()
        .map(proposal -> Optional.of(Answers.question(call, proposal)))
        .onFailure(Refusal.class)
        .invoke(refusal -> refused.put(call.call(), Action.Done.notRun(refusal.getMessage())))
        .onFailure(Refusal.class)
        .recoverWithItem(Optional.empty());
  }

  private static <T> Uni<List<T>> all(List<ValidCall> calls, Function<ValidCall, Uni<T>> work) {
    return calls.isEmpty()
        ? Uni.createFrom().item(List.of())
        : Uni.join().all(calls.stream().map(work).toList()).andCollectFailures();
  }
}
