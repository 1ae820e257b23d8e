package dev.pleat.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/** Reads the type and size of an image from its header. ImageIO would need AWT, and has no WebP. */
final class Images {
  /** Anthropic refuses a longer side. */
  private static final int LONGEST_SIDE = 8_000;

  private static final int PIXELS_PER_TOKEN = 750;

  /** Gemini charges this much for any image. */
  private static final int LEAST_TOKENS = 258;

  /** Providers scale a large image down to about this cost. */
  private static final int MOST_TOKENS = 1_600;

  private Images() {}

  /** Empty if the bytes are not those of an image that models take. */
  static Optional<Media.Format> read(byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    ByteBuffer big = ByteBuffer.wrap(bytes);
    ByteBuffer little = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    try {
      if (text.startsWith("\u0089PNG\r\n")) {
        require(text.contains("IEND"));
        return Optional.of(format("png", big.getInt(16), big.getInt(20)));
      }
      if (text.startsWith("GIF87a") || text.startsWith("GIF89a")) {
        return Optional.of(format("gif", little.getChar(6), little.getChar(8)));
      }
      if (text.startsWith("\u00ff\u00d8\u00ff")) {
        return Optional.of(jpeg(big, text));
      }
      if (text.startsWith("RIFF") && text.startsWith("WEBPVP8", 8)) {
        require(little.getInt(4) <= bytes.length - 8);
        return Optional.of(webp(little));
      }
      return Optional.empty();
    } catch (IndexOutOfBoundsException e) {
      throw damaged();
    }
  }

  /** Skips from segment to segment, up to the one that starts the frame. */
  private static Media.Format jpeg(ByteBuffer bytes, String text) {
    int at = 2;
    while (true) {
      int marker = Byte.toUnsignedInt(bytes.get(at + 1));
      if (marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
        require(text.indexOf("\u00ff\u00d9", at) > 0);
        return format("jpeg", bytes.getChar(at + 7), bytes.getChar(at + 5));
      }
      at += marker == 0xFF ? 1 : 2 + bytes.getChar(at + 2);
    }
  }

  /** The extended, lossless and lossy forms each keep the size in a place of their own. */
  private static Media.Format webp(ByteBuffer bytes) {
    return switch (bytes.get(15)) {
      case 'X' -> format("webp", (bytes.getInt(23) >>> 8) + 1, (bytes.getInt(26) >>> 8) + 1);
      case 'L' ->
          format("webp", (bytes.getInt(21) & 0x3FFF) + 1, ((bytes.getInt(21) >> 14) & 0x3FFF) + 1);
      default -> format("webp", bytes.getChar(26) & 0x3FFF, bytes.getChar(28) & 0x3FFF);
    };
  }

  private static Media.Format format(String subtype, int width, int height) {
    require(width > 0 && height > 0);
    if (Math.max(width, height) > LONGEST_SIDE) {
      throw new Media.Unusable(
          "it is %d by %d pixels, and a side can have at most %d"
              .formatted(width, height, LONGEST_SIDE),
          true);
    }
    int tokens = Math.max(LEAST_TOKENS, Math.min(MOST_TOKENS, width * height / PIXELS_PER_TOKEN));
    return new Media.Format("image/" + subtype, tokens);
  }

  private static void require(boolean intact) {
    if (!intact) {
      throw damaged();
    }
  }

  private static Media.Unusable damaged() {
    return new Media.Unusable("the image is damaged or cut short", false);
  }
}
