package dev.pleat.agent.loop;

/**
 * What a name in an agent's {@code model} stands for: a model, and the one that summarises for it.
 */
public record NamedModel(PricedModel work, PricedModel summary) {}
