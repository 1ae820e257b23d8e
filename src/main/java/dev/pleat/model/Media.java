package dev.pleat.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file in a message or in a tool's result: an image, a PDF or a text. Make one with {@link #of}.
 * A {@link Model} is given only images and PDFs, each with its data.
 *
 * @param type the media type, which is read from the bytes and never taken on trust
 * @param name may be empty
 * @param tokens an estimate of what an image or a PDF costs in a prompt; 0 for a text
 * @param handle where the thread keeps it, once it does
 * @param data the bytes in base64. The log holds files without it.
 */
public record Media(
    String type,
    String name,
    int bytes,
    int tokens,
    @Nullable String handle,
    @Nullable String data) {
  public static final String PDF = "application/pdf";
  public static final String TEXT = "text/plain";
  public static final int MOST_BYTES = 5_000_000;

  /** The most files in one message or result. */
  public static final int MOST_FILES = 20;

  private static final int LONGEST_NAME = 100;

  /**
   * Reads a PNG, JPEG, GIF or WebP image, a PDF, or text in UTF-8.
   *
   * @throws Unusable if it is none of those, or is damaged or too large
   */
  public static Media of(String name, byte[] bytes) {
    if (bytes.length == 0) {
      throw new Unusable("it is empty", false);
    }
    if (bytes.length > MOST_BYTES) {
      throw new Unusable("it is larger than 5 MB", true);
    }
    Format format =
        Images.read(bytes)
            .or(() -> Pdfs.read(bytes))
            .or(() -> asText(bytes))
            .orElseThrow(
                () ->
                    new Unusable(
                        "it is not a PNG, JPEG, GIF or WebP image, a PDF, or text in UTF-8",
                        false));
    String line = name.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ").strip();
    String shortName =
        line.codePoints()
            .limit(LONGEST_NAME)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();
    return new Media(
        format.type(),
        shortName,
        bytes.length,
        format.tokens(),
        null,
        Base64.getEncoder().encodeToString(bytes));
  }

  /**
   * The same, from base64 or a {@code data:} URL in base64.
   *
   * @param declared the media type that its sender gave, or empty. Text that claims to be an image
   *     or a PDF is refused, as it is usually an error page.
   */
  public static Media ofBase64(String name, String declared, String encoded) {
    int start = encoded.startsWith("data:") ? encoded.indexOf(',') + 1 : 0;
    byte[] bytes;
    try {
      bytes =
          Base64.getDecoder().decode(encoded.substring(start).replace("\n", "").replace("\r", ""));
    } catch (IllegalArgumentException e) {
      throw new Unusable("its data is not base64", false);
    }
    Media media = of(name, bytes);
    String claim = start > 0 ? encoded.substring("data:".length(), start) : declared;
    if (media.kind() == Kind.TEXT && isImageOrPdf(claim)) {
      throw new Unusable("it is said to be an image or a PDF, but it holds text", false);
    }
    return media;
  }

  /** Whether a media type names something that is shown to a model as it is. SVG is text. */
  public static boolean isImageOrPdf(String type) {
    return type.matches("(?is)(image/(?!svg)|application/pdf).*");
  }

  /** How a model takes a file in. */
  public enum Kind {
    IMAGE,
    PDF,
    TEXT
  }

  public Kind kind() {
    return switch (type) {
      case PDF -> Kind.PDF;
      case TEXT -> Kind.TEXT;
      default -> Kind.IMAGE;
    };
  }

  public byte[] content() {
    return Base64.getDecoder().decode(requireNonNull(data));
  }

  /** The content of a text file, without a byte order mark. */
  public String text() {
    String text = new String(content(), UTF_8);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  public String dataUrl() {
    return "data:" + type + ";base64," + data;
  }

  public Media storedAs(String newHandle) {
    return new Media(type, name, bytes, tokens, newHandle, data);
  }

  /** The same file, as one that no thread has stored yet. */
  public Media unstored() {
    return new Media(type, name, bytes, tokens, null, data);
  }

  public Media withoutData() {
    return new Media(type, name, bytes, tokens, handle, null);
  }

  @Override
  public String toString() {
    return type + " " + name + " (" + bytes + " bytes)";
  }

  private static Optional<Format> asText(byte[] bytes) {
    try {
      boolean binary =
          UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).chars().anyMatch(letter -> letter == 0);
      return binary ? Optional.empty() : Optional.of(new Format(TEXT, 0));
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }

  record Format(String type, int tokens) {}

  /** A file that no model could be given. The message is a clause, such as "it is empty". */
  public static final class Unusable extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final boolean tooLarge;

    Unusable(String cause, boolean tooLarge) {
      super(cause);
      this.tooLarge = tooLarge;
    }

    public boolean tooLarge() {
      return tooLarge;
    }
  }
}
