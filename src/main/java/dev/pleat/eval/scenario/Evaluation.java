package dev.pleat.eval.scenario;

import dev.pleat.agent.loop.PricedModel;
import dev.pleat.async.Worker;
import dev.pleat.eval.report.Report;
import dev.pleat.eval.report.Score;
import dev.pleat.eval.strategy.Setup;
import dev.pleat.eval.strategy.Strategy;
import dev.pleat.model.Model;
import dev.pleat.model.Prices;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs scenarios on a model, playing the user, and scores each run. */
public final class Evaluation {
  private final Function<Scenario, PricedModel> work;
  private final Function<Scenario, PricedModel> summary;

  private Evaluation(
      Function<Scenario, PricedModel> work, Function<Scenario, PricedModel> summary) {
    this.work = work;
    this.summary = summary;
  }

  public static Evaluation on(PricedModel work, PricedModel summary) {
    return new Evaluation(scenario -> work, scenario -> summary);
  }

  public static Evaluation onStandIn() {
    Function<Scenario, PricedModel> standIn =
        scenario -> new PricedModel(new StandIn(scenario), Prices.UNKNOWN);
    return new Evaluation(standIn, standIn);
  }

  /**
   * Runs each scenario under each strategy, one at a time.
   *
   * @param progress told of each run as it ends
   */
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
                  .transformToUniAndConcatenate(strategy -> run(scenario, strategy, size));
            })
        .invoke(progress)
        .collect()
        .asList()
        .map(scores -> Report.of(model.name(), model instanceof StandIn, scores));
  }

  private Uni<Score> run(Scenario scenario, Strategy strategy, int size) {
    Sandbox sandbox = new Sandbox(scenario);
    Trace trace = new Trace(scenario);
    Setup setup =
        new Setup(
            sandbox.agent(),
            trace.watching(work.apply(scenario)),
            trace.watching(summary.apply(scenario)),
            () -> false,
            trace::finished);
    return Worker.run(() -> strategy.open(setup))
        .onFailure(Refusal.class)
        .transform(unfit -> Refusal.invalid(scenario.name() + ": " + unfit.getMessage()))
        .chain(
            conversation ->
                Multi.createFrom()
                    .range(0, scenario.turns().size())
                    .onItem()
                    .transformToUniAndConcatenate(
                        index -> {
                          Scenario.Turn turn = scenario.turns().get(index);
                          sandbox.enter(index);
                          trace.beginTurn();
                          return conversation.say(turn.user(), turn.pin()).invoke(trace::endTurn);
                        })
                    .collect()
                    .last()
                    .map(last -> trace.score(strategy.name(), size, sandbox))
                    .eventually(conversation::close));
  }
}
