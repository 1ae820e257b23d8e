package dev.pleat.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.testing.Frames;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Named models, from the settings and an agent's file to the client. */
class FallbackIT {
  private static final String AGENT =
      """
      id: desk
      instructions: You help.
      model: [down, default]
      start: ask
      phases:
        ask: {instructions: Ask., tools: []}
        write: {instructions: Write., tools: [], model: my-writer}
      """;

  /** Gemini's form, with the delay in the body alone. */
  private static final String RATE_LIMIT =
      "[{\"error\":{\"code\":429,\"message\":\"Slow down.\",\"details\":[{\"retryDelay\":\"1s\"}]}}]";

  private final Map<String, String> settings = new HashMap<>();

  @TempDir Path data;
  @TempDir Path agents;

  @BeforeEach
  void writeTheAgent() throws IOException {
    Files.writeString(agents.resolve("desk.yaml"), AGENT);
    settings.putAll(Map.of("PLEAT_PACKS", "none", "PLEAT_AGENTS_DIR", agents.toString()));
  }

  @Test
  void aTurnFallsBackWaitsOutARateLimitAndChangesModelWithItsPhase() {
    Script first =
        new Script().then(Script.call("recall", "{'query':'x'}")).then(Script.handoff("write"));
    try (ModelServer down = ModelServer.start(new Script());
        ModelServer usual = ModelServer.start(first);
        ModelServer writer =
            ModelServer.start(ModelServer.Api.ANTHROPIC, new Script().then("Written."))) {
      down.answerOnce(response -> response.reset());
      writer.answerOnce(response -> response.setStatusCode(429).end(RATE_LIMIT));
      settings.putAll(usual.settings());
      name("DOWN", down);
      name("MY_WRITER", writer);
      try (PleatServer server = PleatServer.start(data, settings);
          ThreadClient client = ThreadClient.open(server, "desk", "t")) {
        Frames run = client.say("Hello");

        assertThat(run.text()).isEqualTo("Written.");
        List<JsonNode> retries = run.custom("pleat.retry");
        assertThat(retries)
            .extracting(retry -> retry.path("model").asText())
            .containsExactly("default", "my-writer");
        assertThat(retries)
            .extracting(retry -> retry.path("delay").asInt())
            .containsExactly(0, 1000);
        assertThat(retries.get(1).path("attempt").asInt()).isEqualTo(2);
        assertThat(retries.get(1).path("cause").asText()).endsWith("429: Slow down.");
        assertThat(down.requests()).as("the turn stays with its fallback").hasSize(1);
        assertThat(usual.requests()).hasSize(2);
      }
    }
  }

  @Test
  void aModelThatIsNotSetStopsStartUp() {
    PleatServer server = PleatServer.launch(List.of("serve"), data, settings);

    assertThat(server.exitCode()).isNotZero();
    assertThat(server.log())
        .contains("The agent desk uses the model \"down\"", "PLEAT_MODELS_DOWN_PROVIDER");
  }

  private void name(String name, ModelServer model) {
    model
        .settings()
        .forEach(
            (variable, value) ->
                settings.put(variable.replace("MODEL_", "MODELS_" + name + "_"), value));
  }
}
