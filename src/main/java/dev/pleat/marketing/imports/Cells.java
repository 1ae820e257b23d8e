package dev.pleat.marketing.imports;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.pleat.marketing.imports.ImportOptions.DateOrder;
import dev.pleat.marketing.imports.ImportOptions.DecimalMark;
import dev.pleat.marketing.shop.Countries;
import dev.pleat.tool.Refusal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The typed values of the row that a sheet is being read at. A bad one throws {@link BadRow}. */
final class Cells {
  private static final Pattern GUEST = Pattern.compile("(?i)0+|-1|guest|anonymous|[, ]+");

  private final Sheet sheet;
  private final Header header;
  private final int shortest;
  private final ImportOptions options;
  private final Tally tally;
  private final Numbers numbers;
  private final Dates dates;
  private final ZoneId zone;
  private String zoneText = "";
  private @Nullable CsvRecord row;

  Cells(Sheet sheet, ImportOptions options, ZoneId shopZone, Tally tally) {
    this.sheet = sheet;
    this.header = sheet.header();
    this.shortest = header.shortest();
    this.options = options;
    this.tally = tally;
    this.numbers = new Numbers(this::settleDecimalMark);
    this.zone =
        header.nameOf(Column.DATE).matches("(?is).*\\b(UTC|GMT)\\)?") ? ZoneOffset.UTC : shopZone;
    this.dates = new Dates(zone, text -> Dates.settled(text, this::dateOrder, options));
  }

  /** Moves to a row, and says whether it holds data rather than totals or the header again. */
  boolean moveTo(CsvRecord next) {
    row = next;
    String first = next.getField(0).strip();
    if (first.regionMatches(true, 0, "total", 0, 5) && first.matches("(?i)totals?:?")) {
      tally.warn("This row of totals was left out.");
      return false;
    }
    if (first.equals(header.names().get(0)) && next.getFields().equals(header.names())) {
      return false;
    }
    int width = header.names().size();
    int count = next.getFieldCount();
    if (count < shortest
        || (count > width && !String.join("", next.getFields().subList(width, count)).isBlank())) {
      throw new BadRow(
          "The row has %d fields and the header has %d. A value that holds the separator needs quotes."
              .formatted(count, width));
    }
    return true;
  }

  Header header() {
    return header;
  }

  /** The text in a place, which is empty past the end of the row. */
  String at(int place) {
    CsvRecord current = requireNonNull(row);
    String text = place < current.getFieldCount() ? Texts.clean(current.getField(place)) : "";
    if (text.indexOf('\uFFFD') >= 0) {
      throw new BadRow(
          Advice.ENCODING.after(
              BadRow.quote(text) + " is not " + options.encoding() + " text.", options));
    }
    return text;
  }

  /** The first value under a header, or the empty string. */
  String text(Column column) {
    for (int place : header.placesOf(column)) {
      String text = at(place);
      if (!text.isEmpty()) {
        return text;
      }
    }
    return "";
  }

  @Nullable String optional(Column column) {
    String text = text(column);
    return text.isEmpty() ? null : text;
  }

  @Nullable String id(Column column) {
    return Texts.id(text(column));
  }

  /** Shops give every guest one id, such as 0. Square lists one blank for each means of payment. */
  @Nullable String customerId() {
    String id = id(Column.CUSTOMER_ID);
    boolean maybeGuest = id != null && !id.isEmpty() && (id.charAt(0) < '1' || id.charAt(0) > '9');
    return maybeGuest && GUEST.matcher(id).matches() ? null : id;
  }

  @Nullable Phone phone() {
    String written = checked(Column.PHONE, Texts::phone, "a phone number");
    return written == null ? null : Phone.of(written, country());
  }

  @Nullable String country() {
    String text = text(Column.COUNTRY);
    return text.isEmpty() ? null : Countries.name(text);
  }

  /** A value that the row can do without: a bad one is reported and left out. */
  @Nullable String checked(Column column, Function<String, @Nullable String> reader, String what) {
    String text = text(column);
    if (Texts.isNothing(text)) {
      return null;
    }
    String value = reader.apply(text);
    if (value == null) {
      tally.warn(complaint(column, "is not " + what + ", so it was left out."));
    }
    return value;
  }

  @Nullable String email() {
    return checked(Column.EMAIL, Texts::email, "an email address");
  }

  /** Whether a cell says that something happened, with a yes, a count, a date or a reason. */
  boolean happened(Column column) {
    String text = text(column);
    return !Texts.isNothing(text) && !Texts.isNo(text);
  }

  /** A number that must be there, in millionths. */
  long micros(Column column) {
    return numbers
        .micros(text(column))
        .orElseThrow(() -> bad(column, "is not a number under 100 billion."));
  }

  /** Whether a cell holds a number that is a hundredth or more from this one. */
  boolean differs(Column column, long micros) {
    return Math.abs(numbers.micros(text(column)).orElse(micros) - micros) >= 10_000;
  }

  @Nullable Long optionalMicros(Column column) {
    return text(column).isEmpty() ? null : micros(column);
  }

  /** A whole number, in which a separator can only mark thousands. */
  @Nullable Long count(Column column) {
    String text = text(column);
    if (Texts.isNothing(text)) {
      return null;
    }
    String digits = text.matches("\\d{1,3}([.,]\\d{3})+") ? text.replaceAll("[.,]", "") : text;
    long micros = numbers.micros(digits).orElse(-1);
    if (micros < 0 || micros % 1_000_000 != 0) {
      throw bad(column, "is not a count.");
    }
    return micros / 1_000_000;
  }

  /** The row's date, with the time and zone of their own columns if it has them. */
  long time() {
    String text = text(Column.DATE);
    String clock = text(Column.TIME);
    if (clock.isEmpty() || text.indexOf(':') >= 0) {
      return date();
    }
    long day = date();
    OptionalLong time = dates.seconds(text + " " + clock);
    if (time.isEmpty()) {
      tally.warn(complaint(Column.TIME, "is not a time of day, so it was left out."));
    }
    return time.orElse(day);
  }

  /** What the date's column alone says. */
  long date() {
    followZone();
    String text = text(Column.DATE);
    return dates
        .seconds(text)
        .orElseThrow(
            () ->
                bad(
                    Column.DATE,
                    text.matches("\\d{5}([.,]\\d+)?")
                        ? "is a spreadsheet's serial number. Format the column as dates."
                        : "is not a date such as 2025-10-07 09:50."));
  }

  /** A zone applies to a time of day. A bare date is a day in the shop's calendar. */
  private void followZone() {
    if (!header.has(Column.TIME_ZONE)) {
      return;
    }
    boolean hasTime = !text(Column.TIME).isEmpty() || text(Column.DATE).indexOf(':') >= 0;
    String text = hasTime ? text(Column.TIME_ZONE) : "";
    if (!text.equals(zoneText)) {
      zoneText = text;
      String id =
          text.isEmpty() ? null : checked(Column.TIME_ZONE, Dates::zoneNamed, "a known time zone");
      dates.useZone(id == null ? zone : ZoneId.of(id));
    }
  }

  @Nullable Long optionalTime() {
    return text(Column.DATE).isEmpty() ? null : time();
  }

  BadRow bad(Column column, String what) {
    return new BadRow(complaint(column, what));
  }

  String complaint(Column column, String what) {
    String text = text(column);
    return header.nameOf(column)
        + (text.isEmpty() ? " is empty." : " " + BadRow.quote(text) + " " + what);
  }

  private Optional<DateOrder> dateOrder() {
    return single(shown(Set.of(Column.DATE), Dates::orderShownBy));
  }

  private DecimalMark settleDecimalMark(String text) {
    String problem =
        " could have a decimal mark or a thousands separator, and nothing else in the file says which.";
    return Optional.ofNullable(options.decimal())
        .or(this::decimalMark)
        .orElseThrow(
            () -> Refusal.invalid(Advice.DECIMAL.after(BadRow.quote(text) + problem, options)));
  }

  private Optional<DecimalMark> decimalMark() {
    Set<DecimalMark> marks = shown(Column.AMOUNTS, Numbers::markShownBy);
    // Where commas part the fields and no amount holds one, a point is a decimal point.
    if (marks.isEmpty()
        && sheet.separator() == ','
        && shown(Column.AMOUNTS, text -> Optional.of(text.contains(","))).equals(Set.of(false))) {
      return Optional.of(DecimalMark.POINT);
    }
    return single(marks);
  }

  /** Reads the whole of some columns for what their values show. */
  private <T> Set<T> shown(Set<Column> columns, Function<String, Optional<T>> evidence) {
    int[] places =
        columns.stream().flatMapToInt(each -> IntStream.of(header.placesOf(each))).toArray();
    Set<T> shown = new HashSet<>();
    try (Stream<CsvRecord> rows = sheet.rows(bytes -> {})) {
      rows.forEach(
          each -> {
            for (int place : places) {
              if (place < each.getFieldCount()) {
                evidence.apply(each.getField(place).strip()).ifPresent(shown::add);
              }
            }
          });
    }
    return shown;
  }

  private static <T> Optional<T> single(Set<T> shown) {
    return shown.size() == 1 ? shown.stream().findFirst() : Optional.empty();
  }
}
