package dev.pleat.thread;

import dev.pleat.model.Prices;
import dev.pleat.model.Usage;

/**
 * What one model call counts for.
 *
 * @param usage the provider's count, or Pleat's estimate if it gave none
 * @param fullHistory what the call would have used, had nothing ever been left out of the prompt
 *     and had all of the previous such prompt been read from the cache
 */
public record Charge(Usage usage, Usage fullHistory, Prices prices) {
  /** A summary call, which a full history would not have needed. */
  public static Charge ofSummary(Usage usage, Prices prices) {
    return new Charge(usage, new Usage(0, 0, 0, 0), prices);
  }

  /**
   * A call for the agent's next step. The other three sizes are Pleat's counts, and are scaled to
   * the provider's by how the two counted the prompt that was sent.
   *
   * @param previous the full history at the thread's previous call
   */
  public static Charge ofStep(Usage usage, Prices prices, int sent, long full, long previous) {
    double scale = usage.input() / (double) Math.max(1, sent);
    int input = (int) Math.rint(full * scale);
    int cached = (int) Math.rint(Math.min(previous, full) * scale);
    int written = usage.cacheWritten() > 0 ? input - cached : 0;
    return new Charge(usage, new Usage(input, cached, written, usage.output()), prices);
  }
}
