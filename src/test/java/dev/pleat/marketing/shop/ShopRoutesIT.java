package dev.pleat.marketing.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.imports.Imports;
import dev.pleat.testing.PleatServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The data routes of the packaged server, on the sample shop. */
class ShopRoutesIT {
  private static PleatServer server;

  @BeforeAll
  static void start(@TempDir Path folder) {
    server =
        PleatServer.start(
            folder,
            Map.of(
                "PLEAT_DEMO", "true", "PLEAT_ZONE", "Europe/London", "PLEAT_AS_OF", "2025-03-01"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void theDemoStartsWithALabelledSample() {
    JsonNode shop = server.json("/v1/shop");

    assertThat(shop.path("hasData").asBoolean()).isTrue();
    assertThat(shop.path("synthetic").asBoolean()).isTrue();
    assertThat(shop.path("asOf").asText()).isEqualTo("2025-03-01");
    assertThat(shop.path("zone").asText()).isEqualTo("Europe/London");
  }

  @ParameterizedTest
  @ValueSource(strings = {"application/x-www-form-urlencoded", "application/json", "text/csv"})
  void theBodyIsTheFileWhateverItsType(String type) {
    String file = "Email,First Name,Consent\nzed@example.com,Zed+%zz,yes\n";

    HttpResponse<String> answer = server.post("/v1/imports/customers?id=mine", type, file);

    assertThat(answer.body()).startsWith("{\"imported\":1,\"skipped\":0,\"problems\":[],");
    assertThat(server.json("/v1/imports?id=mine").at("/items/0/state").asText()).isEqualTo("done");
    assertThat(server.json("/v1/customers?q=ZED@").at("/items/0/firstName").asText())
        .isEqualTo("Zed+%zz");
    assertThat(server.post("/v1/imports/customers/preview", type, file).body())
        .contains("\"email_consent\":\"Consent\"");
    assertThat(
            server
                .post(
                    "/v1/segments/preview",
                    type,
                    "{\"field\":\"first_name\",\"op\":\"contains\",\"value\":\"+%\"}")
                .body())
        .isEqualTo(
            "{\"matched\":1,\"netSpend\":0.00,\"reachable\":{\"email\":1,\"sms\":0,\"push\":0,\"in_app\":0}}");
  }

  @Test
  void aRefusalIsAProblemDocument() {
    HttpResponse<String> answer =
        server.post("/v1/imports/orders", "text/csv", "Order,Date,Total\n1,soon,5");

    assertThat(answer.statusCode()).isBetween(400, 422);
    assertThat(answer.body()).contains("Line 2: Date 'soon'");
  }

  @Test
  void onlyImportsTakeLargeBodiesAndOnlyUpToTheirLimit() throws IOException {
    String large = "Email\n" + (" ".repeat(1_023) + "\n").repeat(11 << 10);

    assertThat(server.post("/v1/imports/customers", "text/csv", large).statusCode()).isEqualTo(200);
    assertThat(statusOfAnnouncing("/v1/segments/preview", large.length())).contains("413");
    assertThat(statusOfAnnouncing("/v1/imports/orders", Imports.LIMIT + 1)).contains("413");
  }

  @Test
  void anOpportunityIsHandedOverWithItsSegmentAndCanBeDismissed() {
    JsonNode top = server.json("/v1/opportunities").at("/items/0");
    String path = "/v1/opportunities/" + top.path("id").asText();
    String segment = "/v1/segments/" + top.path("segment").asText();

    assertThat(server.send("POST", path + "/handover", "").body())
        .contains("launchpad", "resource(" + top.path("segment").asText() + ")");
    assertThat(server.json(segment).path("condition")).isEqualTo(top.path("condition"));
    assertThat(server.json(segment + "/customers?limit=1").path("total"))
        .isEqualTo(top.path("customers"));
    assertThat(server.json("/v1/segments").findValuesAsText("rule"))
        .contains(top.path("rule").asText());

    server.send("POST", path + "/dismiss", "");
    JsonNode rest =
        Json.read(server.send("POST", "/v1/opportunities/scan", "").body(), JsonNode.class);
    assertThat(rest.findValuesAsText("id")).isNotEmpty().doesNotContain(top.path("id").asText());
  }

  /** The status line that a body's length gets, before any of the body is sent. */
  private static String statusOfAnnouncing(String path, long length) throws IOException {
    URI address = URI.create(server.url());
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), address.getPort())) {
      socket.setSoTimeout(60_000);
      String head = "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n";
      socket
          .getOutputStream()
          .write(head.formatted(path, address.getAuthority(), length).getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }

  @Test
  void aSegmentOpensInASpreadsheetAndACustomerCanBeExportedAndErased() {
    server.post(
        "/v1/imports/orders",
        "text/csv",
        "Order,Email,Date,Amount\nX-1,eve@example.com,2020-01-01,90000");
    server.post(
        "/v1/imports/customers",
        "text/csv",
        "Email,First Name,Last Name,Phone\neve@example.com,=1+1,Zoë;@x,+442079460011");
    String csv = "/v1/segments/" + lapsedVips() + "/customers.csv";
    String customer =
        "/v1/customers/" + server.json("/v1/customers?q=eve@example.com").at("/items/0/id");

    assertThat(server.get(csv).body())
        .startsWith("\uFEFF\"Customer ID\",")
        .contains(
            ",\"eve@example.com\",\"'+442079460011\",\"'=1+1\",\"Zoë;'@x\",,\"90000.00\",\"1\",\"2020-01-01\"");
    assertThat(server.json(customer + "/export").at("/orders/0/order").asText()).isEqualTo("X-1");

    assertThat(server.send(server.request(customer).DELETE()).body()).contains("notReached");
    assertThat(server.get(csv).body()).doesNotContain("90000.00");
    assertThat(server.json(customer + "/export").has("erasedAt")).isTrue();
    assertThat(server.send(server.request("/v1/customers/99999999").DELETE()).statusCode())
        .isEqualTo(404);
  }

  private static String lapsedVips() {
    return server
        .json("/v1/opportunities")
        .path("items")
        .valueStream()
        .filter(item -> item.path("title").asText().contains("lapsed VIPs"))
        .findFirst()
        .orElseThrow()
        .path("segment")
        .asText();
  }
}
