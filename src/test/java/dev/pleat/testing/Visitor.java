package dev.pleat.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** Someone who calls one server with a bearer credential. */
public record Visitor(PleatServer server, String bearer) {
  public HttpResponse<String> send(String method, String path, String json) {
    return server.send(
        request(path)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))));
  }

  public HttpRequest.Builder request(String path) {
    return server.request(path).header("Authorization", "Bearer " + bearer);
  }

  public HttpResponse<String> get(String path) {
    return server.send(request(path));
  }

  public JsonNode json(String path) {
    HttpResponse<String> response = get(path);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.read(response.body(), JsonNode.class);
  }

  public String ticket() {
    return Json.read(send("POST", "/v1/auth/tickets", "").body(), JsonNode.class)
        .path("ticket")
        .asText();
  }

  public ThreadClient open(String thread, String query) {
    return ThreadClient.open(socket(thread, query), Map.of("Authorization", "Bearer " + bearer));
  }

  public String socket(String thread, String query) {
    return server.url() + "/v1/threads/" + thread + "/ws?" + query;
  }
}
