package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Packed.number;
import static dev.pleat.marketing.imports.Packed.row;
import static dev.pleat.marketing.imports.Packed.workbook;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.testing.PleatServer;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports and documents, by the packaged server's routes and its command. */
class ImportsIT {
  @TempDir static Path folder;
  private static PleatServer server;

  @BeforeAll
  static void start() {
    server = PleatServer.start(folder, Map.of());
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void theCommandChecksImportsAndUndoesAWorkbook() throws IOException {
    byte[] book =
        workbook(
            row(1, "Order", "Date", "Total", "Phone")
                + row(2, "1", number("45689", 1), number("1250.5", 0), "+442079460018"));
    String file = Files.write(folder.resolve("orders.xlsx"), book).toString();

    assertThat(command("orders", file, "--dry-run"))
        .contains("Would import 1", "net sales: +1,250.50");
    assertThat(server.json("/v1/shop").path("orders").asInt()).isZero();
    assertThat(command("orders", file)).contains("Imported 1; skipped 0.", "new customers: 1");
    assertThat(command("undo")).contains("has been undone", "orders.xlsx");

    JsonNode entry = server.json("/v1/imports/history").at("/items/0");
    assertThat(entry.path("state").asText()).isEqualTo("undone");
    assertThat(server.json("/v1/shop").path("hasData").asBoolean()).isFalse();
    assertThat(
            server
                .send("POST", "/v1/imports/history/" + entry.path("number") + "/undo", "")
                .statusCode())
        .isEqualTo(409);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDocumentIsReadInItsStatedEncodingOrRefused(boolean asForm) {
    String text = "# Retours\nRemboursé sous 30 jours, jusqu’à 50 €.";

    HttpResponse<String> refused = document(text, "text/markdown", asForm);
    HttpResponse<String> stored = document(text, "text/markdown; charset=windows-1252", asForm);

    assertThat(refused.statusCode()).isEqualTo(400);
    assertThat(refused.body()).contains("not valid UTF-8, at byte 19");
    assertThat(document(text, "text/plain; charset=latin-99", asForm).body()).contains("latin-99");
    String id = Json.read(stored.body(), JsonNode.class).path("id").asText();
    assertThat(server.json("/v1/documents/" + id).path("text").asText()).isEqualTo(text);
  }

  private static HttpResponse<String> document(String text, String type, boolean asForm) {
    String form =
        "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.md\"\r\nContent-Type: %s\r\n\r\n%s\r\n--b--\r\n";
    String body = asForm ? form.formatted(type, text) : text;
    return server.send(
        server
            .request("/v1/documents")
            .header("Content-Type", asForm ? "multipart/form-data; boundary=b" : type)
            .POST(HttpRequest.BodyPublishers.ofString(body, Charset.forName("windows-1252"))));
  }

  private static String command(String... arguments) {
    List<String> line = new ArrayList<>(List.of("import", "--url", server.url()));
    line.addAll(List.of(arguments));
    PleatServer command = PleatServer.launch(line, folder, Map.of());
    assertThat(command.exitCode()).as(command::log).isZero();
    return command.log();
  }
}
