package dev.pleat.provider;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds how long a provider asks us to wait, in the headers or else the body of its error. */
final class RetryDelay {
  private static final String NUMBER = "\\d{1,9}(?:\\.\\d+)?";

  /** Gemini's {@code "retryDelay": "40s"}, and sentences such as "try again in 1m2.5s". */
  private static final Pattern IN_BODY =
      Pattern.compile(
          "(?:retryDelay\\W{1,12}|(?:try again|retry) (?:in|after) )"
              + "(?:(\\d{1,4})h)?(?:(\\d{1,4})m)?("
              + NUMBER
              + ") ?(ms|s)",
          Pattern.CASE_INSENSITIVE);

  private RetryDelay() {}

  static @Nullable Duration of(Function<String, @Nullable String> header, String body) {
    String millis = header.apply("retry-after-ms");
    if (millis != null && millis.matches(NUMBER)) {
      return times(millis, 1);
    }
    String when = header.apply("retry-after");
    if (when == null) {
      return in(body);
    }
    if (when.matches(NUMBER)) {
      return times(when, 1000);
    }
    try {
      ZonedDateTime date = ZonedDateTime.parse(when, DateTimeFormatter.RFC_1123_DATE_TIME);
      Duration wait = Duration.between(Instant.now(), date.toInstant());
      return wait.isNegative() ? Duration.ZERO : wait;
    } catch (DateTimeParseException e) {
      return in(body);
    }
  }

  static @Nullable Duration in(String body) {
    Matcher delay = IN_BODY.matcher(body);
    if (!delay.find()) {
      return null;
    }
    return times(delay.group(1), 3_600_000)
        .plus(times(delay.group(2), 60_000))
        .plus(times(delay.group(3), delay.group(4).equalsIgnoreCase("ms") ? 1 : 1000));
  }

  private static Duration times(@Nullable String number, int unitMillis) {
    return Duration.ofMillis(
        number == null ? 0 : Math.round(Double.parseDouble(number) * unitMillis));
  }
}
