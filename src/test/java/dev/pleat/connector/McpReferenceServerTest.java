package dev.pleat.connector;

import static dev.pleat.connector.AgentFolder.PATIENCE;
import static dev.pleat.connector.AgentFolder.run;
import static dev.pleat.connector.AgentFolder.start;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.testing.NodeServer;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import io.smallrye.mutiny.Uni;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against the protocol's own {@code server-everything}. */
class McpReferenceServerTest {
  private static final String PROGRAM =
      "node_modules/@modelcontextprotocol/server-everything/dist/index.js";

  private static NodeServer remote;
  private static AgentFolder folder;
  private static Map<String, Agent> agents;

  @BeforeAll
  static void connect(@TempDir Path path) {
    remote = new NodeServer(List.of(PROGRAM, "streamableHttp"), Map.of());
    folder = new AgentFolder(path);
    folder.environment.putAll(Map.of("GIVEN", "given-secret", "KEPT_BACK", "other-secret"));
    String child = "{command: [node, " + PROGRAM + ", stdio], env: {A: '${GIVEN}', B: 1}}";
    agents =
        Map.of(
            "http", folder.read("mcp: {all: {url: '" + remote.url() + "/mcp'}}"),
            "stdio", folder.read("mcp: {all: " + child + "}"));
  }

  @AfterAll
  static void stop() {
    folder.close();
    remote.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "stdio"})
  void itsToolsAreOfferedAndRun(String transport) {
    Map<String, Tool> tools = agents.get(transport).tools();

    assertThat(tools).hasSizeGreaterThan(10);
    assertThat(tools.get("get-sum").spec().parameters().has("$schema")).isFalse();
    assertThat(tools.get("get-sum").spec().parameters().get("required"))
        .hasToString("[\"a\",\"b\"]");
    assertThat(run(tools.get("echo"), "{'message': 'né 😀\u2028\\nb'}"))
        .isEqualTo(Outcome.text("Echo: né 😀\u2028\nb"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "stdio"})
  void eachKindOfResultBecomesTextOrAFile(String transport) {
    Map<String, Tool> tools = agents.get(transport).tools();

    String weather = run(tools.get("get-structured-content"), "{'location': 'Chicago'}").text();
    assertThat(Json.parse(weather).orElseThrow().has("temperature")).isTrue();
    assertThat(run(tools.get("get-tiny-image"), "{}").files())
        .map(Media::type)
        .containsExactly("image/png");
    assertThat(run(tools.get("get-resource-links"), "{'count': 1}").text())
        .contains("[resource_link: ", "demo://");
    Outcome wrong = run(tools.get("get-sum"), "{'a': 'one'}");
    assertThat(wrong.failed()).isTrue();
    assertThat(wrong.text()).contains("validation");
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "stdio"})
  void parallelCallsEachGetTheirOwnAnswer(String transport) {
    assertEchoes(agents.get(transport), 50);
  }

  @Test
  void aChildProcessSeesOnlyWhatTheFileGivesIt() {
    JsonNode seen = Json.parse(run(agents.get("stdio").tools().get("get-env"), "{}").text()).get();

    // macOS adds a variable of its own to every process.
    assertThat(seen.properties())
        .map(Map.Entry::getKey)
        .filteredOn(name -> !name.startsWith("__CF_"))
        .containsOnly("PATH", "A", "B");
    assertThat(seen.get("A").asText()).isEqualTo("[hidden GIVEN]");
  }

  @Test
  void callsGoOnAfterTheServerRestarts() {
    assertEchoes(agents.get("http"), 1);
    remote.close();
    remote.start();

    assertEchoes(agents.get("http"), 8);
  }

  private static void assertEchoes(Agent agent, int count) {
    List<Uni<Outcome>> calls =
        IntStream.range(0, count)
            .mapToObj(n -> start(agent.tools().get("echo"), "ana", "{\"message\": \"" + n + "\"}"))
            .toList();

    assertThat(Uni.join().all(calls).andFailFast().await().atMost(PATIENCE))
        .isEqualTo(IntStream.range(0, count).mapToObj(n -> Outcome.text("Echo: " + n)).toList());
  }
}
