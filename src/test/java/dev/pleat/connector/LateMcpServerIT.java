package dev.pleat.connector;

import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pleat.model.ToolSpec;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.NodeServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged server, started while its agent's MCP server is down. */
class LateMcpServerIT {
  @Test
  void theModelGetsTheToolsAndInstructionsOnceTheServerIsUp(
      @TempDir Path agents, @TempDir Path data) throws IOException {
    try (NodeServer shop =
            new NodeServer(List.of("src/test/node/official-mcp.mjs"), Map.of("MODE", "modern"));
        ModelServer model =
            ModelServer.start(
                new Script().then("Not yet.").then(call("report", "{}")).then("Three."))) {
      shop.close();
      Files.writeString(
          agents.resolve("desk.yaml"),
          AgentFolder.HEAD + "mcp: {shop: {url: '" + shop.url() + "'}}");
      Map<String, String> settings = new HashMap<>(model.settings());
      settings.put("PLEAT_AGENTS_DIR", agents.toString());

      try (PleatServer pleat = PleatServer.start(data, settings);
          ThreadClient client = ThreadClient.open(pleat, "desk", "late")) {
        client.say("How many rows?");
        assertThat(model.prompts().get(0).system()).contains("Tool server shop\nIt is down");
        assertThat(model.prompts().get(0).tools()).map(ToolSpec::name).doesNotContain("report");

        shop.start();
        await()
            .atMost(AgentFolder.PATIENCE)
            .until(() -> pleat.log().contains("Agent desk now has 9 tools"));

        assertThat(client.say("And now?").toolUses().get(0).result())
            .contains("Two rows are missing.", "\"total\":3");
        assertThat(model.prompts().get(1).system())
            .contains("Quote prices in euros.")
            .doesNotContain("is down");
        assertThat(pleat.log())
            .contains("did not list its tools", "\"wipe\" is destructive")
            .doesNotContain("ERROR");
      }
    }
  }
}
