package dev.pleat.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** The times that a cron expression names, on the clocks of a zone. */
public final class Timetable {
  private static final CronParser PARSER =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

  private final String cron;
  private final ZoneId zone;
  private final ExecutionTime times;

  /**
   * Reads an expression.
   *
   * @throws IllegalArgumentException unless the expression has five fields and names a time that
   *     exists
   */
  public Timetable(String cron, ZoneId zone) {
    this.cron = cron;
    this.zone = zone;
    this.times = ExecutionTime.forCron(PARSER.parse(cron).validate());
    after(Instant.EPOCH);
  }

  /**
   * The first time after an instant. The library is asked about clock faces alone, so that a time
   * which daylight saving skips comes an hour later, and one that it repeats comes once.
   */
  Instant after(Instant instant) {
    // A skipped time comes later than it reads, so the search starts before it.
    ZonedDateTime face =
        LocalDateTime.ofInstant(instant.minus(Duration.ofHours(2)), zone).atZone(ZoneOffset.UTC);
    Instant time;
    do {
      face =
          times
              .nextExecution(face)
              .orElseThrow(() -> new IllegalArgumentException("It names a day that never comes."));
      time = face.toLocalDateTime().atZone(zone).toInstant();
    } while (!time.isAfter(instant));
    return time;
  }

  LocalDate dayOf(Instant instant) {
    return LocalDate.ofInstant(instant, zone);
  }

  @Override
  public String toString() {
    return cron + " " + zone;
  }
}
