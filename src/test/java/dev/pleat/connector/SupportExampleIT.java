package dev.pleat.connector;

import static dev.pleat.testing.Script.call;
import static dev.pleat.testing.Script.handoff;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.testing.Frames;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.NodeServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code examples/support}, through the packaged server, beside an agent with an MCP server. */
class SupportExampleIT {
  private static final String TOKEN = "desk/Secret+4711";
  private static final Path EXAMPLE = Path.of("examples/support/agents/support.yaml");

  private static NodeServer desk;
  private static ModelServer model;
  private static PleatServer pleat;

  @BeforeAll
  static void start(@TempDir Path agents, @TempDir Path data) throws IOException {
    Files.copy(EXAMPLE, agents.resolve("support.yaml"));
    Files.writeString(
        agents.resolve("crm.yml"),
        """
        id: crm
        instructions: You look after contacts.
        mcp:
          crm: {command: [node, src/test/node/awkward-mcp.mjs], env: {TOKEN: "${DESK_TOKEN}"}}
        """);
    desk = new NodeServer(List.of("examples/support/desk.mjs"), Map.of("DESK_TOKEN", TOKEN));
    model = ModelServer.start(new Script());
    Map<String, String> settings = new HashMap<>(model.settings());
    settings.put("PLEAT_AGENTS_DIR", agents.toString());
    settings.put("DESK_URL", desk.url());
    settings.put("DESK_TOKEN", TOKEN);
    pleat = PleatServer.start(data, settings);
  }

  @AfterAll
  static void stop() {
    List<ProcessHandle> children = pleat.process().children().toList();
    pleat.close();
    model.close();
    desk.close();

    assertThat(children).as("the MCP server").hasSize(1).noneMatch(ProcessHandle::isAlive);
    assertThat(pleat.log()).doesNotContain("ERROR");
  }

  @BeforeEach
  void forgetEarlierPrompts() {
    model.clear();
  }

  @Test
  void aTicketIsTriagedAndRefundedOnceAPersonAgrees() {
    model.answerWith(
        new Script()
            .then(call("list_tickets", "{'state': 'open'}"), handoff("resolve"))
            .then(call("get_order", "{'order': 'A-100'}"))
            .then(handoff("resolve"))
            .then(call("refund", "{'order': 'A-100', 'reason': 'Bent in transit'}"))
            .then(call("close_ticket", "{'ticket': 'T-1', 'reply': 'Refunded.'}"))
            .then("T-1 is refunded and closed."));

    try (ThreadClient client = ThreadClient.open(pleat, "support", "wheel")) {
      Frames asked = client.say("Sort out the ticket about the wheel.");
      assertThat(asked.outcome()).isEqualTo("interrupt");
      assertThat(asked.phases()).containsExactly("triage", "resolve");
      assertThat(asked.toolUses().get(0).result())
          .contains("T-1", "T-2")
          .doesNotContain("T-3", "example.com");
      assertThat(asked.toolUses().get(1).failed()).as("a handoff before its gate").isTrue();
      assertThat(atTheDesk("/orders/A-100").get("refund").isNull()).isTrue();

      assertThat(client.approve(asked).text()).isEqualTo("T-1 is refunded and closed.");
    }

    JsonNode refund = atTheDesk("/orders/A-100").get("refund");
    assertThat(refund.get("reason").asText()).isEqualTo("Bent in transit");
    assertThat(refund.get("by").asText()).isEqualTo("local");
    assertThat(refund.path("key").asText()).isNotEmpty();
    assertThat(atTheDesk("/tickets?state=open").findValuesAsText("id")).containsExactly("T-2");
    assertThat(model.prompts().get(3).tools())
        .map(ToolSpec::name)
        .contains("refund")
        .doesNotContain("list_tickets");
  }

  @Test
  void aSecretThatAnApiQuotesIsNowhereToBeSeen() {
    assertHidden("support", call("get_order", "{'order': 'A-999'}"));
  }

  @Test
  void aSecretThatAnMcpServerQuotesIsNowhereToBeSeen() {
    assertHidden("crm", call("refuse", "{}"));
    assertThat(pleat.log()).contains("Warning about [hidden DESK_TOKEN]");
  }

  @Test
  void theSchemaIsPublished() {
    assertThat(pleat.json("/schemas/agent.schema.json").at("/properties/phases").isObject())
        .isTrue();
  }

  @Test
  void aBadFileStopsStartUpWithItsPlaceAndNoStackTrace(@TempDir Path data) throws IOException {
    int line =
        Files.readAllLines(EXAMPLE).indexOf("        Authorization: Bearer ${DESK_TOKEN}") + 1;
    Map<String, String> withoutToken = Map.of("PLEAT_AGENTS_DIR", EXAMPLE.getParent().toString());

    try (PleatServer refused = PleatServer.launch(List.of("serve"), data, withoutToken)) {
      assertThat(refused.exitCode()).isNotZero();
      assertThat(refused.log())
          .contains(EXAMPLE + ":" + line + ": tools.list_tickets.http.headers.Authorization: ")
          .contains("The environment variable DESK_TOKEN is not set. Set it")
          .doesNotContain("\tat ", "Exception");
    }
  }

  private static void assertHidden(String agent, ToolCall call) {
    model.answerWith(new Script().then(call));
    String thread = "secret-" + agent;
    try (ThreadClient client = ThreadClient.open(pleat, agent, thread)) {
      Frames run = client.say("Look it up.");
      String stored = "/v1/threads/" + thread + "/results/" + run.toolUses().get(0).handle();

      assertThat(
              List.of(
                  run.all().toString(),
                  Json.write(model.prompts()),
                  pleat.get(stored).body(),
                  pleat.get("/v1/threads/" + thread + "/export").body()))
          .allSatisfy(
              text ->
                  assertThat(text).contains("[hidden DESK_TOKEN]").doesNotContain("Secret+4711"));
      assertThat(pleat.log()).doesNotContain("Secret+4711");
    }
  }

  private static JsonNode atTheDesk(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(desk.url() + path))
            .header("Authorization", "Bearer " + TOKEN);
    return Json.read(pleat.send(request).body(), JsonNode.class);
  }
}
