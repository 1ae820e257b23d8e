package dev.pleat.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.playbook.PlaybookModel;
import dev.pleat.model.Chunk;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import dev.pleat.testing.Frames;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.SampleFiles;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import io.smallrye.mutiny.Multi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The main job on the sample shop, through each adapter to a strict server. */
class ProvidersIT {
  private static final int REASONING_TOKENS = 6_000;
  private static final String THOUGHT = Samples.words(1, REASONING_TOKENS);

  private static final String FILE_AGENT =
      """
      id: files
      instructions: You look at files.
      mcp:
        disk:
          command: [node, node_modules/@modelcontextprotocol/server-filesystem/dist/index.js, "%s"]
      """;

  /** Shared, so that the sample shop is imported once. */
  @TempDir static Path data;

  @TempDir Path agents;
  @TempDir Path pictures;

  /** One test for both, because each start of a server is slow. */
  @ParameterizedTest
  @EnumSource
  void theMainJobPassesWithLongReasoningAndAnMcpServersImageArrives(ModelServer.Api api)
      throws IOException {
    try (ModelServer models = ModelServer.start(api, new PlaybookModel());
        PleatServer server = PleatServer.start("demo", data, withFileAgent(models.settings()))) {
      try (ThreadClient client = ThreadClient.open(server, "launchpad", api + "-plain")) {
        launch(client);
      }
      assertThat(models.refusals()).isEmpty();
      models.clear();
      models.answerWith(thinking(new PlaybookModel()));

      try (ThreadClient client = ThreadClient.open(server, "launchpad", api + "-thinking")) {
        launch(client);
        assertThat(client.all().ofType("REASONING_MESSAGE_END"))
            .hasSameSizeAs(client.all().custom("pleat.context"));
        assertThat(models.prompts())
            .filteredOn(ProvidersIT::endsWithResults)
            .hasSizeGreaterThan(10)
            .extracting(ProvidersIT::latestReasoning)
            .containsOnly(THOUGHT.length());
        assertThat(client.all().custom("pleat.fold")).hasSize(4);

        models.answerWith(thinking(new Script()));
        for (int turn = 0; turn < 40 && !summarised(models); turn++) {
          assertThat(client.say(Samples.words(turn, 1_500)).outcome()).isEqualTo("success");
        }
        assertThat(summarised(models)).isTrue();
      }
      try (ThreadClient client = ThreadClient.open(server, "files", api + "-image")) {
        readAnImage(client, models);
      }
      assertThat(models.refusals()).isEmpty();
    }
  }

  private Map<String, String> withFileAgent(Map<String, String> model) throws IOException {
    Files.writeString(agents.resolve("files.yaml"), FILE_AGENT.formatted(pictures.toRealPath()));
    Map<String, String> settings = new HashMap<>(model);
    settings.put("PLEAT_AGENTS_DIR", agents.toString());
    return settings;
  }

  private void readAnImage(ThreadClient client, ModelServer models) throws IOException {
    Media picture = SampleFiles.png("", 1);
    Path file = Files.write(pictures.toRealPath().resolve("chart.png"), picture.content());
    ToolCall read = Script.call("read_media_file", Json.object().put("path", file.toString()));
    Script model = new Script().then(read).then("A chart.");
    models.answerWith(model);

    assertThat(client.say("What does it show?").text()).isEqualTo("A chart.");

    assertThat(Prompts.media(model.last())).as(model::lastSeen).containsExactly(picture);
    assertThat(Prompts.text(model.last())).doesNotContain(picture.data().substring(0, 40));
  }

  private static void launch(ThreadClient client) {
    Frames asking = client.say(Samples.MAIN_JOB);
    assertThat(asking.outcome()).as(() -> asking.last().toString()).isEqualTo("interrupt");
    assertThat(asking.phases())
        .containsExactly("analyse", "audience", "content", "journey", "launch");
    assertThat(client.approve(asking).outcome()).isEqualTo("success");
    assertThat(client.all().toolUses()).hasSizeGreaterThan(20).noneMatch(Frames.ToolUse::failed);
  }

  /** The same model, reasoning at length before every reply. */
  private static Model thinking(Model model) {
    Usage usage = new Usage(1, 0, 0, REASONING_TOKENS + 50, REASONING_TOKENS);
    return ModelServer.model(
        prompt ->
            model.stream(prompt)
                .collect()
                .last()
                .onItem()
                .castTo(Reply.class)
                .onItem()
                .transformToMulti(
                    reply ->
                        Multi.createFrom()
                            .<Chunk>item(
                                new Reply(
                                    reply.text(),
                                    reply.calls(),
                                    TextNode.valueOf(THOUGHT),
                                    false,
                                    usage))));
  }

  private static boolean summarised(ModelServer models) {
    return models.prompts().stream().anyMatch(prompt -> prompt.purpose() == Prompt.Purpose.SUMMARY);
  }

  private static boolean endsWithResults(Prompt prompt) {
    return prompt.messages().get(prompt.messages().size() - 1) instanceof Message.ToolResult;
  }

  /** The length of the reasoning that came back with the latest reply. */
  private static int latestReasoning(Prompt prompt) {
    List<Message> replies =
        prompt.messages().stream().filter(Message.Assistant.class::isInstance).toList();
    JsonNode opaque = ((Message.Assistant) replies.get(replies.size() - 1)).opaque();
    return opaque == null ? 0 : opaque.asText().length();
  }
}
