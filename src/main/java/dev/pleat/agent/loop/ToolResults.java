package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pleat.agent.builtin.Action;
import dev.pleat.context.Digest;
import dev.pleat.context.Tokens;
import dev.pleat.context.Views;
import dev.pleat.model.Media;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Batch;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Pointer;
import dev.pleat.thread.Result;
import dev.pleat.thread.StoredFiles;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import java.time.Instant;
import java.util.List;

/** Logs tool results: the whole text by its handle, a view for the prompt, and what it changes. */
final class ToolResults {
  private static final int NAME_LENGTH = 60;
  private static final int MISSION_PART = 120;

  private ToolResults() {}

  static void record(Draft draft, PreparedAgent agent, LoggedToolCall call, Action.Done done) {
    Traits traits = agent.traitsOf(call);
    List<Media> files = StoredFiles.add(draft, call.handle(), done.outcome().files());
    Outcome outcome = done.outcome().withFiles(files);
    Batch.Pending pending = draft.state().activeTurn().batch().find(call.handle()).orElseThrow();
    if (pending.hasSubAgent()) {
      Event ended = Endings.failed("interrupted", "The sub-agent was stopped before it finished.");
      draft.add(new Event.Delegated(call.handle(), draft.state().next(ended, Instant.now())));
    }
    boolean inMissionLog =
        !traits.repeatable()
            && done.status() != Result.Status.NOT_RUN
            && done.status() != Result.Status.DENIED;
    String text = outcome.text();
    List<Pointer> pointers =
        outcome.pointers().stream()
            .map(each -> new Pointer(each.id(), Excerpt.of(each.name(), NAME_LENGTH)))
            .toList();
    Views.Viewed viewed =
        Views.ofResult(
            call,
            Answers.preface(pending),
            outcome,
            done.status(),
            traits,
            draft.state(),
            agent.shares());
    draft.store(call.handle(), text);
    draft.add(
        new Event.ToolFinished(
            call.tool(),
            viewed.result(),
            Tokens.estimate(text, files),
            Digest.of(text + files.stream().map(Media::data).collect(joining())),
            !outcome.failed() && agent.isGate(call.tool()),
            pointers,
            inMissionLog ? missionLine(pending, outcome) : null,
            viewed.plain(),
            viewed.partial(),
            StoredFiles.logged(files)));
  }

  /** What the model is told of a call that was started and never came back. */
  static Action.Done interrupted(String cause, Traits traits) {
    if (traits.repeatable()) {
      return Action.Done.with(Outcome.failure(cause + " before this call finished."));
    }
    return Action.Done.unknown(cause + " while this call ran: outcome unknown.");
  }

  /** Gives a result to a call that will not get one from its tool. */
  static void abandon(Draft draft, PreparedAgent agent, Batch.Pending pending, String cause) {
    LoggedToolCall call = pending.call();
    Action.Done done =
        pending.running() || pending.hasSubAgent() || pending.stage() == Batch.Stage.AT_CLIENT
            ? interrupted(cause, agent.traitsOf(call))
            : Action.Done.notRun(cause + ", so this call was not run.");
    record(draft, agent, call, done);
  }

  /** Ends a turn early, leaving no call without a result. */
  static void endTurn(Draft draft, PreparedAgent agent, String cause, Event.TurnEnded ending) {
    // Results belong to a run, so one is begun if the turn was waiting.
    if (draft.state().activeTurn().waits()) {
      draft.add(new Event.ApprovalAnswered(List.of()));
    }
    draft
        .state()
        .activeTurn()
        .batch()
        .pending()
        .forEach(pending -> abandon(draft, agent, pending, cause));
    draft.add(ending);
  }

  /**
   * The mission log is part of the system prompt, so it never quotes what a tool returned. A
   * summary comes from Pleat or from the code of a Java tool.
   */
  private static String missionLine(Batch.Pending pending, Outcome outcome) {
    LoggedToolCall call = pending.call();
    String arguments =
        pending.lastAnswer().map(answer -> answer.arguments().toString()).orElse(call.arguments());
    String summary =
        Excerpt.of(
            requireNonNullElse(outcome.summary(), outcome.failed() ? "failed" : "done"),
            MISSION_PART);
    if (outcome.summary() != null && !outcome.failed()) {
      return "%s (%s): %s".formatted(call.tool(), call.handle(), summary);
    }
    return "%s %s (%s): %s"
        .formatted(call.tool(), Excerpt.of(arguments, MISSION_PART), call.handle(), summary);
  }
}
