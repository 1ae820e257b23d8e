package dev.pleat.async;

import java.time.Duration;

/** Delays for timers of which every run has its own. */
public final class Delays {
  private static final int SLOTS = 10;

  private Delays() {}

  /**
   * Shortens a delay by up to a tenth, so that the timers of many runs fall due together. Waking a
   * thread, and the store, for each one costs more than its work does.
   */
  public static Duration shared(Duration delay) {
    return delay.minusNanos(Math.floorMod(System.nanoTime(), delay.toNanos() / SLOTS));
  }
}
