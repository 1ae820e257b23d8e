package dev.pleat.agent.loop;

import dev.pleat.model.Model;
import dev.pleat.model.Prices;

/** A model, and what its tokens cost. */
public record PricedModel(Model model, Prices prices) {}
