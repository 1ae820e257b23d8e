package dev.pleat.eval.report;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one scenario went under one strategy.
 *
 * @param size the tokens of the whole recording
 * @param retention the share of prompts that held each rule word for word; none without rules
 * @param cost at the configured prices, by the provider's own counts
 * @param prompts the tokens of each model call, summaries included
 */
public record Score(
    String scenario,
    String strategy,
    int size,
    boolean success,
    List<String> faults,
    @Nullable Double retention,
    int redundantCalls,
    int unrecordedCalls,
    Use tokens,
    @Nullable BigDecimal cost,
    long millis,
    List<Integer> prompts) {

  /**
   * Prompt tokens.
   *
   * @param cacheAdjusted the total, with a repeated start of 1,024 tokens or more at a tenth
   */
  public record Use(long total, int peak, int atCompletion, long cacheAdjusted) {}
}
