/**
 * Compares ways of handling context. {@code strategy} has the ways, {@code scenario} runs a model
 * on scripted tasks, and {@code replay} plays back the logs that {@code recording} reads. Both
 * count tokens with {@code measure}, and {@code report} presents the figures.
 */
@NullMarked
package dev.pleat.eval;

import org.jspecify.annotations.NullMarked;
