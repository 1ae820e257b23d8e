package dev.pleat.marketing.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.pleat.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Writes the sheets of an .xlsx workbook as CSV, with each row on the line of its own number. */
final class Workbook {
  private static final int MOST_HELD = 32 << 20;
  private static final int LAST_ROW = 1 << 20;
  private static final int ROW_END = 'r' << 24 | 'o' << 16 | 'w' << 8 | '>';
  private static final MathContext EXCEL_DIGITS = new MathContext(15);
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|\\[[^\\]]*]|[\\\\_*].|(?i)general");
  private static final Pattern DATE_CODE = Pattern.compile("(?i)[dmyhs]");

  private final Upload upload;
  private final long mostRows;
  private final Map<String, Boolean> dateFormats = new HashMap<>();
  private long written;

  Workbook(Upload upload, long mostRows) {
    this.upload = upload;
    this.mostRows = mostRows;
  }

  /**
   * Refuses a part that would not fit in memory. The library streams rows, and holds all else, such
   * as the table of the workbook's distinct texts.
   */
  static void checkPart(InputStream in) throws IOException {
    byte[] buffer = new byte[1 << 16];
    int lastFour = 0;
    int held = 0;
    for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
      for (int i = 0; i < count; i++) {
        lastFour = lastFour << 8 | (buffer[i] & 0xff);
        held = lastFour == ROW_END ? 0 : held + 1;
      }
      if (held > MOST_HELD) {
        throw new Refusal(
            Refusal.Kind.TOO_LARGE,
            "The workbook holds over %d MB of text or pictures. Save the table as CSV (UTF-8)."
                .formatted(MOST_HELD >> 20));
      }
    }
  }

  /**
   * The visible sheets that hold something.
   *
   * @param made takes each temporary file, to delete it later
   * @param leftOut takes a sentence for each hidden sheet
   */
  List<Upload> sheets(Consumer<Upload> made, Consumer<String> leftOut) throws IOException {
    List<Upload> tables = new ArrayList<>();
    try (var book = new ReadableWorkbook(upload.path().toFile(), new ReadingOptions(true, true))) {
      for (var sheet : book.getSheets().toList()) {
        if (sheet.getVisibility() != SheetVisibility.VISIBLE) {
          leftOut.accept("The hidden sheet " + BadRow.quote(sheet.getName()) + " was left out.");
          continue;
        }
        // One sheet goes by the file's name, which may give a Mailchimp status.
        Upload table =
            Upload.empty(
                book.getSheets().count() == 1 ? upload.name() : sheet.getName(), upload.limit());
        made.accept(table);
        try (Stream<Row> rows = sheet.openStream()) {
          if (write(rows.limit(mostRows).iterator(), table)) {
            tables.add(table);
          }
        }
      }
    } catch (Refusal refusal) {
      throw refusal;
    } catch (RuntimeException e) {
      // The library reports a malformed workbook with exceptions of many kinds.
      throw Refusal.invalid(
          "The workbook cannot be read (%s). Save the table as CSV (UTF-8)."
              .formatted(e.getMessage()));
    }
    return tables;
  }

  /** Says whether there was anything to write. */
  private boolean write(Iterator<Row> rows, Upload table) throws IOException {
    int line = 0;
    int width = 0;
    try (Writer out = Files.newBufferedWriter(table.path(), UTF_8);
        CsvWriter csv = CsvWriter.builder().build(out)) {
      // The byte-order mark overrules an encoding that the user chose for CSV files.
      out.write('\uFEFF');
      while (rows.hasNext()) {
        Row row = rows.next();
        List<String> fields = new ArrayList<>(row.stream().map(this::text).toList());
        if (fields.stream().allMatch(String::isEmpty)) {
          continue;
        }
        width = Math.max(width, fields.size());
        while (fields.size() < width) {
          fields.add("");
        }
        while (++line < Math.min(row.getRowNum(), LAST_ROW)) {
          csv.writeRecord("");
          written += 2;
        }
        csv.writeRecord(fields);
        written += width + fields.stream().mapToLong(String::length).sum();
        Upload.checkSize(written, upload.limit());
      }
    }
    return line > 0;
  }

  private String text(@Nullable Cell cell) {
    if (cell == null) {
      return "";
    }
    if (!(cell.getValue() instanceof BigDecimal number)) {
      return cell.getText()
          .replace("\r\n", "\n")
          .replace('\r', '\n')
          .replace('\n', Texts.LINE_BREAK);
    }
    // 2958466 is the first day of the year 10000.
    boolean inCalendar = number.signum() >= 0 && number.doubleValue() < 2_958_466;
    if (inCalendar && hasDateFormat(cell)) {
      LocalDateTime time = cell.asDate().plusNanos(500_000_000).withNano(0);
      if (number.doubleValue() < 1) {
        return time.format(DateTimeFormatter.ISO_LOCAL_TIME);
      }
      return time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .replace("T00:00:00", "")
          .replace('T', ' ');
    }
    return written(number, requireNonNullElse(cell.getDataFormatString(), ""));
  }

  /** A number as Excel knows it: to 15 digits, and with the zeros that pad an id. */
  private static String written(BigDecimal stored, String format) {
    BigDecimal number = stored.round(EXCEL_DIGITS).stripTrailingZeros();
    if (number.precision() - number.scale() > EXCEL_DIGITS.getPrecision() || number.scale() > 30) {
      return number.toString();
    }
    String text = number.toPlainString();
    if (format.matches("0{2,30}") && text.matches("\\d+")) {
      return "0".repeat(Math.max(0, format.length() - text.length())) + text;
    }
    // A fourth decimal shows that the point is no thousands separator.
    return number.scale() == 3 ? text + "0" : text;
  }

  private boolean hasDateFormat(Cell cell) {
    String format = cell.getDataFormatString();
    if (format == null) {
      // The built-in date formats of East Asian versions, which have no code in the file.
      int id = requireNonNullElse(cell.getDataFormatId(), 0);
      return (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    }
    return dateFormats.computeIfAbsent(
        format, code -> DATE_CODE.matcher(LITERALS.matcher(code).replaceAll("")).find());
  }
}
