package dev.pleat.api;

import static dev.pleat.api.Desk.SERVER;
import static dev.pleat.testing.Script.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real {@code @ag-ui/client} from npm. */
class StockClientIT {
  private final Script model = Desk.script();
  private final String id = UUID.randomUUID().toString();

  private void scriptAFoldedApprovedTurn() {
    // In one piece, so that its reasoning is sent before its text.
    model.thenStream(
        prompt ->
            Multi.createFrom()
                .item(
                    new Reply(
                        "Reading it. ",
                        List.of(call("table", "{'seed':1}"), call("delegate", "{'task':'Count'}")),
                        TextNode.valueOf("The table first."),
                        false,
                        null)));
    model.then(call("query_result", "{'result':'r0'}")).then("I counted.");
    model.then(
        call("pin_constraint", "{'quote':'Refund it'}"),
        call("phase_handoff", "{'next_phase':'act','artifacts':[{'key':'k','text':'v'}]}"));
    model.then(call("refund", "{}")).then("It is refunded.");
  }

  private JsonNode client(String... arguments) throws IOException, InterruptedException {
    Process node =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of("node", "src/test/js/stock-client.js"), Stream.of(arguments))
                    .toList())
            .redirectErrorStream(true)
            .start();
    node.onExit()
        .orTimeout(40, TimeUnit.SECONDS)
        .exceptionally(late -> node.destroyForcibly())
        .getNow(node);
    String output = new String(node.getInputStream().readAllBytes(), UTF_8);
    assertThat(node.waitFor()).as(output).isZero();
    JsonNode result = Json.read(output, JsonNode.class);
    assertThat(result.path("complaints")).isEmpty();
    assertThat(said(result.path("messages")))
        .containsExactlyInAnyOrderElementsOf(
            said(SERVER.json("/v1/threads/" + id).path("messages")));
    return result;
  }

  private static List<String> said(JsonNode messages) {
    return messages
        .valueStream()
        .filter(message -> !message.path("role").asText().equals("activity"))
        .map(message -> message.path("id").asText() + ": " + message.path("content").asText())
        .toList();
  }

  @Test
  void itRunsAFoldedToolUsingApprovedTurnOverSse() throws Exception {
    scriptAFoldedApprovedTurn();
    JsonNode result = client("sse", SERVER.url() + "/v1/agents/desk/run", id);

    assertThat(result.path("outcomes"))
        .extracting(JsonNode::asText)
        .containsExactly("interrupt", "success");
    assertThat(result.path("messages").toString())
        .contains("It is refunded.", "I counted.", "The table first.");
    assertThat(result.at("/state/phase").asText()).isEqualTo("act");
    assertThat(result.at("/state/constraints/0/quote").asText()).isEqualTo("Refund it.");
  }

  @Test
  void itAcceptsTheSocketsEventsAlsoForRetryCancelAndFailure(@TempDir Path folder)
      throws Exception {
    scriptAFoldedApprovedTurn();
    CompletableFuture<Boolean> seen = new CompletableFuture<>();
    Multi<Chunk> end =
        Uni.createFrom()
            .completionStage(seen)
            .onItem()
            .transformToMulti(any -> Multi.createFrom().empty());
    model.thenStream(
        prompt ->
            Multi.createBy()
                .concatenating()
                .streams(
                    Multi.createFrom()
                        .<Chunk>items(
                            new Chunk.Reasoning("Hmm"),
                            new Chunk.Text("A false start"),
                            new Chunk.Arguments(0, "refund", "{\"doomed")),
                    end));
    model
        .then("A true one.")
        .thenStream(prompt -> Script.stalling("Stop me"))
        .then(call("refund", "{'again':true}"));
    model.thenStream(
        prompt -> Multi.createFrom().failure(new ModelFailure(ModelFailure.Kind.PERMANENT, "No.")));
    try (ThreadClient socket = Desk.open(id)) {
      socket.approve(socket.say("Refund it."));
      socket.post("Retry.");
      socket.until("TOOL_CALL_ARGS");
      seen.complete(true);
      socket.run();
      socket.post("Cancel.");
      socket.until("TEXT_MESSAGE_CONTENT");
      socket.cancel();
      socket.run();
      socket.say("Cancel while it waits.");
      socket.cancel();
      socket.run();
      socket.say("Fail.");
      assertThat(socket.all().ofType("SUBAGENT_FINISHED")).hasSize(1);
      Files.writeString(folder.resolve("frames.json"), Json.write(socket.all().all()));
    }
    JsonNode result = client("frames", folder.resolve("frames.json").toString());

    assertThat(result.path("outcomes"))
        .extracting(JsonNode::asText)
        .containsExactly(
            "interrupt",
            "success",
            "success",
            "cancelled",
            "interrupt",
            "cancelled",
            "model_failed");
    assertThat(result.path("messages").toString())
        .contains("A true one.", "Stop me")
        .doesNotContain("A false start", "doomed");
  }

  @Test
  void itRunsAFrontEndToolAndKeepsItsOwnState() throws Exception {
    model.then(call("pick_colour", "{}"), call("table", "{'seed':1}")).then("It is teal.");

    JsonNode result = client("tools", SERVER.url() + "/v1/agents/desk/run", id);

    assertThat(result.path("outcomes"))
        .extracting(JsonNode::asText)
        .containsExactly("success", "success");
    assertThat(result.at("/state/cart/0").asText()).isEqualTo("tea");
    assertThat(Prompts.results(model.last()))
        .extracting(Message.ToolResult::tool)
        .containsExactly("pick_colour", "table");
    assertThat(Prompts.results(model.last()).get(0).text()).isEqualTo("Teal");
    assertThat(model.prompts())
        .extracting(Prompt::system)
        .hasSize(2)
        .allSatisfy(
            system ->
                assertThat(system)
                    .contains("The open page: /checkout")
                    .endsWith("Its state: {\"cart\":[\"tea\"]}"));
  }

  @Test
  void itDropsAWithdrawnReplyOfALongThreadWithoutBeingSentTheThreadAgain(@TempDir Path folder)
      throws Exception {
    CompletableFuture<Boolean> seen = new CompletableFuture<>();
    Multi<Chunk> cut =
        Uni.createFrom()
            .completionStage(seen)
            .onItem()
            .transformToMulti(any -> Multi.createFrom().empty());
    model
        .then("Read.")
        .thenStream(
            prompt ->
                Multi.createBy()
                    .concatenating()
                    .streams(Multi.createFrom().<Chunk>item(new Chunk.Text("A false start")), cut))
        .then("A true one.");
    try (ThreadClient socket = Desk.open(id)) {
      socket.say("word ".repeat(60_000));
      socket.post("Retry.");
      socket.until("TEXT_MESSAGE_CONTENT");
      seen.complete(true);
      assertThat(Json.write(socket.run().all())).hasSizeLessThan(5_000).contains("pleat.withdrawn");
      Files.writeString(folder.resolve("frames.json"), Json.write(socket.all().all()));
    }

    assertThat(
            client("frames", folder.resolve("frames.json").toString()).path("messages").toString())
        .contains("A true one.")
        .doesNotContain("A false start");
  }
}
