package dev.pleat.tool;

/**
 * How an agent's context is kept small, and when its turn is stopped.
 *
 * @param maxSteps the most model calls in one turn
 */
public record Policy(Budget budget, History history, int maxSteps) {
  public static final Policy DEFAULT = new Policy(Budget.DEFAULT, History.COMPACT, 60);

  /** What becomes of old turns when they must leave the prompt. */
  public enum History {
    /** Nothing takes their place. */
    TRIM,
    /** A structured summary takes their place. */
    COMPACT
  }
}
