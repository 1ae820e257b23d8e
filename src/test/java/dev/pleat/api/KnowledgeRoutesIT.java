package dev.pleat.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.testing.PleatServer;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnowledgeRoutesIT {
  private static final String JSON = "application/json";
  private static final String CURL_DEFAULT = "application/x-www-form-urlencoded";

  @AutoClose private static PleatServer server;

  @BeforeAll
  static void start(@TempDir Path data) {
    server = PleatServer.start(data, Map.of());
  }

  @Test
  void factsAreWrittenInAnyNaturalShapeReviewedAndDeleted() {
    String tone = "{\"key\":\"tone\",\"value\":\"Plain\",\"type\":\"preference\"}";
    JsonNode made = send("POST", "/v1/facts", JSON, tone, 201);
    send("PUT", "/v1/facts/budget", CURL_DEFAULT, "{\"value\": 500, \"source\": \"crm\"}", 200);
    send("PUT", "/v1/facts/home%20city", "text/plain", "Zürich", 200);

    assertThat(made.path("type").asText()).isEqualTo("preference");
    assertThat(made.path("source").asText()).isEqualTo("api");
    assertThat(Instant.parse(made.path("updatedAt").asText())).isAfter(Instant.EPOCH);
    assertThat(server.json("/v1/facts").findValuesAsText("value"))
        .containsExactly("500", "Zürich", "Plain");
    assertThat(server.json("/v1/facts?offset=2&limit=1").at("/items/0")).isEqualTo(made);
    assertThat(server.send(server.request("/v1/facts/tone").DELETE()).statusCode()).isEqualTo(204);
    assertThat(server.get("/v1/facts/tone").statusCode()).isEqualTo(404);
  }

  @Test
  void documentsAreUploadedInAnyNaturalShapeSearchedAndDeleted() {
    String markdown = "# Returns\n\n100% of refunds take 30 days & cost £0 + nothing.";
    String form =
        """
        --x\r
        Content-Disposition: form-data; name="file"; filename="a.md"\r
        \r
        # Cafés\r
        --x--\r
        """;
    String id = send("POST", "/v1/documents", CURL_DEFAULT, markdown, 201).path("id").asText();
    send("POST", "/v1/documents", JSON, "{\"title\":\"Sizes\",\"content\":\"S to XL\"}", 201);
    send("PUT", "/v1/documents/post?title=Postage", "text/markdown", "Free over £50", 200);
    send("POST", "/v1/documents", "multipart/form-data; boundary=x", form, 201);

    assertThat(server.json("/v1/documents").findValuesAsText("title"))
        .containsExactlyInAnyOrder("Returns", "Sizes", "Postage", "Cafés");
    assertThat(server.json("/v1/documents/" + id).path("text").asText()).isEqualTo(markdown);
    assertThat(server.json("/v1/documents?q=refund").findValuesAsText("id")).containsExactly(id);
    assertThat(server.send(server.request("/v1/documents/" + id).DELETE()).statusCode())
        .isEqualTo(204);
    assertThat(server.get("/v1/documents/" + id).statusCode()).isEqualTo(404);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          facts     | {"key": "a"                               | not valid JSON
          facts     | ''                                        | not valid JSON
          facts     | {"value": "x"}                            | "key"
          facts     | {"key": "a", "value": {}}                 | must be text
          facts     | {"key": "a", "value": "x", "type": "odd"} | preference, profile
          documents | {"title": "Empty"}                        | "text"
          documents | {"id": "a b", "text": "x"}                | id has up to
          """)
  void aBadBodyIsRefusedWithWhatIsWrong(String route, String body, String words) {
    assertThat(send("POST", "/v1/" + route, JSON, body, 400).path("detail").asText())
        .contains(words);
  }

  private static JsonNode send(String method, String path, String type, String body, int status) {
    HttpResponse<String> response =
        server.send(
            server
                .request(path)
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body)));
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    return Json.read(response.body(), JsonNode.class);
  }
}
