package dev.pleat.eval;

import dev.pleat.agent.Engine;
import dev.pleat.agent.loop.Limits;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.model.Model;
import dev.pleat.model.Prices;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs scenarios through the engine, each on a thread of its own that is deleted afterwards. */
public final class Evaluation {
  private static final Limits LIMITS =
      new Limits(
          Duration.ofMinutes(10),
          4,
          Duration.ofMillis(500),
          Duration.ofMinutes(1),
          10,
          10,
          10,
          Long.MAX_VALUE);

  private final ThreadStore store;
  private final Function<Scenario, PricedModel> work;
  private final Function<Scenario, PricedModel> summary;
  private volatile boolean stopped;
  private volatile Runnable stopTrial = () -> {};

  private Evaluation(
      ThreadStore store,
      Function<Scenario, PricedModel> work,
      Function<Scenario, PricedModel> summary) {
    this.store = store;
    this.work = work;
    this.summary = summary;
  }

  /** The store must be one that no server uses, or its real tools could take a thread over. */
  public static Evaluation on(ThreadStore store, PricedModel work, PricedModel summary) {
    return new Evaluation(store, scenario -> work, scenario -> summary);
  }

  public static Evaluation onStandIn(ThreadStore store) {
    Function<Scenario, PricedModel> standIn =
        scenario -> new PricedModel(new StandIn(scenario), Prices.UNKNOWN);
    return new Evaluation(store, standIn, standIn);
  }

  /** Runs each scenario under each strategy, one at a time, and tells of each as it ends. */
  public Uni<Report> run(
      List<Scenario> scenarios, List<Strategy> strategies, Consumer<Score> progress) {
    Model model = work.apply(scenarios.get(0)).model();
    return Multi.createFrom()
        .iterable(scenarios)
        .onItem()
        .transformToMultiAndConcatenate(
            scenario -> {
              int size = scenario.size();
              return Multi.createFrom()
                  .iterable(strategies)
                  .onItem()
                  .transformToUniAndConcatenate(
                      strategy -> new Trial(scenario, strategy).run(size));
            })
        .invoke(progress)
        .collect()
        .asList()
        .map(scores -> Report.of(model.name(), model instanceof StandIn, scores));
  }

  /**
   * Ends the run in progress, and then fails the evaluation with a {@link CancellationException}.
   */
  public void stop() {
    stopped = true;
    stopTrial.run();
  }

  /** Plays the user in one run: says each message, and approves whatever is asked. */
  private final class Trial {
    private final Scenario scenario;
    private final Strategy strategy;
    private final Sandbox sandbox;
    private final Engine engine;
    private final ThreadInfo thread;
    private final CompletableFuture<Long> ended = new CompletableFuture<>();
    private final AtomicInteger said = new AtomicInteger();

    Trial(Scenario scenario, Strategy strategy) {
      this.scenario = scenario;
      this.strategy = strategy;
      this.sandbox = new Sandbox(scenario);
      Agents agents = new Agents(List.of(strategy.agent(scenario.agent(), sandbox)));
      try {
        this.engine =
            new Engine(store, agents, work.apply(scenario), summary.apply(scenario), LIMITS);
      } catch (IllegalArgumentException misfit) {
        throw Refusal.invalid(scenario.name() + ": " + misfit.getMessage());
      }
      this.thread =
          new ThreadInfo(
              UUID.randomUUID().toString(),
              scenario.agentId(),
              Engine.LOCAL_USER,
              scenario.name(),
              Instant.now());
    }

    Uni<Score> run(int size) {
      engine.broadcast().observe((any, entries) -> entries.forEach(entry -> heard(entry.event())));
      engine.start();
      stopTrial = this::stop;
      long began = System.nanoTime();
      sayNext();
      return Uni.createFrom()
          .completionStage(ended)
          .chain(
              end ->
                  trace()
                      .map(
                          trace ->
                              trace.score(
                                  strategy,
                                  size,
                                  sandbox,
                                  Duration.ofNanos(end - began).toMillis())))
          .eventually(
              () -> engine.stop(Duration.ofSeconds(5)).chain(() -> store.delete(thread.id())));
    }

    private Uni<Trace> trace() {
      return engine
          .log()
          .entries(thread.id(), 0)
          .collect()
          .in(() -> new Trace(scenario), Trace::take);
    }

    private void heard(Event event) {
      if (event instanceof Event.TurnEnded) {
        sayNext();
      } else if (event instanceof Event.ApprovalAsked asked) {
        List<Input.Decision> yes =
            asked.questions().stream()
                .map(each -> new Input.Decision(each.handle(), true, null))
                .toList();
        send(new Input.Resume(UUID.randomUUID().toString(), yes));
      }
    }

    /** The cancel closes the model's connection, so that the engine has nothing to wait for. */
    private void stop() {
      engine
          .send(thread, new Input.Cancel("stop"))
          .subscribe()
          .with(stored -> abandon(), failure -> abandon());
    }

    private void abandon() {
      ended.completeExceptionally(new CancellationException());
    }

    private void sayNext() {
      if (stopped) {
        abandon();
        return;
      }
      int index = said.getAndIncrement();
      if (index == scenario.turns().size()) {
        ended.complete(System.nanoTime());
        return;
      }
      Scenario.Turn turn = scenario.turns().get(index);
      sandbox.enter(index);
      send(new Input.Say("m" + index, turn.user(), turn.pin() && strategy == Strategy.PLEAT));
    }

    private void send(Input input) {
      engine.send(thread, input).subscribe().with(stored -> {}, ended::completeExceptionally);
    }
  }
}
