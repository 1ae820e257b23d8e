package dev.pleat.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The running server that a command talks to. */
public final class Remote {
  @Option(
      names = "--url",
      description =
          "The server's address. Default: http://127.0.0.1:8080, or the port in QUARKUS_HTTP_PORT.")
  String url = "http://127.0.0.1:" + System.getenv().getOrDefault("QUARKUS_HTTP_PORT", "8080");

  public HttpClient client() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .connectTimeout(Duration.ofSeconds(10))
        .build();
  }

  public URI address(String path) {
    if (!url.matches("https?://[^\\s/?#]+(/[^\\s?#]*)?")) {
      throw new Failure("--url must be an address such as http://127.0.0.1:8080, not " + url);
    }
    return URI.create(url.replaceAll("/+$", "") + path);
  }

  /**
   * The header for the key or token in PLEAT_API_KEY. It is not a flag, because a flag would show
   * in the process list.
   */
  public Optional<String> authorization() {
    return Optional.ofNullable(System.getenv("PLEAT_API_KEY"))
        .filter(key -> !key.isBlank())
        .map(key -> "Bearer " + key.strip());
  }

  public Failure unreachable() {
    return new Failure(
        "No Pleat server answers at "
            + url
            + ". Start one with `pleat serve`, or give its address with --url.");
  }

  public static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Text from a model, a tool or a file must not be able to drive the terminal. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "");
  }
}
