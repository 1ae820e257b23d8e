package dev.pleat.marketing.analytics;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.tool.Refusal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A run of whole days, with both ends included. */
public record Period(String label, LocalDate from, LocalDate to) {
  static final String FORMS =
      "Q4, 2011-Q4, 2011, 2011-11, last 90 days, 2011-10-01..2011-11-15 or all";

  private static final Pattern QUARTER =
      Pattern.compile("(?:(\\d{4})[- ]?)?q([1-4])(?:[- ](\\d{4}))?");
  private static final Pattern RECENT = Pattern.compile("last (\\d{1,4}) (day|week|month)s?");
  private static final Pattern RANGE = Pattern.compile("(\\S+?) ?(?:\\.\\.|to) ?(\\S+)");
  private static final int DAYS_WORTH_A_LOOK = 28;

  /** Parses one of the {@link #FORMS}. Relative periods count back from the shop's last day. */
  static Period parse(@Nullable String text, ShopStatus shop) {
    String words = text == null ? "all" : text.strip().toLowerCase(Locale.ROOT).replace('_', ' ');
    try {
      Period period = read(words, shop);
      if (period.from.isAfter(period.to)) {
        throw Refusal.invalid("The period ends before it starts. Put the earlier date first.");
      }
      return period;
    } catch (DateTimeException e) {
      throw Refusal.invalid("'" + text + "' is not a period. Write it like " + FORMS + ".");
    }
  }

  private static Period read(String words, ShopStatus shop) {
    Matcher quarter = QUARTER.matcher(words);
    Matcher recent = RECENT.matcher(words);
    Matcher range = RANGE.matcher(words);
    if (words.matches("all( time)?")) {
      return new Period("all", LocalDate.EPOCH, shop.lastDay());
    } else if (quarter.matches()) {
      String year = quarter.group(1) == null ? quarter.group(3) : quarter.group(1);
      int number = Integer.parseInt(quarter.group(2));
      return year == null ? latestQuarter(number, shop) : quarter(Integer.parseInt(year), number);
    } else if (recent.matches()) {
      ChronoUnit unit = ChronoUnit.valueOf(recent.group(2).toUpperCase(Locale.ROOT) + "S");
      LocalDate start = shop.lastDay().plusDays(1).minus(Integer.parseInt(recent.group(1)), unit);
      return new Period(words, start, shop.lastDay());
    } else if (range.matches()) {
      return between(LocalDate.parse(range.group(1)), LocalDate.parse(range.group(2)));
    } else if (words.matches("\\d{4}")) {
      int year = Integer.parseInt(words);
      return new Period(words, LocalDate.of(year, 1, 1), LocalDate.of(year, 12, 31));
    } else if (words.matches("\\d{4}-\\d{2}-\\d{2}")) {
      return between(LocalDate.parse(words), LocalDate.parse(words));
    }
    YearMonth month = YearMonth.parse(words);
    return new Period(words, month.atDay(1), month.atEndOfMonth());
  }

  /** The latest such quarter with four weeks of data, or with any if the one before has none. */
  private static Period latestQuarter(int number, ShopStatus shop) {
    LocalDate end = shop.horizon();
    Period latest =
        quarter(end.getYear() - (end.get(IsoFields.QUARTER_OF_YEAR) < number ? 1 : 0), number);
    Period before = quarter(latest.from.getYear() - 1, number);
    boolean young = latest.from.plusDays(DAYS_WORTH_A_LOOK).isAfter(end);
    return young && !requireNonNullElse(shop.firstOrder(), end).isAfter(before.to)
        ? before
        : latest;
  }

  private static Period quarter(int year, int number) {
    LocalDate start = LocalDate.of(year, number * 3 - 2, 1);
    return new Period(year + "-Q" + number, start, start.plusMonths(3).minusDays(1));
  }

  public static Period between(LocalDate from, LocalDate to) {
    if (from.getYear() < 1 || to.getYear() > 9999) {
      throw new DateTimeException("Out of range");
    }
    return new Period(from + ".." + to, from, to);
  }

  /** The part of this period that lies between two days. It may end before it starts. */
  Period within(LocalDate first, LocalDate last) {
    return new Period(label, from.isBefore(first) ? first : from, to.isAfter(last) ? last : to);
  }

  /**
   * What to compare the days of this period that were observed with. Whole months go back by
   * months, so March meets February, and 1 to 9 December meets 1 to 9 November. Any other period
   * meets the same number of days before it.
   */
  Period before(Period observed) {
    if (from.getDayOfMonth() == 1 && isEndOfMonth(to)) {
      return observed.monthsEarlier(ChronoUnit.MONTHS.between(from, to.plusDays(1)));
    }
    long days = observed.to.toEpochDay() - observed.from.toEpochDay() + 1;
    return between(observed.from.minusDays(days), observed.from.minusDays(1));
  }

  /** The same days of earlier months. The end of a month stays the end of a month. */
  Period monthsEarlier(long months) {
    LocalDate end = to.minusMonths(months);
    return between(
        from.minusMonths(months),
        isEndOfMonth(to) ? end.with(TemporalAdjusters.lastDayOfMonth()) : end);
  }

  private static boolean isEndOfMonth(LocalDate day) {
    return day.getDayOfMonth() == day.lengthOfMonth();
  }

  /** A SQL condition: the time column is in this period, and before the shop's cutoff. */
  Clause covering(String column, ShopStatus shop) {
    return Clause.of(
        column + " >= ? AND " + column + " < ?",
        shop.startOf(from),
        Math.min(shop.endOf(to), shop.cutoff()));
  }
}
