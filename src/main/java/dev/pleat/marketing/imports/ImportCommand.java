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
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Uploads a file to a running server, lists its imports or undoes the latest. */
@Command(
    name = "import",
    description = "Uploads a file to a running server, lists its imports or undoes the latest.")
public final class ImportCommand implements Callable<Integer> {
  @Mixin Remote server = new Remote();

  @Parameters(
      index = "0",
      paramLabel = "KIND",
      description =
          "orders, customers, products, campaigns or events; or, with no file, history or undo.")
  String kind = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "The export: CSV, JSON, .xlsx, .zip or .gz.")
  @Nullable Path file;

  @Option(names = "--dry-run", description = "Says what would change, and changes nothing.")
  boolean dryRun;

  @Option(
      names = "--option",
      paramLabel = "NAME=VALUE",
      description = "An import option, such as the order of dates or a column's name.")
  List<String> options = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    if (file != null) {
      ReportText.of(
              answer(upload(file), "Nothing was imported. "),
              dryRun || options.contains("dryRun=true"))
          .forEach(ImportCommand::print);
    } else if (kind.equals("history")) {
      List<String> lines = history().map(ReportText::inHistory).toList();
      (lines.isEmpty() ? List.of("Nothing has been imported.") : lines)
          .forEach(ImportCommand::print);
    } else if (kind.equals("undo")) {
      undo();
    } else {
      throw new Failure("Name the file, as in `pleat import orders orders.csv`.");
    }
    return 0;
  }

  private void undo() throws InterruptedException {
    JsonNode latest =
        history()
            .filter(entry -> entry.path("canUndo").asBoolean())
            .findFirst()
            .orElseThrow(() -> new Failure("There is no import that can be undone."));
    if (!dryRun) {
      latest = call("POST", "/v1/imports/history/" + latest.path("number").asLong() + "/undo");
    }
    print(dryRun ? "This import would be undone:" : "This import has been undone:");
    print(ReportText.inHistory(latest));
  }

  private Stream<JsonNode> history() throws InterruptedException {
    return call("GET", "/v1/imports/history?limit=100").path("items").valueStream();
  }

  private JsonNode call(String method, String path) throws InterruptedException {
    HttpRequest.Builder request = request(path).method(method, HttpRequest.BodyPublishers.noBody());
    try {
      return answer(
          server.client().send(request.build(), HttpResponse.BodyHandlers.ofString()), "");
    } catch (IOException e) {
      throw server.unreachable();
    }
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(server.address(path));
    server.authorization().ifPresent(value -> request.header("Authorization", value));
    return request;
  }

  private static JsonNode answer(HttpResponse<String> response, String beforeFailure) {
    JsonNode body = Json.parse(response.body()).orElseGet(Json::object);
    if (response.statusCode() != 200) {
      String detail =
          body.path("detail").asText("The server answered " + response.statusCode() + ".");
      throw new Failure(beforeFailure + Remote.printable(detail));
    }
    return body;
  }

  private static void print(String line) {
    System.out.println(Remote.printable(line));
  }

  private HttpResponse<String> upload(Path file) throws InterruptedException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new Failure(file + " is not a file that can be read.");
    }
    // Of two values for one option, the server takes the first.
    String query =
        Stream.of(
                dryRun ? List.of("dryRun=true") : List.<String>of(),
                options,
                List.of("name=" + file.getFileName()))
            .flatMap(List::stream)
            .map(option -> Remote.escaped(option).replaceFirst("%3D", "="))
            .collect(joining("&"));
    HttpRequest.Builder request = request("/v1/imports/" + Remote.escaped(kind) + "?" + query);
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
