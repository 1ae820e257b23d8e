package dev.pleat.agent.loop;

import dev.pleat.model.Model;
import dev.pleat.model.Overrides;
import dev.pleat.model.Prices;
import dev.pleat.tool.Budget;

/**
 * What a name in an agent's {@code model} stands for: a model, and the one that summarises for it.
 *
 * @param budget what suits its window, for a thread that has no agent file
 */
public record NamedModel(PricedModel work, PricedModel summary, Budget budget) {
  public NamedModel(PricedModel work, PricedModel summary) {
    this(work, summary, Budget.DEFAULT);
  }

  /** The prices hold only for the model that they were set for. */
  NamedModel with(Overrides overrides) {
    Model changed = work.model().with(overrides);
    Prices prices = changed.name().equals(work.model().name()) ? work.prices() : Prices.UNKNOWN;
    return new NamedModel(new PricedModel(changed, prices), summary, budget);
  }
}
