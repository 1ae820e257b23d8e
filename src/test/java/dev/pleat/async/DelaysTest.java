package dev.pleat.async;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class DelaysTest {
  /** A lease's renewal must never come late. */
  @Test
  void aSharedDelayIsNeverLongerAndAtMostATenthShorter() {
    for (int millis = 1; millis <= 2_000; millis++) {
      Duration delay = Duration.ofMillis(millis);

      assertThat(Delays.shared(delay)).isBetween(delay.minus(delay.dividedBy(10)), delay);
    }
  }
}
