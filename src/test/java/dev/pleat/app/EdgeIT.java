package dev.pleat.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.marketing.playbook.PlaybookModel;
import dev.pleat.model.Model;
import dev.pleat.testing.Frames;
import dev.pleat.testing.Loopback;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One process and its data directory, with a model that speaks Anthropic's API over TLS. */
class EdgeIT {
  private static final List<String> KEPT =
      List.of(
          "/v1/threads/job/export",
          "/v1/threads/job/memory",
          "/v1/segments",
          "/v1/templates",
          "/v1/outbox?limit=200");

  @TempDir Path folder;

  private final Model playbook = new PlaybookModel();
  private final ModelServer models = ModelServer.startSecure(ModelServer.Api.ANTHROPIC, playbook);

  @AfterEach
  void stop() {
    models.close();
  }

  @Test
  void theMainJobSurvivesSigkillAndItsBackupOpensWhole() {
    Path data = folder.resolve("my data");
    Path backup = folder.resolve("my backup");
    Map<String, String> settings = new HashMap<>(models.settings());
    settings.put("PLEAT_DEMO", "true");
    settings.put("PLEAT_LIMITS_LEASE", "3s");
    settings.put("JAVA_OPTS", Loopback.trust());

    String cursor = killWhileItWritesTheEmail(PleatServer.start(data, settings));

    List<JsonNode> kept;
    try (PleatServer restarted = PleatServer.start(data, settings)) {
      finish(restarted, cursor);
      PleatServer command =
          PleatServer.launch(List.of("backup", backup.toString()), data, Map.of());
      assertThat(command.exitCode()).as(command::log).isZero();
      kept = KEPT.stream().map(restarted::json).toList();
    }
    assertThat(models.refusals()).isEmpty();
    assertThat(data.toFile().list())
        .as("a clean stop leaves no write-ahead log")
        .containsExactlyInAnyOrder("pleat.db", "pleat-express.db", "threads.db", "pleat.lock");

    settings.remove("JAVA_OPTS");
    settings.remove("PLEAT_DEMO");
    try (PleatServer restored = PleatServer.start(backup, settings)) {
      assertThat(KEPT.stream().map(restored::json)).containsExactlyElementsOf(kept);
      assertAnUntrustedModelIsSentNothing(restored);
    }
  }

  /** Gives the last cursor that the client saw. */
  private String killWhileItWritesTheEmail(PleatServer server) {
    models.answerWith(
        ModelServer.model(
            prompt ->
                Prompts.tools(prompt).contains("create_template")
                    ? Script.stalling("Unfinished")
                    : playbook.stream(prompt)));
    try (ThreadClient client = ThreadClient.open(server, "launchpad", "job")) {
      client.post(MainJobIT.SENTENCE);
      Frames seen = client.until(frame -> frame.path("delta").asText().equals("Unfinished"));
      assertThat(seen.phases()).containsExactly("analyse", "audience", "content");
      return seen.cursor();
    } finally {
      server.kill();
      models.answerWith(playbook);
    }
  }

  private static void finish(PleatServer server, String cursor) {
    try (ThreadClient client = ThreadClient.resume(server, "job", cursor)) {
      Frames asking = client.run();
      assertThat(asking.phases()).endsWith("journey", "launch");
      assertThat(asking.toolUses()).noneMatch(Frames.ToolUse::failed);
      assertThat(client.approve(asking).outcome()).isEqualTo("success");
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> server.json("/v1/campaigns/cmp-1").path("state").asText().equals("finished"));
    assertThat(server.json("/v1/outbox?limit=200").path("items").findValuesAsText("to"))
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }

  private void assertAnUntrustedModelIsSentNothing(PleatServer server) {
    models.clear();
    try (ThreadClient client = ThreadClient.open(server, "launchpad", "untrusted")) {
      client.post("Hello");
      Frames seen = client.until(frame -> frame.toString().contains("No answer from the model"));
      assertThat(seen.last().toString()).contains("certification path");
      client.cancel();
    }
    assertThat(models.requests()).isEmpty();
  }
}
