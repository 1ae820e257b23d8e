package dev.pleat.marketing.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pleat.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * A body, kept in a temporary file. So a slow client never holds the database, and a column can be
 * read twice.
 */
final class Upload implements AutoCloseable {
  private static final int BUFFER = 1 << 16;

  private final String name;
  private final Path file;
  private final long limit;

  private Upload(String name, Path file, long limit) {
    this.name = name;
    this.file = file;
    this.limit = limit;
  }

  static Upload empty(String name, long limit) throws IOException {
    return new Upload(name, Files.createTempFile("pleat-import", null), limit);
  }

  /** Stores a body of at most {@code limit} bytes, before and after unzipping. */
  static Upload receive(String name, InputStream body, long limit, LongConsumer received)
      throws IOException {
    Upload upload = empty(name, limit);
    try (OutputStream out = Files.newOutputStream(upload.file)) {
      new Metered(body, received.andThen(bytes -> checkSize(bytes, limit))).transferTo(out);
      return upload;
    } catch (IOException | RuntimeException e) {
      upload.close();
      throw e;
    }
  }

  /** What the user calls it, or the empty string. */
  String name() {
    return name;
  }

  Path path() {
    return file;
  }

  long size() throws IOException {
    return Files.size(file);
  }

  long limit() {
    return limit;
  }

  InputStream open() throws IOException {
    return open(bytes -> {});
  }

  /** The content, unzipped. The watcher is told how much of the stored file has been read. */
  InputStream open(LongConsumer watcher) throws IOException {
    boolean zipped = isGzipped();
    InputStream stored = new Metered(Files.newInputStream(file), watcher);
    try {
      return zipped
          ? new Metered(new GZIPInputStream(stored, BUFFER), bytes -> checkSize(bytes, limit))
          : stored;
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  boolean isJson() throws IOException {
    try (InputStream in = open()) {
      String start = new String(in.readNBytes(1024), UTF_8);
      return Pattern.compile("\uFEFF?\\s*(\\{|\\[\\s*[{\\]])").matcher(start).lookingAt();
    }
  }

  boolean isGzipped() throws IOException {
    return startsWith("1f8b");
  }

  boolean startsWith(String hex) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return HexFormat.of().formatHex(in.readNBytes(hex.length() / 2)).equals(hex);
    }
  }

  static void checkSize(long bytes, long limit) {
    if (bytes > limit) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "The file is over the limit of %d MB, unzipped. Import it in parts, keeping each order whole."
              .formatted(limit >> 20));
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(file);
  }
}
