package dev.pleat.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pleat.model.Media;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Random;
import javax.imageio.ImageIO;

/** Images and PDFs for tests. */
public final class SampleFiles {
  private SampleFiles() {}

  /** A black image with a line of noise, in a format that ImageIO writes. */
  public static byte[] image(String format, int width, int height, long seed) {
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    Random random = new Random(seed);
    for (int x = 0; x < width; x++) {
      image.setRGB(x, 0, random.nextInt());
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      ImageIO.write(image, format, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** A PNG that costs 1,000 tokens. */
  public static Media png(String name, long seed) {
    return Media.of(name, image("png", 1_000, 750, seed));
  }

  /** The outline of a PDF, which is enough to count its pages. */
  public static Media pdf(String name, int pages) {
    String text =
        "%PDF-1.4\n1 0 obj <</Type /Pages>> endobj\n"
            + "2 0 obj <</Type /Page>> endobj\n".repeat(pages)
            + "%%EOF\n";
    return Media.of(name, text.getBytes(ISO_8859_1));
  }
}
