package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.pleat.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The table in an upload. Its separator and header are those that match the most columns, so a
 * title above the header does no harm.
 */
final class Sheet {
  static final int HEADER_WITHIN = 30;

  private static final char[] SEPARATORS = {',', ';', '\t', '|'};
  private static final int LONGEST_ROW = 1 << 20;

  /** The reader tells its limits from other faults only in its words. */
  private static final Pattern OVER_A_LIMIT =
      Pattern.compile("(?i)max(imum)? (buffer|field|record) size");

  private final Upload upload;
  private final ImportOptions options;
  private final char separator;
  private final Header header;
  private final long headerLine;
  private final boolean padded;

  private Sheet(
      Upload upload, ImportOptions options, char separator, Header header, CsvRecord row) {
    this.upload = upload;
    this.options = options;
    this.separator = separator;
    this.header = header;
    this.headerLine = row.getStartingLineNumber();
    this.padded = row.getFields().stream().anyMatch(name -> !name.equals(name.strip()));
  }

  static Sheet find(Upload upload, Kind kind, ImportOptions options) throws IOException {
    Map<Column, List<String>> known = kind.headers();
    Map<Column, String> chosen = chosen(options, known.keySet());
    Sheet best = null;
    CsvParseException failure = null;
    for (char separator : SEPARATORS) {
      try (Stream<CsvRecord> rows = read(upload.open(), options, separator, true)) {
        for (var each = rows.limit(HEADER_WITHIN).iterator(); each.hasNext(); ) {
          CsvRecord row = each.next();
          Header header = new Header(row.getFields(), known, chosen);
          Sheet sheet = new Sheet(upload, options, separator, header, row);
          if (!isBlank(row) && (best == null || sheet.isLikelierThan(best))) {
            best = sheet;
          }
        }
      } catch (CsvParseException e) {
        // With the wrong separator, quotes fall in the wrong places.
        failure = e;
      }
    }
    if (best == null && failure != null) {
      throw failure;
    }
    if (best == null) {
      throw Refusal.invalid("The file is empty. Send the export itself as the request's body.");
    }
    return best;
  }

  private boolean isLikelierThan(Sheet other) {
    int more = header.columns().size() - other.header.columns().size();
    return more > 0
        || (header.columns().isEmpty()
            && more == 0
            && header.names().size() > other.header.names().size());
  }

  private static Map<Column, String> chosen(ImportOptions options, Set<Column> columns) {
    Map<Column, String> chosen = new EnumMap<>(Column.class);
    options
        .mapping()
        .forEach(
            (key, name) ->
                chosen.put(
                    columns.stream()
                        .filter(column -> column.key().equals(key))
                        .findFirst()
                        .orElseThrow(() -> unknown(key, columns)),
                    name));
    return chosen;
  }

  private static Refusal unknown(String key, Set<Column> columns) {
    return Refusal.invalid(
        "'%s' cannot be mapped. Use one of: %s."
            .formatted(key, columns.stream().map(Column::key).collect(joining(", "))));
  }

  /** Refuses a table that lacks what its kind needs, or a header that the user named. */
  void check(Kind kind) {
    String found = Texts.listed(header.names());
    Set<String> matched = header.columns().stream().map(Column::key).collect(toSet());
    options
        .mapping()
        .forEach(
            (key, name) -> {
              if (!name.isBlank() && !matched.contains(key)) {
                throw Refusal.invalid(
                    "No column is headed %s. The headers are %s."
                        .formatted(BadRow.quote(name), found));
              }
            });
    List<String> missing = header.missing(kind);
    if (!missing.isEmpty()) {
      throw Refusal.invalid(
          Advice.MAP.after(
              "A file of %s needs a column for %s, and the headers are %s."
                  .formatted(kind.key(), String.join(", and one for ", missing), found),
              options));
    }
  }

  /** The refusal for a failure that was caused by a row's length. */
  static Optional<Refusal> tooLong(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(
            cause ->
                cause instanceof CsvParseException
                    && OVER_A_LIMIT.matcher(String.valueOf(cause.getMessage())).find())
        .findFirst()
        .map(
            cause ->
                new Refusal(
                    Refusal.Kind.TOO_LARGE,
                    "Nothing was imported, because a row is too large: it may have %,d characters. A quote that is not closed can also cause this. %s"
                        .formatted(LONGEST_ROW, failure.getMessage())));
  }

  Header header() {
    return header;
  }

  char separator() {
    return separator;
  }

  /** The rows below the header that are not blank. The caller closes the stream. */
  Stream<CsvRecord> rows(LongConsumer bytesRead) {
    try {
      return read(upload.open(bytesRead), options, separator, padded)
          .filter(row -> row.getStartingLineNumber() > headerLine && !isBlank(row));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The first rows, or as many as are whole, since a preview may be sent the start of a file. */
  List<List<String>> firstRows(int count) {
    List<List<String>> first = new ArrayList<>();
    try (Stream<CsvRecord> rows = rows(bytes -> {})) {
      rows.limit(count).forEach(row -> first.add(row.getFields()));
      return first;
    } catch (CsvParseException cut) {
      return first;
    }
  }

  private static boolean isBlank(CsvRecord row) {
    return row.getField(0).isBlank() && row.getFields().stream().allMatch(String::isBlank);
  }

  /** Allowing spaces around quotes costs speed, so it is done only for a file that needs it. */
  private static Stream<CsvRecord> read(
      InputStream in, ImportOptions options, char separator, boolean padded) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .detectBomHeader(true)
        .trimWhitespacesAroundQuotes(padded)
        .allowUnclosedQuote(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(LONGEST_ROW)
        .build(
            CsvRecordHandler.of(
                limits -> limits.maxFieldSize(LONGEST_ROW).maxRecordSize(LONGEST_ROW)),
            in,
            options.encoding())
        .stream();
  }
}
