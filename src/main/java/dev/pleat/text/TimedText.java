package dev.pleat.text;

import java.time.Duration;
import java.util.function.Supplier;

/**
 * Makes texts that can be read only for a time. A regular expression's matcher cannot be
 * interrupted, so the deadline is checked as it reads. Use it on one thread.
 */
public final class TimedText {
  private final long deadline;
  private final Supplier<RuntimeException> tooLate;
  private int reads;

  public TimedText(Duration time, Supplier<RuntimeException> tooLate) {
    this.deadline = System.nanoTime() + time.toNanos();
    this.tooLate = tooLate;
  }

  public CharSequence of(String text) {
    return new CharSequence() {
      @Override
      public char charAt(int index) {
        if ((++reads & 0xFFFF) == 0 && System.nanoTime() - deadline > 0) {
          throw tooLate.get();
        }
        return text.charAt(index);
      }

      @Override
      public int length() {
        return text.length();
      }

      @Override
      public CharSequence subSequence(int start, int end) {
        return text.subSequence(start, end);
      }

      @Override
      public String toString() {
        return text;
      }
    };
  }
}
