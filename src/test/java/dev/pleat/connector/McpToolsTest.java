package dev.pleat.connector;

import static dev.pleat.connector.AgentFolder.PATIENCE;
import static dev.pleat.connector.AgentFolder.run;
import static dev.pleat.connector.AgentFolder.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.agentfile.AgentFile;
import dev.pleat.connector.agentfile.AgentReader;
import dev.pleat.connector.agentfile.Connections;
import dev.pleat.connector.mcp.McpAddress;
import dev.pleat.json.Json;
import dev.pleat.testing.NodeServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.UserTokens;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a server with bad habits. */
class McpToolsTest {
  private static final String PROGRAM = "src/test/node/awkward-mcp.mjs";
  private static final String COMMAND = "command: [node, " + PROGRAM + "]";

  private AgentFolder folder;
  private NodeServer remote;

  @BeforeEach
  void open(@TempDir Path path) {
    folder = new AgentFolder(path);
    folder.environment.put("TOKEN", "tok-123456");
  }

  @AfterEach
  void close() {
    folder.close();
    if (remote != null) {
      remote.close();
    }
  }

  @Test
  void everyPageIsReadAndEveryNameIsOneThatProvidersTake() {
    Map<String, Tool> tools = connect("stdio");

    assertThat(tools.keySet()).hasSize(13).allMatch(name -> name.matches("[A-Za-z_][\\w-]{0,63}"));
    assertThat(tools).doesNotContainKeys("recall", "remote_schema");
    assertThat(Stream.of("crm_recall", "crm_files_read", "crm_files_read_2", "_2fa"))
        .map(name -> run(tools.get(name), "{}").text())
        .containsExactly("a ran recall", "a ran files.read", "a ran files/read", "a ran 2fa");
  }

  @Test
  void toolsThatShareANameEachReachTheirOwnServer() {
    Agent agent =
        folder.read(
            """
            phases:
              one: {tools: ["a:2fa", "b:2fa", "a:status", status]}
              two: {tools: ["b:*"], requires: ["a:2fa"]}
            tools:
              status: {http: {url: "http://127.0.0.1:1"}}
            mcp:
              a: {%s, env: {LABEL: a}, approval: true, tools: {2fa: {keep: [id], repeatable: true}}}
              b: {%s, env: {LABEL: b}}
            """
                .formatted(COMMAND, COMMAND));

    assertThat(agent.phases().get(0).tools())
        .containsExactly("a_2fa", "b_2fa", "a_status", "status");
    assertThat(agent.phases().get(1).requires()).containsExactly("a_2fa");
    assertThat(run(agent.tools().get("a_2fa"), "{}").text()).isEqualTo("a ran 2fa");
    assertThat(run(agent.tools().get("b_2fa"), "{}").text()).isEqualTo("b ran 2fa");
    assertThat(agent.tools().get("a_2fa").traits())
        .isEqualTo(Traits.READS.withApproval().keeping(List.of("id")));
    assertThat(agent.tools().get("b_2fa").traits()).isEqualTo(Traits.WRITES);
  }

  @Test
  void whatAServerLacksStopsStartUp() {
    String server = "\nmcp: {crm: {" + COMMAND;

    folder
        .mistakeIn("phases: {a: {tools: ['crm:statos']}}" + server + "}}")
        .endsWith("The server has no tool \"statos\". Did you mean \"status\"?");
    folder
        .mistakeIn(server + ", tools: {crush: {approval: true}}}}")
        .startsWith("desk.yaml:4: mcp.crm.tools.crush: The server has no tool");
    folder
        .mistakeIn("phases: {a: {tools: ['crm:remote_schema']}}" + server + "}}")
        .startsWith("desk.yaml:4: mcp.crm.remote_schema.inputSchema.$ref: This points to nothing");
  }

  @Test
  void aServerThatListsNothingCostsOnlyItsOwnTools() {
    Agent agent =
        folder.read(
            """
            mcp:
              endless: {%s, env: {ENDLESS: 1}}
              exits: {command: [node, -e, '']}
              absent: {url: 'http://127.0.0.1:%d'}
              crm: {%s}
            """
                .formatted(COMMAND, PleatServer.freePort(), COMMAND));

    assertThat(agent.tools()).hasSize(13);
    assertThat(folder.logged)
        .anyMatch(line -> line.contains("its list of tools does not end"))
        .anyMatch(line -> line.contains("mcp.exits: The MCP server did not list its tools"))
        .anyMatch(line -> line.contains("Start the server, or correct its url"));
  }

  @Test
  void aServerThatNeverAnswersDoesNotHoldUpTheStart(@TempDir Path path) throws IOException {
    Vertx vertx = Vertx.vertx();
    String silent = "mcp: {crm: {command: [node, -e, 'process.stdin.resume()']}}";
    Path file = Files.writeString(path.resolve("desk.yaml"), AgentFolder.HEAD + silent);
    try (Connections connections =
        new Connections(vertx, folder.environment, UserTokens.NONE, Duration.ofMillis(200))) {
      Agent agent = new AgentReader(List.of(), connections).read(AgentFile.at(file));

      assertThat(agent.tools()).isEmpty();
      assertThat(folder.logged).noneMatch(line -> line.contains("did not answer in a minute"));
    } finally {
      vertx.close();
    }
  }

  @Test
  void aServerThatComesUpLaterGetsItsToolsAndOpensItsGates() {
    remote = new NodeServer(List.of(PROGRAM), Map.of("LABEL", "a"));
    remote.close();
    Agents agents =
        folder.follow(
            """
            phases:
              one: {tools: ["a:2fa", "b:2fa"]}
              two: {requires: ["a:2fa"]}
            mcp:
              a: {url: "%s", approval: true}
              b: {%s}
            """
                .formatted(remote.url(), COMMAND));
    Agent before = agents.all().get(0);
    assertThat(before.tools()).containsOnlyKeys("b_2fa");
    assertThat(before.phases().get(0).toolNotes()).singleElement().asString().contains("is down");
    assertThat(before.phases().get(1).requires()).containsExactly("a:2fa");

    remote.start();

    Agent after =
        await().atMost(PATIENCE).until(() -> agents.all().get(0), each -> each.tools().size() == 2);
    assertThat(run(after.tools().get("a_2fa"), "{}").text()).isEqualTo("a ran 2fa");
    assertThat(after.tools().get("a_2fa").traits().approval()).isTrue();
    assertThat(after.phases().get(0).toolNotes()).isEmpty();
    assertThat(after.phases().get(1).requires()).containsExactly("a_2fa");
  }

  @Test
  void aFolderInACommandIsWarnedOfUnlessItIsNoSecret(@TempDir Path path) {
    folder.environment.put("DATA", path.toString());
    String server = "mcp: {crm: {command: [node, " + PROGRAM + ", '${DATA}', '${TOKEN}']}}";

    folder.read("not_secret: [DATA]\n" + server);
    assertThat(folder.logged).noneMatch(line -> line.contains("is a folder"));
    folder.read(server);
    assertThat(folder.logged)
        .filteredOn(line -> line.contains("is a folder"))
        .singleElement()
        .asString()
        .contains("mcp.crm.command[2]: DATA is a folder", "not_secret: [DATA]");
  }

  @Test
  void aStreamThatTheServerEndsEarlyIsResumed() {
    remote = new NodeServer(List.of(PROGRAM), Map.of("LABEL", "a", "RESUME", "1"));
    Agent agent = folder.read("mcp: {crm: {url: '" + remote.url() + "'}}");

    assertThat(run(agent.tools().get("_2fa"), "{}")).isEqualTo(Outcome.text("a ran 2fa"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "stdio"})
  void errorsAreFailedResultsWithoutTheSecretsThatTheyQuote(String transport) {
    Map<String, Tool> tools = connect(transport);

    assertThat(run(tools.get("fail"), "{}")).isEqualTo(Outcome.failure("Bad token [hidden TOKEN]"));
    assertThat(run(tools.get("refuse"), "{}"))
        .isEqualTo(Outcome.failure("The server crm refused the call (Not with [hidden TOKEN])."));
    assertThat(tools.get("fail").spec().description()).isEqualTo("Signed in with [hidden TOKEN]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "stdio"})
  void cancellingTellsTheServerWhichCallToStop(String transport) {
    Map<String, Tool> tools = connect(transport);

    Cancellable call = start(tools.get("hang"), "ana", "{}").subscribe().with(outcome -> {});
    await().atMost(PATIENCE).until(() -> status(tools).get("hanging").size() == 1);
    call.cancel();

    await().atMost(PATIENCE).until(() -> !status(tools).get("cancelled").isEmpty());
    assertThat(status(tools).get("cancelled")).isEqualTo(status(tools).get("hanging"));
  }

  @Test
  void theConnectionsOfCancelledCallsDoNotPileUp() {
    Map<String, Tool> tools = connect("http");
    Uni<Outcome> hang = start(tools.get("hang"), "ana", "{}");

    List<Cancellable> calls =
        Stream.generate(() -> hang.subscribe().with(outcome -> {})).limit(40).toList();
    await().atMost(PATIENCE).until(() -> status(tools).get("hanging").size() == 40);
    calls.forEach(Cancellable::cancel);

    await().atMost(PATIENCE).until(() -> status(tools).get("unanswered").asInt() == 0);
  }

  @Test
  void aProcessThatDiesIsStartedAgainForTheNextCall() {
    Map<String, Tool> tools = connect("stdio");
    JsonNode before = status(tools).get("pid");

    assertThat(run(tools.get("crash"), "{}"))
        .isEqualTo(
            Outcome.unknown(
                "The server crm gave no answer, so the outcome is unknown (its process ended)."));
    assertThat(status(tools).get("pid")).isNotEqualTo(before);
  }

  @Test
  void aServerThatForgotTheSessionGetsTheCallInANewOne() {
    Map<String, Tool> tools = connect("http");
    remote.close();
    remote.start();
    assertThat(run(tools.get("_2fa"), "{}")).isEqualTo(Outcome.text("a ran 2fa"));

    assertThat(run(tools.get("crash"), "{}").text()).contains("the outcome is unknown");
    remote.close();
    // Until its close is heard of, a pooled connection takes the call, and then the outcome is
    // unknown.
    org.awaitility.Awaitility.await()
        .untilAsserted(
            () -> assertThat(run(tools.get("_2fa"), "{}").text()).contains("nothing was sent"));
    remote.start();
    assertThat(run(tools.get("_2fa"), "{}")).isEqualTo(Outcome.text("a ran 2fa"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "stdio"})
  void aResultOverTheLimitFailsAndTheNextCallWorks(String transport) {
    Map<String, Tool> tools = connect(transport);

    Outcome flood = run(tools.get("flood"), "{}");

    assertThat(flood.failed()).isTrue();
    assertThat(flood.text()).contains(String.valueOf(McpAddress.MAX_MESSAGE_BYTES));
    assertThat(run(tools.get("_2fa"), "{}")).isEqualTo(Outcome.text("a ran 2fa"));
  }

  @Test
  void aProcessAndItsChildrenEndWithPleat(@TempDir Path path) {
    List<ProcessHandle> family;
    try (AgentFolder other = new AgentFolder(path)) {
      Map<String, Tool> tools = other.read("mcp: {crm: {" + COMMAND + "}}").tools();
      family =
          Stream.of(status(tools).get("pid").asText(), run(tools.get("fork"), "{}").text())
              .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
              .toList();
      assertThat(family).allMatch(McpToolsTest::runs);
    }

    await().atMost(PATIENCE).until(() -> family.stream().noneMatch(McpToolsTest::runs));
  }

  /** An orphan that has ended counts as alive until it is reaped, but has no command. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  private Map<String, Tool> connect(String transport) {
    String server = COMMAND + ", env: {LABEL: a, TOKEN: '${TOKEN}'}";
    if (transport.equals("http")) {
      remote = new NodeServer(List.of(PROGRAM), Map.of("LABEL", "a", "TOKEN", "tok-123456"));
      server = "url: '" + remote.url() + "/mcp?v=1', headers: {Authorization: '${TOKEN}'}";
    }
    return folder.read("mcp: {crm: {" + server + "}}").tools();
  }

  private static JsonNode status(Map<String, Tool> tools) {
    return Json.read(run(tools.get("status"), "{}").text(), JsonNode.class);
  }
}
