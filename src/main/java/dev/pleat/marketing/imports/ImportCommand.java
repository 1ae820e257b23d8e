package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.app.cli.Failure;
import dev.pleat.app.cli.Remote;
import dev.pleat.json.Json;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Uploads a file to a running server. */
@Command(name = "import", description = "Uploads a file to a running server.")
public final class ImportCommand implements Callable<Integer> {
  @Mixin Remote server = new Remote();

  @Parameters(
      index = "0",
      paramLabel = "KIND",
      description = "orders, customers, campaigns or events.")
  String kind = "";

  @Parameters(index = "1", paramLabel = "FILE", description = "The export, which may be gzipped.")
  Path file = Path.of("");

  @Option(
      names = "--option",
      paramLabel = "NAME=VALUE",
      description = "An import option, such as the order of dates or a column's name.")
  List<String> options = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new Failure(file + " is not a file that can be read.");
    }
    HttpResponse<String> response = upload();
    JsonNode report = Json.parse(response.body()).orElseGet(Json::object);
    if (response.statusCode() != 200) {
      throw new Failure(
          "Nothing was imported. "
              + Remote.printable(
                  report
                      .path("detail")
                      .asText("The server answered " + response.statusCode() + ".")));
    }
    System.out.printf(
        Locale.ROOT,
        "Imported %,d; skipped %,d.%n",
        report.path("imported").asLong(),
        report.path("skipped").asLong());
    for (String list : List.of("problems", "notes")) {
      report.path(list).forEach(line -> System.out.println("  " + Remote.printable(words(line))));
    }
    return 0;
  }

  private static String words(JsonNode line) {
    return line.isObject()
        ? (line.has("line") ? "Line " + line.path("line").asText() + ": " : "")
            + line.path("message").asText()
        : line.asText();
  }

  private HttpResponse<String> upload() throws InterruptedException {
    String query =
        options.stream()
            .map(option -> Remote.escaped(option).replaceFirst("%3D", "="))
            .collect(joining("&"));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
            server.address(
                "/v1/imports/" + Remote.escaped(kind) + (query.isEmpty() ? "" : "?" + query)));
    server.authorization().ifPresent(value -> request.header("Authorization", value));
    try (InputStream in = new Counted(Files.newInputStream(file), Files.size(file))) {
      HttpRequest.BodyPublisher body = HttpRequest.BodyPublishers.ofInputStream(() -> in);
      request.header("Content-Type", "application/octet-stream");
      request.POST(
          Files.size(file) == 0
              ? HttpRequest.BodyPublishers.noBody()
              : HttpRequest.BodyPublishers.fromPublisher(body, Files.size(file)));
      return server.client().send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (ConnectException e) {
      throw server.unreachable();
    } catch (IOException e) {
      throw new Failure(
          "The upload broke off, as it does for a file over the server's size limit: "
              + e.getMessage());
    }
  }

  /** Says how far the upload has come, at each tenth. */
  private static final class Counted extends FilterInputStream {
    private final long size;
    private long sent;

    Counted(InputStream in, long size) {
      super(in);
      this.size = size;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      if (count > 0) {
        long before = sent * 10 / size;
        sent += count;
        if (sent * 10 / size > before) {
          System.err.print(
              "\rUploaded "
                  + sent * 100 / size
                  + "%"
                  + (sent == size ? "; the server is reading it.\n" : ""));
        }
      }
      return count;
    }
  }
}
