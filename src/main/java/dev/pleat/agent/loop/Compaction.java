package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.pleat.context.Baselines;
import dev.pleat.context.Cut;
import dev.pleat.context.Eviction;
import dev.pleat.context.Projection;
import dev.pleat.context.Shrinking;
import dev.pleat.context.Summaries;
import dev.pleat.context.SummaryRequest;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Reply;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Constraints;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Summary;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Baseline;
import dev.pleat.tool.Policy;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Brings the prompt back within its caps before a call. Each change is an event in the log. */
final class Compaction {
  private final PreparedAgent agent;
  private final Services services;

  Compaction(PreparedAgent agent, Services services) {
    this.agent = agent;
    this.services = services;
  }

  Uni<Void> make(Cut cut, Workspace workspace) {
    if (cut instanceof Cut.Shrink shrink) {
      return workspace.append(
          draft -> {
            shrink(shrink.views(), draft);
            if (shrink.refreshesMemory()) {
              agent.refresh(draft);
            }
          });
    }
    ThreadState state = workspace.state();
    List<Item> leaving = ((Cut.Evict) cut).leaving();
    Policy policy = agent.definition().policy();
    if (policy.baseline().isPresent()) {
      BiConsumer<Optional<String>, Draft> evict =
          (prose, draft) ->
              addMeasured(draft, after -> Baselines.compacted(state, leaving, prose, after));
      return policy.baseline().get() instanceof Baseline.Prose
          ? summarise(Baselines.proseRequest(state, leaving), workspace, evict)
          : workspace.append(draft -> evict.accept(Optional.empty(), draft));
    }
    return policy.history() == Policy.History.COMPACT
        ? summarise(
            SummaryRequest.of(state, leaving, agent.shares()),
            workspace,
            (reply, draft) -> evict(leaving, checked(reply, draft), draft, agent))
        : workspace.append(draft -> evict(leaving, Optional.empty(), draft, agent));
  }

  /** Makes the prompt as small as it can be, for a provider that found it too large. */
  static void squeeze(Draft draft, PreparedAgent agent) {
    List<Item> leaving = Eviction.all(draft.state(), agent.shares());
    if (!leaving.isEmpty()) {
      evict(leaving, Optional.empty(), draft, agent);
    }
    shrink(Shrinking.hard(draft.state().transcript()), draft);
    agent.refresh(draft);
  }

  /**
   * One try. Whatever goes wrong, the items are trimmed instead, and the earlier summary stands.
   */
  private Uni<Void> summarise(
      SummaryRequest request, Workspace workspace, BiConsumer<Optional<String>, Draft> evict) {
    return workspace
        .append(
            draft ->
                Attempt.start(
                    draft,
                    workspace.prefix(),
                    services.summary(),
                    request.tokens(),
                    request.prompt()))
        .chain(
            () ->
                Attempt.make(
                    services.summary(),
                    request.prompt(),
                    services.limits().modelTimeout(),
                    workspace.cancel(),
                    text -> {}))
        .chain(attempt -> workspace.append(draft -> summarised(attempt, evict, draft)));
  }

  private Optional<Summaries.Checked> checked(Optional<String> reply, Draft draft) {
    return reply.flatMap(text -> Summaries.check(text, draft.state(), agent.shares()));
  }

  private static void summarised(
      Attempt attempt, BiConsumer<Optional<String>, Draft> evict, Draft draft) {
    Reply reply = attempt.reply();
    if (reply != null) {
      draft.add(new Event.Summarised(reply.text(), attempt.spend()));
      evict.accept(Optional.of(reply.text()), draft);
      return;
    }
    ModelFailure failure = attempt.failure();
    String reason =
        failure == null
            ? "Stopped by the user."
            : Excerpt.of(String.valueOf(failure.getMessage()), 1_000);
    draft.add(
        new Event.CallFailed(
            requireNonNull(draft.state().activeTurn().attempt()), "", reason, false, false));
    if (failure != null) {
      evict.accept(Optional.empty(), draft);
    }
  }

  private static void evict(
      List<Item> leaving, Optional<Summaries.Checked> checked, Draft draft, PreparedAgent agent) {
    ThreadState before = draft.state();
    Constraints constraints =
        checked.map(Summaries.Checked::constraints).orElse(before.root().constraints());
    if (!constraints.equals(before.root().constraints())) {
      draft.add(new Event.ConstraintsChanged(constraints));
    }
    Summary summary = checked.map(Summaries.Checked::summary).orElse(before.transcript().summary());
    Summaries.Rendered rendered = Summaries.render(summary, constraints, agent.shares());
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
                after));
    agent.refresh(draft);
  }

  private static void shrink(Map<String, PromptText> views, Draft draft) {
    int before = total(draft.state());
    addMeasured(draft, after -> new Event.Shrunk(views, before, after));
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
