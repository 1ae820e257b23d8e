package dev.pleat.api;

import static dev.pleat.api.Desk.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Retry, edit and regenerate, and the other things that a chat does with its threads. */
class BranchesIT {
  private final Script model = Desk.script();
  private final String id = UUID.randomUUID().toString();
  private final String path = "/v1/threads/" + id;

  private String run(String messageId, String text, String replaces) {
    ObjectNode input = Json.object().put("threadId", id);
    input
        .putArray("messages")
        .addObject()
        .put("id", messageId)
        .put("role", "user")
        .put("content", text);
    input.withObject("/forwardedProps/pleat").put("replaces", replaces);
    return SERVER.send("POST", "/v1/agents/desk/run", input.toString()).body();
  }

  private HttpResponse<String> send(String method, String route, String json) {
    return SERVER.send(method, path + route, json.replace('\'', '"'));
  }

  @Test
  void anAgUiClientRetriesEditsAndRegeneratesUnderItsOneThreadId() {
    Desk.MODELS.answerOnce(response -> response.setStatusCode(401).end("{}"));
    assertThat(run("u1", "A colour?", "")).contains("RUN_ERROR");
    assertThat(SERVER.json(path).at("/lastTurn/outcome").asText()).isEqualTo("failed");
    assertThat(SERVER.json(path).path("status").asText()).isEqualTo("idle");

    model.then("Teal.").then("Oak.").then("Elm.").then("Fine.");
    assertThat(run("u1", "A colour?", "")).contains("Teal.");
    assertThat(run("u1", "A colour?", "")).contains("Teal.");
    assertThat(run("u1", "A tree?", "")).contains("Oak.");
    assertThat(run("u1", "A tree?", "u1")).contains("Elm.");
    run("u2", "Thanks.", "");
    assertThat(Prompts.text(model.last()))
        .contains("A tree?", "Elm.")
        .doesNotContain("colour", "Oak.");

    JsonNode versions = SERVER.json(path).at("/versions/0/threads");
    assertThat(versions).hasSize(4);
    send("DELETE", "", "");
    assertThat(versions)
        .allMatch(each -> SERVER.get("/v1/threads/" + each.asText()).statusCode() == 404);
  }

  @Test
  void aBadRequestIsRefusedAndLeavesNoThreadBehind() {
    assertThat(send("POST", "/messages", "{'id':'u1','text':'Hi'}").statusCode()).isEqualTo(404);
    run("u1", "Hi", "");

    assertThat(
            List.of(
                send("POST", "/branches", "{}"),
                send("POST", "/branches", "{'before':'u1','text':' '}"),
                send("POST", "/branches", "{'before':'u1','id':'a/b'}"),
                send("PATCH", "", "{'title':' '}"),
                send("POST", "/branches", "{'before':'nothing'}"),
                send("POST", "/branches", "{'before':'u1','id':'" + id + "'}"),
                send("POST", "/messages", "{'id':'u1','text':'Other words'}"),
                send("POST", "/messages", "{'id':'u1','text':'Hi'}")))
        .extracting(HttpResponse::statusCode)
        .containsExactly(400, 400, 400, 400, 404, 409, 409, 202);
    assertThat(SERVER.json(path).path("branches").asInt()).isZero();
  }

  @Test
  void aSocketRefusesABranchThatIsWronglyAskedFor() {
    try (ThreadClient client = Desk.open(id)) {
      client.say("Hi");
      for (String fields : List.of("'before':'u1'", "'id':'b','before':{}", "'id':'b'")) {
        client.send(("{'type':'branch'," + fields + "}").replace('\'', '"'));
        assertThat(client.next().path("code").asText()).as(fields).isEqualTo("invalid");
      }
    }
  }

  @Test
  void aCancelThatNamesAMessageTouchesNoOtherTurn() {
    model.thenStream(prompt -> Script.stalling("One mo")).then("Third.");
    try (ThreadClient client = Desk.open(id)) {
      String first = client.post("First");
      client.until("TEXT_MESSAGE_CONTENT");
      String second = client.post("Second");
      client.post("Third");
      for (String message : List.of(second, first, first)) {
        client.send("{\"type\":\"cancel\",\"message\":\"" + message + "\"}");
      }
      client.until(frame -> frame.at("/outcome/type").asText().equals("success"));

      assertThat(client.all().ofType("error"))
          .extracting(error -> error.path("code").asText() + " " + error.path("id").asText())
          .containsExactly("withdrawn " + second);
      assertThat(Prompts.text(model.last())).contains("First", "Third").doesNotContain("Second");
    }
  }
}
