package dev.pleat.marketing.imports;

import com.fasterxml.jackson.core.JsonProcessingException;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Dialect;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Refusal;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.CharConversionException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** Imports files, each wholly or not at all, in memory that does not grow with the file. */
@Singleton
public final class Imports {
  /** The largest file, before and after unzipping. */
  public static final long LIMIT = 1L << 30;

  private static final int PREVIEW_ROWS = 5;
  private static final int ROWS_THAT_CHANGE_PLANS = 10_000;

  private final Shop shop;
  private final long limit;

  @Inject
  public Imports(Shop shop) {
    this(shop, LIMIT);
  }

  Imports(Shop shop, long limit) {
    this.shop = shop;
    this.limit = limit;
  }

  /** Imports CSV, or Segment's JSON, gzipped or not. It returns once the data can be queried. */
  public ImportReport run(Kind kind, InputStream body, ImportOptions options) {
    return run(kind, body, options, new Progress("", kind));
  }

  ImportReport run(Kind kind, InputStream body, ImportOptions options, Progress progress) {
    ImportReport report =
        receive(
            body,
            progress,
            upload -> shop.write(sql -> load(sql, kind, upload, options, progress)));
    shop.refreshTotals();
    return report;
  }

  /** Imports inside the caller's transaction, so that several files stand or fall together. */
  public ImportReport run(Sql sql, Kind kind, InputStream body) {
    Progress progress = new Progress("", kind);
    return receive(body, progress, upload -> load(sql, kind, upload, ImportOptions.NONE, progress));
  }

  /** Reads the start of a table, which is all that need be sent, and stores nothing. */
  public ImportPreview preview(Kind kind, InputStream body, ImportOptions options) {
    return receive(
        body,
        new Progress("", kind),
        upload -> {
          List<String> columns = kind.headers().keySet().stream().map(Column::key).toList();
          if (upload.isJson()) {
            return new ImportPreview(List.of(), List.of(), Map.of(), List.of(), List.of());
          }
          Sheet sheet = Sheet.find(upload, kind, options);
          Header header = sheet.header();
          Map<String, String> mapping = new LinkedHashMap<>();
          header.columns().forEach(column -> mapping.put(column.key(), header.nameOf(column)));
          return new ImportPreview(
              header.names(),
              sheet.firstRows(PREVIEW_ROWS),
              mapping,
              columns,
              header.missing(kind));
        });
  }

  @FunctionalInterface
  private interface Reading<T> {
    T of(Upload upload) throws IOException, SQLException;
  }

  private <T> T receive(InputStream body, Progress progress, Reading<T> reading) {
    try (Upload upload = Upload.receive(body, limit, progress::received)) {
      return reading.of(upload);
    } catch (IOException | SQLException | UncheckedIOException | CsvParseException e) {
      throw explained(e);
    }
  }

  /** Tells a fault in the file from a fault in the server. */
  private static RuntimeException explained(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Refusal refusal) {
        return refusal;
      }
      if (cause instanceof JsonProcessingException json && json.getLocation() != null) {
        return unread(
            "the JSON is broken at line "
                + json.getLocation().getLineNr()
                + ": "
                + json.getOriginalMessage());
      }
      if (cause instanceof ZipException || cause instanceof EOFException) {
        return unread("the gzip file is damaged or cut short.");
      }
      if (cause instanceof JsonProcessingException || cause instanceof CharConversionException) {
        return unread("the JSON cannot be read: " + cause.getMessage());
      }
    }
    if (failure instanceof CsvParseException) {
      String detail = failure.getCause() == null ? "" : ": " + failure.getCause().getMessage();
      return unread(
          "the CSV is broken. Look for a quote that is not closed. "
              + failure.getMessage()
              + detail);
    }
    return new IllegalStateException("The import failed: " + failure.getMessage(), failure);
  }

  private static Refusal unread(String reason) {
    return Refusal.invalid("Nothing was imported, because " + reason);
  }

  private ImportReport load(
      Sql sql, Kind kind, Upload upload, ImportOptions options, Progress progress)
      throws SQLException {
    if (shop.database().dialect() == Dialect.POSTGRESQL) {
      // Settling a large file's date order is a long time between statements.
      sql.update("SET LOCAL idle_in_transaction_session_timeout = '5min'");
      // A plan made while a table is nearly empty is kept while it fills.
      sql.update("SET LOCAL enable_seqscan = off");
    }
    // Events can come by the second, and are no reason for a new scan.
    sql.update("UPDATE shop SET version = version + ?", kind == Kind.EVENTS ? 0 : 1);
    Tally tally = new Tally(options, progress);
    try (Statements statements = new Statements(sql)) {
      Job job = new Job(shop, statements, new Identities(statements), options, tally);
      if (upload.isJson()) {
        loadMessages(job, kind, upload, progress);
      } else {
        loadTable(job, kind, Sheet.find(upload, kind, options), progress);
      }
      statements.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ImportReport report = tally.close();
    if (report.imported() >= ROWS_THAT_CHANGE_PLANS) {
      for (String table :
          List.of("customers", "orders", "order_lines", "products", "campaign_touches")) {
        sql.update("ANALYZE " + table);
      }
    }
    return report;
  }

  private void loadTable(Job job, Kind kind, Sheet sheet, Progress progress) throws SQLException {
    sheet.check(kind);
    Loader loader =
        switch (kind) {
          case ORDERS -> new OrderLoader(job, sheet.header());
          case CUSTOMERS -> new CustomerLoader(job, sheet.header());
          case CAMPAIGNS -> new CampaignLoader(job, sheet.header());
          case EVENTS -> new EventLoader(job);
        };
    Cells cells = new Cells(sheet, job.options(), shop.zone(), job.tally());
    try (Stream<CsvRecord> rows = sheet.rows(progress::bytesRead)) {
      for (Iterator<CsvRecord> each = rows.iterator(); each.hasNext(); ) {
        CsvRecord row = each.next();
        job.tally().row(row.getStartingLineNumber(), () -> cells.moveTo(row) && loader.load(cells));
      }
    }
    loader.finish();
  }

  private static void loadMessages(Job job, Kind kind, Upload upload, Progress progress)
      throws IOException, SQLException {
    if (kind != Kind.EVENTS && kind != Kind.CUSTOMERS) {
      throw Refusal.invalid("Send " + kind.key() + " as CSV. JSON is read as Segment's events.");
    }
    MessageLoader loader = new MessageLoader(job);
    try (InputStream in = upload.open(progress::bytesRead)) {
      new Messages((line, message) -> job.tally().row(line, () -> loader.load(message)))
          .readAll(in);
    }
  }
}
