package dev.pleat.agent.loop;

import dev.pleat.agent.workspace.Workspace;
import dev.pleat.context.Reasoning;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import dev.pleat.thread.Charge;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Regions;
import dev.pleat.thread.StoredFiles;
import dev.pleat.thread.Tally;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes attempts at the thread's models, for a step or for a summary. After a failure it waits, and
 * the retry is simply the loop's next step.
 */
final class Attempts {
  private final PreparedAgent agent;
  private final Services services;

  Attempts(PreparedAgent agent, Services services) {
    this.agent = agent;
    this.services = services;
  }

  /**
   * Logs the start of one attempt, makes it, and waits for any retry that its ending planned. If
   * the user has reached their limit, it ends the turn instead.
   *
   * @param ending logs how it ended
   */
  Uni<Void> make(
      Workspace workspace, Prompt prompt, Regions tokens, BiConsumer<Attempt, Draft> ending) {
    return services
        .oversight()
        .limitReached(workspace.thread().owner())
        .chain(
            limit ->
                limit.isPresent()
                    ? workspace.append(
                        draft -> draft.add(Endings.failed(Oversight.LIMIT_CODE, limit.get())))
                    : attempt(workspace, prompt, tokens, ending));
  }

  private Uni<Void> attempt(
      Workspace workspace, Prompt prompt, Regions tokens, BiConsumer<Attempt, Draft> ending) {
    long previous = workspace.state().counts().lastFullHistory();
    boolean aside = prompt.purpose() == Prompt.Purpose.SUMMARY;
    NamedModel named = services.model(current(workspace.state()));
    PricedModel model = aside ? named.summary() : named.work();
    Tally before = workspace.state().activeTurn().tally();
    // If silence ended an earlier attempt, this model may just be a slow one.
    Duration silence =
        services.limits().modelSilence().multipliedBy(before.failures() == 0 ? 1 : 2);
    return workspace
        .append(
            draft -> Attempt.start(draft, workspace.prefix(), model, tokens, aside ? prompt : null))
        .chain(() -> new StoredFiles(services.log().store(), workspace.thread().id()).fill(prompt))
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .chain(
            filled ->
                Attempt.make(
                    model,
                    filled,
                    services.limits().modelTimeout(),
                    silence,
                    workspace.cancel(),
                    agent.relays() && !aside,
                    aside ? piece -> {} : workspace::stream))
        .call(
            attempt ->
                attempt
                    .billed(tokens.total())
                    .map(
                        usage ->
                            aside
                                ? Charge.ofSummary(usage, model.prices())
                                : Charge.ofStep(
                                    usage,
                                    model.prices(),
                                    tokens.total(),
                                    workspace.state().counts().lastFullHistory(),
                                    previous))
                    .map(charge -> services.oversight().charge(workspace.thread(), charge))
                    .orElseGet(Uni.createFrom()::voidItem))
        .chain(attempt -> workspace.append(draft -> ending.accept(attempt, draft)))
        .chain(() -> pause(before, workspace));
  }

  /**
   * Takes a step that depends on the prompt's size, unless that size counts reasoning which the
   * next call would not send. That is dropped instead, and the loop chooses again. Nothing is
   * dropped between attempts at one reply, because the model that wrote it may yet be tried again.
   */
  Uni<Void> afterUnsentReasoning(Workspace workspace, Supplier<Uni<Void>> step) {
    ThreadState state = workspace.state();
    if (!state.activeTurn().tally().retries().isEmpty()) {
      return step.get();
    }
    return Reasoning.unsent(state, services.model(current(state)).work().model())
        .map(dropped -> workspace.append(draft -> draft.add(dropped)))
        .orElseGet(step);
  }

  /** The attempt that should follow a failure, or null if every model has been given up. */
  Event.@Nullable Retry retryAfter(ModelFailure failure, ThreadState state) {
    double jitter = ThreadLocalRandom.current().nextDouble(1, 1.5);
    List<Event.Retry> earlier = state.activeTurn().tally().retries();
    return Retries.after(
            failure, current(state), choices(state), earlier, services.limits(), jitter)
        .orElse(null);
  }

  /** The phase's models, in order of preference. */
  private List<String> choices(ThreadState state) {
    return services.modelsFor(agent.phaseOf(state));
  }

  /** A turn stays with its fallback, or every step would first wait for the model that is down. */
  private String current(ThreadState state) {
    String chosen = state.activeTurn().tally().model();
    return chosen != null && choices(state).contains(chosen) ? chosen : choices(state).get(0);
  }

  private static Uni<Void> pause(Tally before, Workspace workspace) {
    Turn turn = workspace.state().turn();
    if (turn == null || turn.tally().retries().size() <= before.retries().size()) {
      return Uni.createFrom().voidItem();
    }
    List<Event.Retry> retries = turn.tally().retries();
    Duration wait = Duration.ofMillis(retries.get(retries.size() - 1).delayMillis() + 1);
    return workspace
        .cancel()
        .race(Uni.createFrom().item(true).onItem().delayIt().by(wait), () -> false)
        .replaceWithVoid();
  }
}
