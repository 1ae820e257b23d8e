package dev.pleat.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pleat.testing.SampleFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MediaTest {
  @ParameterizedTest
  @ValueSource(strings = {"png", "jpeg", "gif"})
  void anImagesTypeAndCostComeFromItsBytes(String format) {
    Media image = Media.of("a.txt", SampleFiles.image(format, 900, 500, 1));

    assertThat(image.type()).isEqualTo("image/" + format);
    assertThat(image.tokens()).isEqualTo(600);
    assertThatThrownBy(() -> Media.of("", SampleFiles.image(format, 2, 8_001, 1)))
        .hasMessageContaining("2 by 8001 pixels");
  }

  /**
   * A lossless, a lossy and an extended WebP from libwebp. The last two keep only their headers.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "UklGRiIAAABXRUJQVlA4TBYAAAAvQF8AAAcQ/Y/+hwFICP//KxH9T6ED",
        "UklGRjABAABXRUJQVlA4ICQBAAAwHgCdASpBHwIA",
        "UklGRlwBAABXRUJQVlA4WAoAAAAQAAAAQB8AAQAA"
      })
  void theSizeOfEachFormOfWebpIsRead(String start) {
    byte[] padded = Arrays.copyOf(Base64.getDecoder().decode(start), 400);

    assertThatThrownBy(() -> Media.of("", padded)).hasMessageContaining("8001 by 2 pixels");
  }

  @Test
  void pagesInsideACompressedStreamAreCounted() throws IOException {
    ByteArrayOutputStream pdf = new ByteArrayOutputStream();
    pdf.write("%PDF-1.5\n<</Type/ObjStm/Filter/FlateDecode>>\nstream\n".getBytes(ISO_8859_1));
    try (OutputStream objects = new DeflaterOutputStream(pdf)) {
      objects.write("<</Type/Pages>><</Type/Page>><</Type /Page>>".getBytes(ISO_8859_1));
    }
    pdf.write("\nendstream\n%%EOF".getBytes(ISO_8859_1));

    assertThat(Media.of("", pdf.toByteArray()).tokens()).isEqualTo(4_600);
  }

  @Test
  void anErrorPageThatClaimsToBeAnImageIsRefused() {
    String page = Media.of("", "<h1>Not found</h1>".getBytes(UTF_8)).data();

    assertThatThrownBy(() -> Media.ofBase64("", "image/png", page))
        .hasMessageContaining("it holds text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"png", "jpeg", "gif"})
  void aDamagedImageIsTakenOrRefusedButNeverCrashesTheReader(String format) {
    byte[] whole = SampleFiles.image(format, 20, 20, 1);
    Random random = new Random(1);
    for (int n = 0; n < 2_000; n++) {
      byte[] damaged = Arrays.copyOf(whole, 1 + random.nextInt(whole.length));
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();

      Throwable thrown = catchThrowable(() -> Media.of("", damaged));

      assertThat(thrown == null || thrown instanceof Media.Unusable).as("%s", thrown).isTrue();
    }
  }
}
