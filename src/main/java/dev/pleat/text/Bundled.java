package dev.pleat.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Text that ships inside the application: prompts, scripts, migrations and agent files. */
public final class Bundled {
  private Bundled() {}

  /** The resource at a path such as {@code prompts/summary.md}. */
  public static String text(String path) {
    try (InputStream in = Bundled.class.getResourceAsStream("/" + path)) {
      return new String(requireNonNull(in, path).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
