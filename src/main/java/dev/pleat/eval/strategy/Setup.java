package dev.pleat.eval.strategy;

import dev.pleat.model.Model;
import dev.pleat.tool.Agent;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * What a strategy is given for one conversation.
 *
 * @param interrupted asked before each model call. If true, the turn ends there, as when a user
 *     stops it.
 * @param onResult told of each tool call's result, before its turn ends
 */
public record Setup(
    Agent agent,
    Model work,
    Model summary,
    BooleanSupplier interrupted,
    Consumer<ToolRun> onResult) {}
