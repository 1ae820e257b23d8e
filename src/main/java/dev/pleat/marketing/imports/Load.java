package dev.pleat.marketing.imports;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Streams the files of one upload, in turn, through the loader for their kind. */
record Load(Shop shop, Contents contents, ImportOptions options, Tally tally, Progress progress) {

  void into(Statements statements, Journal journal) throws IOException, SQLException {
    Job job =
        new Job(shop, statements, journal, new Identities(statements, journal), options, tally);
    List<Contents.File> files = contents.files();
    contents.notes().forEach(tally::note);
    for (int i = 0; i < files.size(); i++) {
      Upload upload = files.get(i).upload();
      Sheet sheet = files.get(i).sheet();
      tally.within(files.size() > 1 ? upload.name() : null);
      // Events can come by the second, and are no reason for a new scan.
      statements.update(
          "UPDATE shop SET version = version + ?", contents.kind() == Kind.EVENTS ? 0 : 1);
      int done = i;
      double size = Math.max(1, upload.size());
      LongConsumer watcher = bytes -> progress.read((done + bytes / size) / files.size());
      if (sheet == null) {
        loadMessages(job, upload, watcher);
      } else {
        loadTable(job, sheet, upload.name(), watcher);
      }
      statements.flush();
    }
  }

  private void loadTable(Job job, Sheet sheet, String name, LongConsumer watcher)
      throws SQLException {
    Kind kind = contents.kind();
    Header header = sheet.header();
    sheet.check(kind);
    Loader loader =
        switch (kind) {
          case ORDERS -> new OrderLoader(job, header);
          case CUSTOMERS -> new CustomerLoader(job, sheet, name);
          case CAMPAIGNS -> new CampaignLoader(job, header);
          case EVENTS -> new EventLoader(job);
          case PRODUCTS -> new ProductLoader(job, header);
        };
    Cells cells = new Cells(sheet, options, shop.zone(), tally);
    UnreadColumns unread = new UnreadColumns(header, kind);
    try (Stream<CsvRecord> rows = sheet.rows(watcher)) {
      for (Iterator<CsvRecord> each = rows.iterator(); each.hasNext(); ) {
        CsvRecord row = each.next();
        unread.see(row);
        tally.row(row.getStartingLineNumber(), () -> cells.moveTo(row) && loader.load(cells));
      }
    }
    loader.finish();
    unread.report(tally, options);
  }

  private void loadMessages(Job job, Upload upload, LongConsumer watcher)
      throws IOException, SQLException {
    Kind kind = contents.kind();
    if (kind != Kind.EVENTS && kind != Kind.CUSTOMERS) {
      throw Refusal.invalid("Send " + kind.key() + " as CSV. JSON is read as Segment's events.");
    }
    MessageLoader loader = new MessageLoader(job);
    try (InputStream in = upload.open(watcher)) {
      new Messages((line, message) -> tally.row(line, () -> loader.load(message))).readAll(in);
    }
  }
}
