/**
 * The ways of handling context that an evaluation compares, each behind the port {@code Strategy}.
 */
@NullMarked
package dev.pleat.eval.strategy;

import org.jspecify.annotations.NullMarked;
