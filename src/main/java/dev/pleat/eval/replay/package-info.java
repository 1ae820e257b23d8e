/** Replays recordings without a model, and measures cost and blind steps. */
@NullMarked
package dev.pleat.eval.replay;

import org.jspecify.annotations.NullMarked;
