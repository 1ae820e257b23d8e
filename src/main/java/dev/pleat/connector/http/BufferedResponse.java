package dev.pleat.connector.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pleat.model.Media;
import dev.pleat.tool.Outcome;
import io.netty.handler.codec.http.HttpUtil;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A whole HTTP response. */
public record BufferedResponse(int status, String reason, MultiMap headers, Buffer body) {
  private static final Pattern NOT_TEXT =
      Pattern.compile("(?i)(image|audio|video|font)/(?!svg)|application/(pdf|zip|gzip)");

  /** Only a 2xx is a success. */
  public Outcome outcome() {
    String line = ("HTTP " + status + " " + reason).strip();
    String text = text();
    if (status / 100 == 2) {
      return file(line).orElse(Outcome.text(text.isBlank() ? line : text));
    }
    if (status / 100 == 3) {
      line += ". The redirect was not followed.";
    } else if (headers.contains("Retry-After")) {
      line += ". Retry-After: " + headers.get("Retry-After");
    }
    String failure = text.isBlank() ? line : line + "\n" + text;
    // A server that breaks down may do so after the work. 501 and 503 say that it did not begin.
    return status / 100 == 5 && status != 501 && status != 503
        ? Outcome.unknown(failure)
        : Outcome.failure(failure);
  }

  /** An image or a PDF, which downloads often label as mere bytes. */
  private Optional<Outcome> file(String line) {
    String type = type();
    if (body.length() == 0 || !(Media.isImageOrPdf(type) || type.contains("/octet-stream"))) {
      return Optional.empty();
    }
    try {
      return Optional.of(Media.of("", body.getBytes()))
          .filter(file -> file.kind() != Media.Kind.TEXT)
          .map(file -> Outcome.text(line).withFiles(List.of(file)));
    } catch (Media.Unusable unusable) {
      return Optional.of(
          Outcome.text(
              "[%d bytes of %s, which cannot be shown, as %s]"
                  .formatted(body.length(), type, unusable.getMessage())));
    }
  }

  private String type() {
    return requireNonNullElse(headers.get("Content-Type"), "");
  }

  /** Where the {@code Location} header points, if anywhere. */
  Optional<URI> target(URI from) {
    try {
      return Optional.ofNullable(headers.get("Location"))
          .map(to -> from.resolve(to.startsWith("?") ? from.getRawPath() + to : to));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  public String text() {
    String type = type();
    if (NOT_TEXT.matcher(type).lookingAt()) {
      return "[" + body.length() + " bytes of " + type + ", which cannot be shown as text]";
    }
    String text = body.toString(HttpUtil.getCharset(type.replace("\"", ""), UTF_8));
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }
}
