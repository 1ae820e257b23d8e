package dev.pleat.marketing.imports;

import com.fasterxml.jackson.core.JsonProcessingException;
import de.siegmar.fastcsv.reader.CsvParseException;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  private final History history;

  @Inject
  public Imports(Shop shop) {
    this(shop, LIMIT);
  }

  Imports(Shop shop, long limit) {
    this.shop = shop;
    this.limit = limit;
    this.history = new History(shop);
  }

  public History history() {
    return history;
  }

  /** Imports a file of any form that Pleat reads. It returns once the data can be queried. */
  public ImportReport run(Kind kind, InputStream body, ImportOptions options) {
    return run(kind, body, options, new Progress("", kind));
  }

  ImportReport run(Kind kind, InputStream body, ImportOptions options, Progress progress) {
    Tally tally = new Tally(options, progress);
    boolean[] feed = {false};
    try {
      ImportReport report =
          receive(
              body,
              options,
              progress,
              upload -> {
                // Segment posts messages by the second, which would bury the files in the history.
                feed[0] = options.name() == null && !options.dryRun() && upload.isJson();
                try (Contents contents = Contents.of(upload, kind, options, Long.MAX_VALUE)) {
                  Load load = new Load(shop, contents, options, tally, progress);
                  return shop.database()
                      .writeAtLength(sql -> feed[0] ? unrecorded(sql, load) : recorded(sql, load));
                }
              });
      shop.refreshTotals();
      progress.done(report);
      return report;
    } catch (Refusal refusal) {
      ImportReport report = tally.refused();
      if (!feed[0] && !options.dryRun()) {
        shop.change(
            sql ->
                history.end(
                    sql, history.begin(sql, kind, options.name()), report, refusal.getMessage()));
      }
      progress.failed(refusal.getMessage(), report.problems());
      throw refusal;
    }
  }

  /** Imports inside the caller's transaction, so that several files stand or fall together. */
  public ImportReport run(Sql sql, Kind kind, InputStream body) {
    Progress progress = new Progress("", kind);
    ImportOptions options = ImportOptions.NONE;
    return receive(
        body,
        options,
        progress,
        upload -> {
          try (Contents contents = Contents.of(upload, kind, options, Long.MAX_VALUE)) {
            return unrecorded(
                sql, new Load(shop, contents, options, new Tally(options, progress), progress));
          }
        });
  }

  /**
   * Reads the start of a table, which is all that need be sent of a CSV file, and stores nothing.
   */
  public ImportPreview preview(Kind kind, InputStream body, ImportOptions options) {
    return receive(
        body,
        options,
        new Progress("", kind),
        upload -> {
          try (Contents contents =
              Contents.of(upload, kind, options, Sheet.HEADER_WITHIN + PREVIEW_ROWS)) {
            Sheet sheet = contents.files().get(0).sheet();
            return sheet == null
                ? new ImportPreview(List.of(), List.of(), Map.of(), List.of(), List.of())
                : previewOf(sheet, kind);
          }
        });
  }

  private static ImportPreview previewOf(Sheet sheet, Kind kind) {
    Header header = sheet.header();
    Map<String, String> mapping = new LinkedHashMap<>();
    header.columns().forEach(column -> mapping.put(column.key(), header.nameOf(column)));
    return new ImportPreview(
        header.names(),
        sheet.firstRows(PREVIEW_ROWS),
        mapping,
        kind.headers().keySet().stream().map(Column::key).toList(),
        header.missing(kind));
  }

  /** A dry run is the import itself, rolled back, so that it cannot differ from the real one. */
  private ImportReport recorded(Sql sql, Load load) throws SQLException {
    ImportOptions options = load.options();
    if (options.dryRun()) {
      sql.update("SAVEPOINT dry_run");
    }
    long number = history.begin(sql, load.contents().kind(), options.name());
    long version = sql.number("SELECT version FROM shop");
    Journal journal = store(sql, load, number);
    ImportReport report =
        close(sql, load).with(Changes.of(sql, journal, version), options.dryRun() ? null : number);
    if (options.dryRun()) {
      sql.update("ROLLBACK TO SAVEPOINT dry_run");
    } else {
      history.end(sql, number, report, null);
    }
    return report;
  }

  private ImportReport unrecorded(Sql sql, Load load) throws SQLException {
    store(sql, load, Journal.UNRECORDED);
    return close(sql, load);
  }

  private static Journal store(Sql sql, Load load, long number) throws SQLException {
    if (sql.dialect() == Dialect.POSTGRESQL) {
      // Settling a large file's date order is a long time between statements.
      sql.update("SET LOCAL idle_in_transaction_session_timeout = '5min'");
      // A plan made while a table is nearly empty is kept while it fills.
      sql.update("SET LOCAL enable_seqscan = off");
      // That makes a scan that cannot be avoided seem worth compiling, which takes far longer.
      sql.update("SET LOCAL jit = off");
    }
    try (Statements statements = new Statements(sql)) {
      Journal journal = new Journal(statements, number);
      load.into(statements, journal);
      journal.close();
      return journal;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ImportReport close(Sql sql, Load load) throws SQLException {
    ImportReport report = load.tally().close();
    if (report.imported() >= ROWS_THAT_CHANGE_PLANS && !load.options().dryRun()) {
      for (String table :
          List.of("customers", "orders", "order_lines", "products", "campaign_touches")) {
        sql.update("ANALYZE " + table);
      }
    }
    return report;
  }

  @FunctionalInterface
  private interface Reading<T> {
    T of(Upload upload) throws IOException, SQLException;
  }

  private <T> T receive(
      InputStream body, ImportOptions options, Progress progress, Reading<T> reading) {
    String name = options.name() == null ? "" : options.name();
    try (Upload upload = Upload.receive(name, body, limit, progress::received)) {
      return reading.of(upload);
    } catch (IOException | SQLException | UncheckedIOException | CsvParseException e) {
      throw Sheet.tooLong(e).map(RuntimeException.class::cast).orElseGet(() -> explained(e));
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
        return unread("the compressed file is damaged, cut short or locked with a password.");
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
}
