package dev.pleat.app;

import dev.pleat.agent.loop.NamedModel;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.model.Model;
import dev.pleat.model.Prices;
import dev.pleat.tool.Budget;

/**
 * The models behind one name in the settings.
 *
 * @param summary writes compaction summaries; it is {@code work} unless a cheaper one is configured
 * @param playbook true if no language model is set, so they are a pack's playbook or {@link
 *     NoModel}
 */
public record Models(
    Model work, Model summary, boolean playbook, Prices workPrices, Prices summaryPrices) {

  NamedModel priced(Budget budget) {
    return new NamedModel(
        new PricedModel(work, workPrices), new PricedModel(summary, summaryPrices), budget);
  }
}
