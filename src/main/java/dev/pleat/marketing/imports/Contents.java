package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.joining;

import dev.pleat.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an upload holds of one kind: itself, or those of its files or sheets that fit the kind. */
final class Contents implements AutoCloseable {
  private final Kind kind;
  private final Archive archive;
  private final List<File> files = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** A table, or JSON if it has no sheet. */
  record File(Upload upload, @Nullable Sheet sheet) {}

  private Contents(Kind kind, Archive archive) {
    this.kind = kind;
    this.archive = archive;
  }

  /** Unpacks an upload, with at most so many rows of each sheet of a workbook. */
  static Contents of(Upload upload, Kind kind, ImportOptions options, long mostRows)
      throws IOException {
    Contents contents = new Contents(kind, new Archive(upload.limit(), mostRows));
    try {
      contents.choose(contents.archive.unpack(upload), options);
      return contents;
    } catch (IOException | RuntimeException e) {
      contents.close();
      throw e;
    }
  }

  Kind kind() {
    return kind;
  }

  /** At least one. If none fits the kind, it is the first, whose header will be refused. */
  List<File> files() {
    return files;
  }

  /** What was read and what was left out, where there was a choice. */
  List<String> notes() {
    return notes;
  }

  private void choose(List<Upload> uploads, ImportOptions options) throws IOException {
    if (uploads.isEmpty()) {
      throw Refusal.invalid(
          "The file holds no table. Send a CSV file, an .xlsx workbook, or a zip archive of those.");
    }
    notes.addAll(archive.leftOut());
    for (Upload upload : uploads) {
      String reason = uploads.size() == 1 ? null : misfit(upload, options);
      if (reason == null) {
        files.add(read(upload, options));
      } else {
        notes.add(BadRow.quote(upload.name()) + " was left out. " + reason);
      }
    }
    if (files.isEmpty()) {
      files.add(read(uploads.get(0), options));
      notes.remove(archive.leftOut().size());
    }
    if (uploads.size() > 1) {
      notes.add(
          0,
          files.stream()
              .map(file -> BadRow.quote(file.upload().name()))
              .collect(joining(", ", "Read as " + kind.key() + ": ", ".")));
    }
  }

  private File read(Upload upload, ImportOptions options) throws IOException {
    return new File(upload, upload.isJson() ? null : Sheet.find(upload, kind, options));
  }

  /** Why one of several files is not of this kind, or null if it is. */
  private @Nullable String misfit(Upload upload, ImportOptions options) throws IOException {
    if (upload.isJson()) {
      return kind == Kind.EVENTS ? null : "JSON is read as events.";
    }
    try {
      Sheet sheet = Sheet.find(upload, kind, options);
      sheet.check(kind);
      return kind != Kind.ORDERS && sheet.header().holdsOrders() ? "It holds orders." : null;
    } catch (Refusal refusal) {
      return refusal.getMessage();
    }
  }

  @Override
  public void close() throws IOException {
    archive.close();
  }
}
