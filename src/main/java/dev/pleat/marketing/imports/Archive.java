package dev.pleat.marketing.imports;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pleat.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Unpacks zip archives and workbooks into temporary files. Everything that it inflates counts
 * against one limit, whatever sizes the archive claims. An entry's name is never used as a path.
 */
final class Archive implements AutoCloseable {
  private static final int MOST_ENTRIES = 1_000;
  private static final Pattern READABLE =
      Pattern.compile("(?is).*\\.(csv|tsv|txt|xlsx|json|jsonl|ndjson)");
  private static final Pattern ADDED_BY_SYSTEM =
      Pattern.compile("(?s)__MACOSX/.*|(.*/)?(\\.|~\\$)[^/]*");

  private final long limit;
  private final long mostRows;
  private final List<Upload> temporary = new ArrayList<>();
  private final List<String> leftOut = new ArrayList<>();
  private long inflated;

  Archive(long limit, long mostRows) {
    this.limit = limit;
    this.mostRows = mostRows;
  }

  /** The files or sheets in an upload, or the upload itself if it is neither kind of container. */
  List<Upload> unpack(Upload upload) throws IOException {
    return unpack(upload, true);
  }

  private List<Upload> unpack(Upload upload, boolean outermost) throws IOException {
    if (upload.startsWith("d0cf11e0")) {
      throw Refusal.invalid(
          "This is an old .xls workbook, or one with a password. Save it as .xlsx or as CSV (UTF-8).");
    }
    if (!upload.startsWith("504b0304") && !upload.startsWith("504b0506")) {
      if (!outermost && upload.isGzipped()) {
        throw nested(upload);
      }
      return List.of(upload);
    }
    // Names that are not marked as UTF-8 may be in any encoding, and this one rejects none.
    try (ZipFile zip = new ZipFile(upload.path().toFile(), ISO_8859_1)) {
      if (zip.size() > MOST_ENTRIES) {
        throw new Refusal(
            Refusal.Kind.TOO_LARGE, "The archive holds over " + MOST_ENTRIES + " files.");
      }
      for (ZipEntry entry : Collections.list(zip.entries())) {
        Upload.checkSize(entry.getSize(), limit);
      }
      if (zip.getEntry("[Content_Types].xml") != null) {
        return sheets(upload, zip);
      }
      if (!outermost) {
        throw nested(upload);
      }
      return files(zip);
    }
  }

  private static Refusal nested(Upload upload) {
    return Refusal.invalid(
        BadRow.quote(upload.name()) + " is an archive inside an archive. Unzip it first.");
  }

  private List<Upload> files(ZipFile zip) throws IOException {
    List<Upload> files = new ArrayList<>();
    for (ZipEntry entry : Collections.list(zip.entries())) {
      String name = Texts.clean(entry.getName());
      if (entry.isDirectory() || ADDED_BY_SYSTEM.matcher(name).matches()) {
        continue;
      }
      if (!READABLE.matcher(name).matches()) {
        leftOut.add(BadRow.quote(name) + " was left out, as it is not CSV, JSON or a workbook.");
        continue;
      }
      try (var in = new CheckedInputStream(inflate(zip, entry), new CRC32())) {
        Upload file = Upload.receive(name, in, limit, bytes -> {});
        temporary.add(file);
        if (in.getChecksum().getValue() != entry.getCrc()) {
          throw new ZipException("Wrong checksum");
        }
        files.addAll(unpack(file, false));
      }
    }
    return files;
  }

  private List<Upload> sheets(Upload upload, ZipFile zip) throws IOException {
    for (ZipEntry entry : Collections.list(zip.entries())) {
      try (InputStream in = inflate(zip, entry)) {
        Workbook.checkPart(in);
      }
    }
    return new Workbook(upload, mostRows).sheets(temporary::add, leftOut::add);
  }

  private InputStream inflate(ZipFile zip, ZipEntry entry) throws IOException {
    long before = inflated;
    return new Metered(
        zip.getInputStream(entry),
        bytes -> {
          inflated = before + bytes;
          Upload.checkSize(inflated, limit);
        });
  }

  /** A sentence for each file or sheet that was not unpacked. */
  List<String> leftOut() {
    return leftOut;
  }

  @Override
  public void close() throws IOException {
    for (Upload file : temporary) {
      file.close();
    }
  }
}
