package dev.pleat.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/**
 * A program with a loop of its own, which sends its whole history to Chat Completions each time.
 */
public final class ChatCaller {
  public final ObjectNode body;
  private HttpResponse<String> last;

  public ChatCaller(String model) {
    this(Json.object().put("model", model));
  }

  private ChatCaller(ObjectNode body) {
    this.body = body;
  }

  /** JSON with single quotes standing for double ones. */
  public static ObjectNode json(String text) {
    return Json.read(text.replace('\'', '"'), ObjectNode.class);
  }

  public ChatCaller copy() {
    return new ChatCaller(body.deepCopy());
  }

  public ArrayNode messages() {
    return body.withArrayProperty("messages");
  }

  public ChatCaller with(String fields) {
    body.setAll(json(fields));
    return this;
  }

  public ChatCaller tool(String name, String description) {
    body.withArrayProperty("tools")
        .addObject()
        .put("type", "function")
        .putObject("function")
        .put("name", name)
        .put("description", description);
    return this;
  }

  public ChatCaller add(String role, String text) {
    messages().addObject().put("role", role).put("content", text);
    return this;
  }

  /** Answers each call of the last message with this text. */
  public ChatCaller results(String text) {
    for (JsonNode call : messages().get(messages().size() - 1).path("tool_calls")) {
      messages()
          .addObject()
          .put("role", "tool")
          .put("tool_call_id", call.path("id").asText())
          .put("content", text);
    }
    return this;
  }

  public HttpResponse<String> post(PleatServer server, String... headers) {
    HttpRequest.Builder request =
        server
            .request("/v1/chat/completions")
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    last = server.send(headers.length == 0 ? request : request.headers(headers));
    return last;
  }

  /** Makes a request that must succeed, adds the reply to the history, and gives its text. */
  public String ask(PleatServer server, String... headers) {
    assertThat(post(server, headers).statusCode()).as(last.body()).isEqualTo(200);
    messages().add(answer().at("/choices/0/message"));
    return answer().at("/choices/0/message/content").asText("");
  }

  /** The body of the latest response. */
  public JsonNode answer() {
    return Json.read(last.body(), JsonNode.class);
  }

  /** The thread of the latest response. */
  public String thread() {
    return last.headers().firstValue("Pleat-Thread").orElseThrow();
  }
}
