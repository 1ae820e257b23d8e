package dev.pleat.api;

import static dev.pleat.api.Desk.MODELS;
import static dev.pleat.api.Desk.SERVER;
import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.testing.Frames;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SocketIT {
  private final Script model = Desk.script();
  private final String id = UUID.randomUUID().toString();
  private final ThreadClient client = Desk.open(id);

  @AfterEach
  void theProviderRefusedNothing() {
    client.close();
    assertThat(MODELS.refusals()).isEmpty();
  }

  @Test
  void twoHundredRunsFinishAgainstAServerThatHoldsEveryReplyUntilAllHaveArrived() {
    AtomicInteger arrived = new AtomicInteger();
    CompletableFuture<Boolean> all = new CompletableFuture<>();
    model.otherwiseStream(
        prompt -> {
          if (arrived.incrementAndGet() == 200) {
            all.complete(true);
          }
          return Uni.createFrom()
              .completionStage(all::copy)
              .onItem()
              .transformToMulti(
                  go ->
                      Script.streamed(Script.text("You said " + prompt.messages().get(0).text())));
        });
    List<ThreadClient> clients =
        IntStream.range(0, 200).mapToObj(n -> Desk.open(id + "-" + n)).toList();
    IntStream.range(0, 200).forEach(n -> clients.get(n).post("number " + n));

    for (int n = 0; n < 200; n++) {
      Frames run = clients.get(n).run();
      assertThat(run.text()).isEqualTo("You said number " + n);
      assertThat(run.outcome()).isEqualTo("success");
      clients.get(n).close();
    }
  }

  @Test
  void cancelClosesTheProvidersConnectionBeforeAndAfterTheFirstToken() {
    model
        .thenStream(prompt -> Multi.createFrom().nothing())
        .thenStream(prompt -> Script.stalling("So far"));
    client.post("One.");
    await().until(() -> model.prompts().size() == 1);
    client.cancel();
    assertThat(client.run().outcome()).isEqualTo("cancelled");

    client.post("Two.");
    client.until("TEXT_MESSAGE_CONTENT");
    client.cancel();
    assertThat(client.run().all())
        .extracting(frame -> frame.path("type").asText())
        .containsSubsequence("TEXT_MESSAGE_END", "STEP_FINISHED", "RUN_FINISHED");

    await().until(() -> MODELS.closedByClient() == 2);
    assertThat(client.say("Three.").text()).isEqualTo("Done.");
  }

  @Test
  void aCutStreamIsNeverTakenForAnAnswer() {
    model.otherwiseStream(prompt -> Multi.createFrom().item(new Chunk.Text("The total is 4")));
    Frames run = client.say("Total?");

    assertThat(run.outcome()).isEqualTo("model_failed");
    assertThat(model.prompts()).hasSize(4);
    assertThat(run.ofType("MESSAGES_SNAPSHOT")).hasSameSizeAs(run.ofType("TEXT_MESSAGE_START"));
    assertThat(SERVER.json("/v1/threads/" + id).path("messages").toString())
        .contains("Total?")
        .doesNotContain("The total is");
  }

  @Test
  void aPingGetsAPong() {
    client.send("{\"type\":\"ping\"}");
    assertThat(client.next()).hasToString("{\"type\":\"pong\"}");
  }

  @Test
  void badFramesGetAClearErrorAndLeaveTheThreadUsable() {
    Map<String, String> errors = new LinkedHashMap<>();
    errors.put("not json", "whose type is message, resume");
    errors.put("[]", "whose type is message, resume");
    errors.put("[".repeat(5_000), "whose type is message, resume");
    errors.put("{'type':'dance'}", "whose type is message, resume");
    errors.put("{'type':'message','text':'Hi'}", "needs an id");
    errors.put("{'type':'message','id':'1','text':' '}", "not blank");
    errors.put(
        "{'type':'message','id':'1','text':'" + "x".repeat(500_001) + "'}", "at most 500000");
    errors.put(
        "{'type':'resume','resume':[{'interruptId':'r1','status':'resolved','payload':{'approved':'yes'}}]}",
        "true or false");
    errors.put(
        "{'type':'resume','resume':[{'interruptId':'r1','status':'cancelled'}]}",
        "Nothing in this thread is waiting");
    errors.forEach(
        (frame, error) -> {
          client.send(frame.replace('\'', '"'));
          assertThat(client.next().path("message").asText()).contains(error);
        });

    assertThat(client.say("Hello.").text()).isEqualTo("Done.");
  }

  @Test
  void anUnknownToolInvalidArgumentsAndAFailingToolEachGiveAClearError() {
    model.then(call("nothing", "{}"), call("table", "{'seed':'x'}"), call("broken", "{}"));
    Frames run = client.say("Go.");

    assertThat(run.toolUses())
        .allMatch(Frames.ToolUse::failed)
        .extracting(Frames.ToolUse::result)
        .satisfiesExactly(
            text -> assertThat(text).contains("Unknown tool nothing"),
            text -> assertThat(text).contains("$.seed", "integer expected"),
            text -> assertThat(text).contains("500", "The disk is on fire"));
    assertThat(run.outcome()).isEqualTo("success");
  }

  @Test
  void aClientResumesInTheMiddleOfAMessageAndAnotherGetsTheThreadSoFar() {
    CompletableFuture<Boolean> go = new CompletableFuture<>();
    Multi<Chunk> rest =
        Uni.createFrom()
            .completionStage(go)
            .onItem()
            .transformToMulti(
                any ->
                    Multi.createFrom()
                        .items(
                            new Chunk.Text("second half."),
                            Script.text("First half, second half.")));
    model.thenStream(
        prompt ->
            Multi.createBy()
                .concatenating()
                .streams(Multi.createFrom().<Chunk>item(new Chunk.Text("First half, ")), rest));
    client.post("Go.");
    String cursor = client.until("TEXT_MESSAGE_CONTENT").cursor();
    client.close();

    try (ThreadClient resumed = ThreadClient.resume(SERVER, id, cursor);
        ThreadClient late = Desk.open(id)) {
      assertThat(
              late.until("TEXT_MESSAGE_CONTENT")
                  .all()
                  .get(0)
                  .at("/input/messages/0/content")
                  .asText())
          .isEqualTo("Go.");
      go.complete(true);
      Frames after = resumed.run();
      late.run();
      assertThat(after.text()).isEqualTo("second half.");
      assertThat(after.ofType("TEXT_MESSAGE_START")).isEmpty();
      assertThat(late.all().text()).isEqualTo("First half, second half.");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nonsense", "900.1.0.abc", "1.1.0.abc"})
  void aCursorThatIsNotInTheThreadIsToldToStartOver(String cursor) {
    client.say("Hello.");
    try (ThreadClient lost = ThreadClient.resume(SERVER, id, cursor)) {
      assertThat(lost.next().path("code").asText()).isEqualTo("start_over");
    }
  }

  @Test
  void aRepeatedMessageIsAcknowledgedAndRunsOnceAndALongOneIsTakenWhole() {
    String frame =
        Json.object()
            .put("type", "message")
            .put("id", "same")
            .put("text", Samples.words(1, 30_000))
            .toString();
    client.send(frame);
    client.run();
    client.send(frame);
    assertThat(client.until("accepted").last().path("id").asText()).isEqualTo("same");
    client.say("Next.");

    assertThat(model.prompts()).hasSize(2);
    assertThat(SERVER.get("/v1/threads/" + id + "/results/m1").body())
        .isEqualTo(Samples.words(1, 30_000));
  }

  @Test
  void anUnknownAgentOrAnotherThanTheThreadsIsRefused() {
    client.say("Hello.");
    try (ThreadClient unknown = ThreadClient.open(SERVER, "nobody", "new");
        ThreadClient other = ThreadClient.open(SERVER, "launchpad", id)) {
      assertThat(unknown.next().path("message").asText()).contains("no agent nobody", "desk");
      assertThat(other.next().path("message").asText()).contains("belongs to the agent desk");
    }
  }
}
