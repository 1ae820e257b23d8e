package dev.pleat.eval.replay;

import org.jspecify.annotations.Nullable;

/**
 * The measures of one replay, or the sum of several.
 *
 * @param cost the prompt tokens of all calls, with cached ones at a tenth
 * @param readBack what one more call at each blind step would add to the cost, if it read the
 *     results that hold the missing text
 * @param copying the steps that copy from an earlier result
 * @param blind those of them whose prompt lacks something that they copy
 * @param cut the results that were cut before the model first saw them; none if that is unknown
 * @param peak the tokens of the largest prompt
 */
public record Figures(
    long steps,
    long cost,
    long readBack,
    long copying,
    long blind,
    long results,
    @Nullable Long cut,
    int peak) {

  Figures plus(Figures other) {
    return new Figures(
        steps + other.steps,
        cost + other.cost,
        readBack + other.readBack,
        copying + other.copying,
        blind + other.blind,
        results + other.results,
        cut == null || other.cut == null ? null : Long.valueOf(cut + other.cut),
        Math.max(peak, other.peak));
  }
}
