package dev.pleat.connector;

import static dev.pleat.connector.AgentFolder.PATIENCE;
import static dev.pleat.connector.AgentFolder.run;
import static dev.pleat.connector.AgentFolder.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.testing.NodeServer;
import dev.pleat.thread.Sender;
import dev.pleat.thread.TraceContext;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.subscription.Cancellable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a server on the official SDK, with its legacy mode on and off. */
class McpRevisionsTest {
  private static final String PROGRAM = "src/test/node/official-mcp.mjs";

  private AgentFolder folder;
  private NodeServer remote;

  @BeforeEach
  void open(@TempDir Path path) {
    folder = new AgentFolder(path);
  }

  @AfterEach
  void close() {
    folder.close();
    if (remote != null) {
      remote.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "http, modern, modern", "http, dual, modern", "http, legacy, legacy",
    "stdio, modern, modern", "stdio, dual, legacy", "stdio, legacy, legacy"
  })
  void toolsAreListedRunCancelledAndFollowed(String transport, String mode, String era) {
    Agents agents = folder.follow("mcp: {shop: {" + server(transport, mode) + "}}");
    Map<String, Tool> tools = agents.all().get(0).tools();

    assertThat(status(tools).get("era").asText()).isEqualTo(era);
    assertThat(agents.all().get(0).phases().get(0).toolNotes())
        .singleElement()
        .asString()
        .endsWith("Quote prices in euros.");
    assertThat(run(tools.get("report"), "{}").text())
        .isEqualTo("{\"_text\":\"Two rows are missing.\",\"total\":3}");
    for (String region : List.of("eu-west", " Zürich\n", "=?base64?x?=")) {
      assertThat(run(tools.get("region"), Json.write(Map.of("name", region))))
          .isEqualTo(Outcome.text("in " + region));
    }
    assertThat(run(tools.get("twice"), "{}")).isEqualTo(Outcome.text("back with state-1"));
    String trace = "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01";
    Sender traced = Sender.UNKNOWN.in(new TraceContext(trace, null));
    var inTrace =
        new Invocation(Json.object(), "thread", "ana", "key", List.of(), null, traced, "desk");
    assertThat(tools.get("trace").run(inTrace).await().atMost(PATIENCE).text())
        .isEqualTo(transport.equals("http") ? trace + " " + trace : trace);

    Cancellable call = start(tools.get("hang"), "ana", "{}").subscribe().with(outcome -> {});
    await().atMost(PATIENCE).until(() -> status(tools).get("hanging").asInt() == 1);
    call.cancel();
    await().atMost(PATIENCE).until(() -> status(tools).get("cancelled").asInt() == 1);

    run(tools.get("grow"), "{}");
    // Sooner than the list would expire, so only a notification can pass this.
    Tool extra =
        await()
            .atMost(Duration.ofSeconds(30))
            .until(() -> agents.all().get(0).tools().get("extra"), Objects::nonNull);
    assertThat(run(extra, "{}")).isEqualTo(Outcome.text("extra ran"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"modern", "sessions"})
  void eachUserCallsInASessionOfTheirOwnWithTheirLatestToken(String mode) {
    String headers = ", headers: {Authorization: 'Bearer {token}', X-Shop: '{context.shop}'}";
    Tool who =
        folder.read("mcp: {shop: {" + server("http", mode) + headers + "}}").tools().get("who");
    BiFunction<String, String, JsonNode> callWith =
        (user, token) -> {
          folder.tokens.put(user, token);
          return Json.read(
              AgentFolder.runFor(who, user, "{}", "{'shop': 'bikes'}").text(), JsonNode.class);
        };

    List<JsonNode> seen =
        List.of(
            callWith.apply("ana", "a.b.of-ana-1"),
            callWith.apply("ben", "a.b.of-ben-2"),
            callWith.apply("ana", "a.b.of-ana-3"));

    assertThat(seen).map(each -> each.path("endsWith").asText()).containsExactly("1", "2", "3");
    assertThat(seen)
        .map(each -> each.path("authorization").asText() + " " + each.path("shop").asText())
        .containsOnly("Bearer [hidden token] bikes");
    if (mode.equals("sessions")) {
      assertThat(seen.get(0).get("session"))
          .isEqualTo(seen.get(2).get("session"))
          .isNotEqualTo(seen.get(1).get("session"));
    }
  }

  @Test
  void aRestartIsNoticedAndAToolThatHasGoneIsNoLongerOffered() {
    String server = server("http", "modern");
    run(folder.read("mcp: {shop: {" + server + "}}").tools().get("grow"), "{}");
    Agents agents =
        folder.follow(
            "phases: {a: {tools: ['shop:extra', 'shop:status']}}\nmcp: {shop: {" + server + "}}");

    remote.close();
    remote.start();

    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> agents.all().get(0).tools().keySet(), Set.of("status")::equals);
    assertThat(folder.logged).anyMatch(line -> line.contains("The server has no tool \"extra\""));
  }

  @Test
  void hintsSetTraitsAndWarningsUnlessTheFileSaysOtherwise() {
    String server = "mcp: {shop: {" + server("http", "modern");

    Agent decided =
        folder.read(server + ", tools: {status: {repeatable: false}, wipe: {approval: true}}}}");
    assertThat(decided.tools().get("status").traits().repeatable()).isFalse();
    assertThat(folder.logged).noneMatch(line -> line.contains("destructive"));

    Agent plain = folder.read(server + "}}");
    assertThat(plain.tools().get("status").traits()).isEqualTo(Traits.READS);
    assertThat(plain.tools().get("wipe").traits()).isEqualTo(Traits.WRITES);
    assertThat(folder.logged)
        .filteredOn(line -> line.contains("destructive"))
        .singleElement()
        .asString()
        .contains("\"wipe\"");
  }

  private String server(String transport, String mode) {
    if (transport.equals("stdio")) {
      return "command: [node, " + PROGRAM + "], env: {MODE: " + mode + "}";
    }
    remote = new NodeServer(List.of(PROGRAM), Map.of("MODE", mode));
    return "url: '" + remote.url() + "/mcp'";
  }

  private static JsonNode status(Map<String, Tool> tools) {
    return Json.read(run(tools.get("status"), "{}").text(), JsonNode.class);
  }
}
