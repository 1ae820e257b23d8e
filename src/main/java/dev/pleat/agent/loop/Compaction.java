package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.pleat.agent.workspace.Workspace;
import dev.pleat.context.Cut;
import dev.pleat.context.Projection;
import dev.pleat.context.Shares;
import dev.pleat.context.Summaries;
import dev.pleat.context.SummaryRequest;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Reply;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Constraints;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.Summary;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Policy;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Carries out a {@link Cut}, with a summary of the turns that leave if the agent wants one. */
final class Compaction {
  private final PreparedAgent agent;
  private final Attempts attempts;

  Compaction(PreparedAgent agent, Attempts attempts) {
    this.agent = agent;
    this.attempts = attempts;
  }

  Uni<Void> make(Cut cut, Workspace workspace) {
    return attempts.afterUnsentReasoning(workspace, () -> carryOut(cut, workspace));
  }

  private Uni<Void> carryOut(Cut cut, Workspace workspace) {
    if (cut.leaving().isEmpty() || agent.definition().policy().history() == Policy.History.TRIM) {
      return workspace.append(draft -> apply(cut, Optional.empty(), null, draft, agent));
    }
    SummaryRequest request = SummaryRequest.of(workspace.state(), cut.leaving(), agent.shares());
    return attempts.make(
        workspace,
        request.prompt(),
        request.tokens(),
        (attempt, draft) -> summarised(attempt, cut, draft));
  }

  /** Makes the prompt as small as it can be, for a provider that found it too large. */
  static void squeeze(Draft draft, PreparedAgent agent) {
    boolean wanted = agent.definition().policy().history() == Policy.History.COMPACT;
    apply(
        Cut.afterOverflow(draft.state(), agent.shares()),
        Optional.empty(),
        wanted ? "The prompt was too large for the model." : null,
        draft,
        agent);
  }

  /** Makes the next cut at once, with no summary. */
  static void trim(Draft draft, PreparedAgent agent) {
    Cut.plan(draft.state(), agent.shares())
        .ifPresent(
            cut ->
                apply(
                    cut,
                    Optional.empty(),
                    "The history was too long to summarise at once.",
                    draft,
                    agent));
  }

  private void summarised(Attempt attempt, Cut cut, Draft draft) {
    Reply reply = attempt.reply();
    if (reply != null) {
      draft.add(new Event.Summarised(reply.text(), attempt.spend()));
      Optional<Summaries.Checked> checked =
          Summaries.check(reply.text(), draft.state(), agent.shares());
      apply(
          cut,
          checked,
          checked.isEmpty()
              ? "The model's summary did not have the form that was asked for."
              : null,
          draft,
          agent);
      return;
    }
    ModelFailure failure = attempt.failure();
    String reason =
        failure == null
            ? "Stopped by the user."
            : Excerpt.of(String.valueOf(failure.getMessage()), 1_000);
    Event.Retry retry = failure == null ? null : attempts.retryAfter(failure, draft.state());
    String messageId = requireNonNull(draft.state().activeTurn().attempt());
    draft.add(new Event.CallFailed(messageId, "", reason, false, false, null, retry));
    if (failure != null && retry == null) {
      apply(cut, Optional.empty(), reason, draft, agent);
    }
  }

  /**
   * Logs the cut.
   *
   * @param failure why there is no summary, where one was wanted. The earlier summary then stands.
   */
  private static void apply(
      Cut cut,
      Optional<Summaries.Checked> checked,
      @Nullable String failure,
      Draft draft,
      PreparedAgent agent) {
    if (!cut.leaving().isEmpty()) {
      evict(cut.leaving(), checked, failure, draft, agent.shares());
    }
    if (cut.reasoning() != null) {
      draft.add(cut.reasoning());
    }
    if (!cut.views().isEmpty()) {
      int before = total(draft.state());
      addMeasured(draft, after -> new Event.Shrunk(cut.views(), before, after));
    }
    // What has left may have shown a pin, a gate or a pointer, which memory must now show instead.
    if (cut.deep()) {
      agent.refresh(draft);
    }
  }

  private static void evict(
      List<Item> leaving,
      Optional<Summaries.Checked> checked,
      @Nullable String failure,
      Draft draft,
      Shares shares) {
    ThreadState before = draft.state();
    Constraints constraints =
        checked.map(Summaries.Checked::constraints).orElse(before.root().constraints());
    if (!constraints.equals(before.root().constraints())) {
      draft.add(new Event.ConstraintsChanged(constraints));
    }
    Summary summary = checked.map(Summaries.Checked::summary).orElse(before.transcript().summary());
    Summaries.Rendered rendered = Summaries.render(summary, constraints, shares);
    List<Long> positions = leaving.stream().map(Item::position).toList();
    addMeasured(
        draft,
        after ->
            new Event.Compacted(
                positions,
                checked.isPresent(),
                rendered.summary(),
                rendered.shown(),
                total(before),
                after,
                failure));
  }

  /** Adds an event that records the size of the prompt after itself. */
  private static void addMeasured(Draft draft, IntFunction<Event> event) {
    Draft trial = draft.trial();
    trial.add(event.apply(0));
    draft.add(event.apply(total(trial.state())));
  }

  private static int total(ThreadState state) {
    return Projection.regions(state).total();
  }
}
