package dev.pleat.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.InflaterInputStream;

/** Counts the pages of a PDF, which are what it costs in a prompt. */
final class Pdfs {
  /** Providers show a model both the text and a picture of each page. */
  private static final int TOKENS_PER_PAGE = 2_300;

  private static final int MOST_INFLATED_BYTES = 20_000_000;
  private static final Pattern PAGE = Pattern.compile("/Type\\s{0,9}/Page\\b");
  private static final Pattern ENCRYPTED = Pattern.compile("/Encrypt\\s{0,9}(\\d+ \\d+ R|<<)");

  /** Since PDF 1.5, pages may be listed inside compressed streams of objects. */
  private static final Pattern OBJECT_STREAM = Pattern.compile("(?s)/ObjStm.{0,200}?stream\r?\n");

  private Pdfs() {}

  /** Empty if the bytes are not those of a PDF. */
  static Optional<Media.Format> read(byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    if (!text.stripLeading().startsWith("%PDF-")) {
      return Optional.empty();
    }
    if (ENCRYPTED.matcher(text).find()) {
      throw new Media.Unusable("the PDF is encrypted; save a copy without a password", false);
    }
    int pages = pagesIn(text) + compressedPages(bytes, text);
    if (pages == 0 || !text.contains("%%EOF")) {
      throw damaged();
    }
    int tokens =
        (int) Math.min(Integer.MAX_VALUE / Media.MOST_FILES, (long) pages * TOKENS_PER_PAGE);
    return Optional.of(new Media.Format(Media.PDF, tokens));
  }

  private static int compressedPages(byte[] bytes, String text) {
    int pages = 0;
    int left = MOST_INFLATED_BYTES;
    Matcher streams = OBJECT_STREAM.matcher(text);
    while (left > 0 && streams.find()) {
      if (!streams.group().contains("FlateDecode") && !text.startsWith("x", streams.end())) {
        continue;
      }
      try (InputStream objects =
          new InflaterInputStream(
              new ByteArrayInputStream(bytes, streams.end(), bytes.length - streams.end()))) {
        byte[] inflated = objects.readNBytes(left);
        left -= inflated.length;
        pages += pagesIn(new String(inflated, ISO_8859_1));
      } catch (IOException e) {
        throw damaged();
      }
    }
    return pages;
  }

  private static int pagesIn(String objects) {
    return (int) PAGE.matcher(objects).results().count();
  }

  private static Media.Unusable damaged() {
    return new Media.Unusable("the PDF is damaged or cut short", false);
  }
}
