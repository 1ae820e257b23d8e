package dev.pleat.api;

import static dev.pleat.api.Desk.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.SampleFiles;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Files in users' messages, over both transports, and the route that serves them. */
class AttachmentsIT {
  private final Script model = Desk.script();
  private final String id = UUID.randomUUID().toString();
  private final String path = "/v1/threads/" + id;
  private final Media photo = SampleFiles.png("", 1);

  private static ObjectNode part(String type, String mimeType, String name, byte[] bytes) {
    ObjectNode part = Json.object().put("type", type);
    part.putObject("source")
        .put("type", "data")
        .put("mimeType", mimeType)
        .put("value", Base64.getEncoder().encodeToString(bytes));
    part.putObject("metadata").put("filename", name);
    return part;
  }

  private static ArrayNode content(List<ObjectNode> files) {
    return Json.array().add(Json.object().put("type", "text").put("text", "Look.")).addAll(files);
  }

  private HttpResponse<String> run(List<ObjectNode> files) {
    ObjectNode body = Json.object().put("threadId", id);
    body.putArray("messages")
        .addObject()
        .put("id", "u")
        .put("role", "user")
        .set("content", content(files));
    return SERVER.send("POST", "/v1/agents/desk/run", body.toString());
  }

  @Test
  void anImageOnTheSocketReachesTheModelAndComesBackByteForByte() throws Exception {
    try (ThreadClient client = Desk.open(id)) {
      ObjectNode frame = Json.object().put("type", "message").put("id", "u");
      client.send(
          frame
              .set(
                  "content",
                  content(List.of(part("image", "image/jpeg", "Zoë \"1\".png", photo.content()))))
              .toString());
      assertThat(client.run().outcome()).isEqualTo("success");
    }

    assertThat(Prompts.media(model.last())).containsExactly(photo);
    JsonNode file = SERVER.json(path).at("/messages/0/metadata/pleat/files/0");
    assertThat(file.has("data")).isFalse();
    HttpResponse<byte[]> download =
        HttpClient.newHttpClient()
            .send(
                SERVER.request(path + "/files/" + file.path("handle").asText()).build(),
                HttpResponse.BodyHandlers.ofByteArray());
    assertThat(download.body()).isEqualTo(photo.content());
    assertThat(download.headers().firstValue("Content-Type")).contains("image/png");
    assertThat(download.headers().firstValue("Content-Disposition"))
        .contains("attachment; filename*=UTF-8''Zo%C3%AB%20%221%22.png");
    assertThat(SERVER.json(path + "/export").findValuesAsText("data"))
        .containsExactly(photo.data());

    SERVER.send("DELETE", path, "");
    assertThat(SERVER.get(path + "/files/m1.f1").statusCode()).isEqualTo(404);
  }

  @Test
  void aPageOrADrawingIsTextToTheModelAndToABrowser() {
    String svg = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";

    assertThat(run(List.of(part("image", "image/svg+xml", "a.svg", svg.getBytes(UTF_8)))).body())
        .contains("RUN_FINISHED");

    assertThat(model.lastSeen()).isEqualTo("Look.\n[File m1.f1: a.svg]\n" + svg);
    HttpResponse<String> download = SERVER.get(path + "/files/m1.f1");
    assertThat(download.body()).isEqualTo(svg);
    assertThat(download.headers().firstValue("Content-Type")).contains("text/plain;charset=UTF-8");
    assertThat(download.headers().allValues("X-Content-Type-Options")).contains("nosniff");
    assertThat(download.headers().allValues("Content-Security-Policy"))
        .contains("default-src 'none'; sandbox");
    assertThat(SERVER.get(path + "/files/m1").statusCode()).isEqualTo(404);
  }

  @Test
  void aFileThatCannotBeUsedIsRefusedWithTheReasonAndNoTurnStarts() {
    ObjectNode linked = Json.object().put("type", "image");
    linked.putObject("source").put("type", "url").put("value", Desk.MODELS.url());
    Map.of(
            "cut short",
                List.of(part("image", "image/png", "a", Arrays.copyOf(photo.content(), 99))),
            "not a PNG, JPEG", List.of(part("document", "application/zip", "a", new byte[9])),
            "larger than 5 MB", List.of(part("document", "text/plain", "a", new byte[5_000_001])),
            "at most 20 files", Collections.nCopies(21, part("image", "", "a", photo.content())),
            "text, image and document", List.of(part("audio", "audio/wav", "a", new byte[9])),
            "Pleat fetches nothing", List.of(linked))
        .forEach(
            (reason, files) -> {
              HttpResponse<String> response = run(files);
              assertThat(response.statusCode()).as(reason).isIn(400, 413);
              assertThat(response.body()).contains(reason);
            });

    assertThat(Desk.MODELS.requests()).isEmpty();
  }
}
