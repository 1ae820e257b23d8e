package dev.pleat.eval.scenario;

import dev.pleat.agent.loop.PricedModel;
import dev.pleat.eval.report.Report;
import dev.pleat.eval.strategy.Strategies;
import dev.pleat.model.Model;
import dev.pleat.model.Prices;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestEngine;
import dev.pleat.text.Bundled;
import dev.pleat.thread.ThreadStore;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/** Evaluations on a real store, for tests. */
final class Runs {
  private static final ThreadStore STORE = Stores.embedded();

  private Runs() {}

  static Scenario shipped(String name) {
    return Scenarios.parse(name + ".yaml", text(name));
  }

  static String text(String name) {
    return Bundled.text("scenarios/" + name + ".yaml");
  }

  static Report onStandIn(List<Scenario> scenarios, String... strategies) {
    return Evaluation.onStandIn()
        .run(scenarios, Strategies.named(List.of(strategies), STORE), score -> {})
        .await()
        .atMost(Duration.ofMinutes(3));
  }

  static Report on(Model model, Scenario scenario, String strategy) {
    PricedModel priced =
        new PricedModel(model, new Prices(BigDecimal.ONE, null, null, BigDecimal.TEN));
    return TestEngine.await(
        Evaluation.on(priced, priced)
            .run(List.of(scenario), Strategies.named(List.of(strategy), STORE), score -> {}));
  }
}
