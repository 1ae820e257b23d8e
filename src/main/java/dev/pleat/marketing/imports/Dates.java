package dev.pleat.marketing.imports;

import dev.pleat.marketing.imports.ImportOptions.DateOrder;
import dev.pleat.tool.Refusal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people write them, into seconds. One instance reads one file. */
final class Dates {
  private static final String TIME =
      "(?:(?:T|,? +(?:at )?)(?<hour>\\d{1,2}):(?<minute>\\d{2})(?::(?<second>\\d{2})(?:[.,]\\d+)?)?"
          + " ?(?<half>[AP]M)? ?(?<utc>Z|UTC|GMT)?(?<offset>[+-]\\d{2}(?::?\\d{2})?)?)?";
  private static final Pattern YEAR_FIRST =
      form(
          "(?<year>\\d{4})(?:[-/.]|(?=\\d{4}))(?<month>\\d{1,2})[-/.]?(?<day>(?<=[-/.])\\d|\\d{2})");
  private static final Pattern YEAR_LAST =
      form("(?<a>\\d{1,2})[-/.](?<b>\\d{1,2})[-/.](?<year>\\d{4}|\\d{2})");
  private static final List<Pattern> MONTH_NAMED =
      List.of(
          form(
              "(?<day>\\d{1,2})(?:st|nd|rd|th)?[- ](?<month>[a-z]{3,9})\\.?[-, ]+(?<year>\\d{4}|\\d{2})"),
          form(
              "(?<month>[a-z]{3,9})\\.?[- ](?<day>\\d{1,2})(?:st|nd|rd|th)?(?:-|,? )(?<year>\\d{4}|\\d{2})"));
  private static final Pattern EPOCH = Pattern.compile("([1-3]\\d{9})(?:\\d{3}|\\.\\d+)?");

  private static final Map<String, String> NORTH_AMERICAN_ZONES =
      Map.of(
          "Eastern Time (US & Canada)", "America/New_York",
          "Central Time (US & Canada)", "America/Chicago",
          "Mountain Time (US & Canada)", "America/Denver",
          "Pacific Time (US & Canada)", "America/Los_Angeles",
          "Atlantic Time (Canada)", "America/Halifax",
          "Arizona", "America/Phoenix");

  private ZoneId zone;
  private final Function<String, DateOrder> settle;
  private @Nullable DateOrder order;
  private String lastText = "";
  private OptionalLong last = OptionalLong.empty();

  /**
   * Makes a reader.
   *
   * @param zone of the times that name no offset
   * @param settle asked, at most once, when a date does not start with its year
   */
  Dates(ZoneId zone, Function<String, DateOrder> settle) {
    this.zone = zone;
    this.settle = settle;
  }

  private static Pattern form(String date) {
    return Pattern.compile(
        "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?" + date + TIME, Pattern.CASE_INSENSITIVE);
  }

  /** The order that a value proves its column to use, if it does. */
  static Optional<DateOrder> orderShownBy(String text) {
    Matcher date = YEAR_LAST.matcher(spaced(text));
    if (!date.matches() || (number(date, "a") > 12) == (number(date, "b") > 12)) {
      return Optional.empty();
    }
    return Optional.of(number(date, "a") > 12 ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST);
  }

  /** The order that the user chose, or else that the file shows. With neither, it refuses. */
  static DateOrder settled(
      String text, Supplier<Optional<DateOrder>> shown, ImportOptions options) {
    String problem =
        " could be day-first or month-first, and the rest of its column does not settle which.";
    return Optional.ofNullable(options.dateOrder())
        .or(shown)
        .orElseThrow(
            () -> Refusal.invalid(Advice.DATE_ORDER.after(BadRow.quote(text) + problem, options)));
  }

  /**
   * The id of a zone that is named by its id in any case, by its city or as Square does; or null.
   */
  static @Nullable String zoneNamed(String text) {
    try {
      return ZoneId.of(NORTH_AMERICAN_ZONES.getOrDefault(text, text)).getId();
    } catch (DateTimeException e) {
      // Mailchimp writes america/new_york.
      String ending = "/" + text.replace(' ', '_').toLowerCase(Locale.ROOT);
      return ZoneId.getAvailableZoneIds().stream()
          .filter(id -> ("/" + id.toLowerCase(Locale.ROOT)).endsWith(ending))
          .min(String::compareTo)
          .orElse(null);
    }
  }

  /** Sets the zone of the next times that name no offset. */
  void useZone(ZoneId next) {
    zone = next;
    lastText = "";
    last = OptionalLong.empty();
  }

  /** The time in seconds since 1970, or empty if the text is not a date from 1970 to 2099. */
  OptionalLong seconds(String text) {
    // An order's lines share their date.
    if (!text.equals(lastText)) {
      try {
        last = parse(spaced(text));
      } catch (DateTimeException e) {
        last = OptionalLong.empty();
      }
      lastText = text;
    }
    return last;
  }

  private static String spaced(String text) {
    return text.replace('\u202f', ' ').replace('\u00a0', ' ');
  }

  private OptionalLong parse(String text) {
    Matcher date = YEAR_FIRST.matcher(text);
    if (date.matches()) {
      return at(date, number(date, "month"), number(date, "day"));
    }
    if (date.usePattern(YEAR_LAST).matches()) {
      int a = number(date, "a");
      int b = number(date, "b");
      return a == b || order(text) == DateOrder.MONTH_FIRST ? at(date, a, b) : at(date, b, a);
    }
    for (Pattern form : MONTH_NAMED) {
      if (date.usePattern(form).matches()) {
        return at(date, month(date.group("month")), number(date, "day"));
      }
    }
    return date.usePattern(EPOCH).matches()
        ? OptionalLong.of(Long.parseLong(date.group(1)))
        : OptionalLong.empty();
  }

  private DateOrder order(String text) {
    if (order == null) {
      order = settle.apply(text);
    }
    return order;
  }

  private OptionalLong at(Matcher date, int month, int day) {
    int year = number(date, "year");
    if (date.group("year").length() == 2) {
      year += year < 70 ? 2000 : 1900;
    }
    int hour = number(date, "hour");
    if (date.group("half") != null && hour <= 12) {
      hour = hour % 12 + (date.group("half").equalsIgnoreCase("PM") ? 12 : 0);
    }
    ZoneId where = date.group("utc") == null ? zone : ZoneOffset.UTC;
    if (date.group("offset") != null) {
      where = ZoneOffset.of(date.group("offset"));
    }
    LocalDateTime time =
        LocalDateTime.of(year, month, day, hour, number(date, "minute"), number(date, "second"));
    return year < 1970 || year > 2099
        ? OptionalLong.empty()
        : OptionalLong.of(time.atZone(where).toEpochSecond());
  }

  /** The number of an English month, or 0. */
  private static int month(String name) {
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(name.toUpperCase(Locale.ROOT)))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }

  private static int number(Matcher date, String group) {
    String digits = date.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
