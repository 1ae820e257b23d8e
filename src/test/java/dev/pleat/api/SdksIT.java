package dev.pleat.api;

import static dev.pleat.api.Desk.MODELS;
import static dev.pleat.api.Desk.SERVER;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.Usage;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.Programs;
import dev.pleat.testing.Script;
import io.smallrye.mutiny.Multi;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Other people's SDKs, with nothing changed but their base URL. */
class SdksIT {
  private static final List<String> ANSWERS =
      List.of("It is sunny in Oslo.", "It is sunny in Lima.");

  private final Script model =
      Desk.script().otherwiseStream(prompt -> Multi.createFrom().item(forecast(prompt)));

  private static Reply forecast(Prompt prompt) {
    Message last = prompt.messages().get(prompt.messages().size() - 1);
    if (last instanceof Message.ToolResult) {
      return new Reply(
          "It is " + last.text() + ".",
          List.of(),
          TextNode.valueOf("I have it."),
          false,
          new Usage(50, 0, 0, 5));
    }
    String city = last.text().replaceAll(".* in |\\?", "");
    return Reply.of("Looking.", List.of(Script.call("get_weather", "{'city': '" + city + "'}")));
  }

  @Test
  void eachJavaScriptSdkRunsItsOwnToolLoopInOneThread() {
    String output =
        Programs.run(
            Path.of("."),
            List.of("node", "src/test/js/sdks.js", SERVER.url(), ModelServer.OTHER_MODEL));

    JsonNode result = Json.read(output, JsonNode.class);
    assertThat(result.path("runs").properties())
        .hasSize(16)
        .allSatisfy(
            run -> {
              assertThat(run.getValue().path("answers"))
                  .as(run.getKey())
                  .extracting(JsonNode::asText)
                  .isEqualTo(ANSWERS);
              assertThat(run.getValue().path("threads")).as(run.getKey()).hasSize(1);
            });
    assertThat(MODELS.refusals()).isEmpty();
    assertThat(model.prompts())
        .hasSize(16 * 4)
        .extracting(Prompt::system)
        .containsOnly("You are a forecaster.");
    assertThat(result.at("/errors/0").asText())
        .startsWith("BadRequestError")
        .contains("support n.");
    assertThat(result.at("/errors/1").asText()).startsWith("BadRequestError").contains("top_k");
    assertThat(result.path("models"))
        .hasSize(2)
        .allSatisfy(
            ids ->
                assertThat(ids).extracting(JsonNode::asText).contains("desk", ModelServer.MODEL));
  }

  @Test
  void langChain4jRunsItsOwnToolLoop() {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                entry ->
                    entry.matches(
                        ".*(test-classes|/dev/langchain4j/|/fasterxml/jackson/core/|/slf4j-api/).*"))
            .collect(joining(File.pathSeparator));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    String output =
        Programs.run(
            Path.of("."),
            List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                LangChain4jCaller.class.getName(),
                SERVER.url() + "/v1",
                ModelServer.OTHER_MODEL));

    assertThat(output.lines()).containsSubsequence(ANSWERS);
    assertThat(MODELS.refusals()).isEmpty();
    String thread = SERVER.json("/v1/threads").at("/items/0/id").asText();
    assertThat(SERVER.json("/v1/threads/" + thread).path("calls").asInt()).isEqualTo(4);
  }
}
