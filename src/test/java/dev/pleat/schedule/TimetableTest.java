package dev.pleat.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimetableTest {
  @ParameterizedTest
  @CsvSource({
    "0 8 * * MON, 2026-03-23T08:00:00Z, 2026-03-30T07:00:00Z, 2026-04-06T07:00:00Z",
    "0 8 * * MON, 2026-10-19T07:00:00Z, 2026-10-26T08:00:00Z, 2026-11-02T08:00:00Z",
    // London has no 01:30 on 29 March, and has two on 25 October.
    "30 1 * * *, 2026-03-29T01:10:00Z, 2026-03-29T01:30:00Z, 2026-03-30T00:30:00Z",
    "30 1 * * *, 2026-10-24T00:30:00Z, 2026-10-25T00:30:00Z, 2026-10-26T01:30:00Z",
    "0 9 * * FRI-SUN, 2026-01-10T09:00:00Z, 2026-01-11T09:00:00Z, 2026-01-16T09:00:00Z",
    "0 0 31 * *, 2026-01-31T00:00:00Z, 2026-03-30T23:00:00Z, 2026-05-30T23:00:00Z",
    "* * * * *, 2026-01-01T00:00:59.500Z, 2026-01-01T00:01:00Z, 2026-01-01T00:02:00Z"
  })
  void timesFollowTheZonesClocks(String cron, Instant from, Instant first, Instant second) {
    Timetable times = new Timetable(cron, ZoneId.of("Europe/London"));
    assertThat(List.of(times.after(from), times.after(first))).containsExactly(first, second);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0 8 * *", "0 0 8 * * MON", "0 25 * * *", "0 8 30 2 *", "weekly"})
  void anExpressionThatCouldNeverRunIsRefused(String cron) {
    assertThatThrownBy(() -> new Timetable(cron, ZoneOffset.UTC))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
