package dev.pleat.thread;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceContextTest {
  private static final String TRACE = "0123456789abcdef0123456789abcdef";
  private static final String IDS = "-" + TRACE + "-0123456789abcdef-01";

  @Test
  void aLaterVersionIsReadAsTheFirstAndAStateThatIsNoHeaderIsDropped() {
    assertThat(TraceContext.parse("00" + IDS, "a=1")).contains(new TraceContext("00" + IDS, "a=1"));
    assertThat(TraceContext.parse("01" + IDS + "-more", "a=1\nb"))
        .contains(new TraceContext("00" + IDS, null));
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(
      strings = {
        "",
        "ff" + IDS,
        "00" + IDS + "-more",
        "00-" + TRACE + "-0000000000000000-01",
        "00-00000000000000000000000000000000-0123456789abcdef-01",
        "00-" + TRACE + "-0123456789ABCDEF-01"
      })
  void aMalformedHeaderCountsAsAbsent(String header) {
    assertThat(TraceContext.parse(header, "a=1")).isEmpty();
  }
}
