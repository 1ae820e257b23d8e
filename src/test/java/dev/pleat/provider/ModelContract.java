package dev.pleat.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.model.Overrides;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.model.Usage;
import dev.pleat.testing.HeldTimer;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.SampleFiles;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Outcome;
import io.quarkus.arc.Arc;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import io.vertx.core.Vertx;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What every adapter does, on real sockets, against a server that speaks its API strictly. */
@Tag("inside-jvm")
@ExtendWith(InsideQuarkus.class)
abstract class ModelContract implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(30);
  static final Prompt HELLO = prompt(new Message.User("Hello"));

  private final ModelServer.Api api;
  private final BiFunction<Vertx, Endpoint, Model> adapter;
  private ModelServer server;

  ModelContract(ModelServer.Api api, BiFunction<Vertx, Endpoint, Model> adapter) {
    this.api = api;
    this.adapter = adapter;
  }

  @Test
  void streamsTheTextAndThenTheWholeReply() {
    Reply reply =
        new Reply(
            "Grüße, 世界 🧵",
            List.of(new ToolCall("a", "find", "{\"q\":\"ü\"}"), new ToolCall("b", "find", "{}")),
            null,
            false,
            new Usage(1200, 1000, 150, 30, 20));
    Chunk[] chunks = {new Chunk.Text("Grüße, "), new Chunk.Text("世界 🧵"), reply};

    List<Chunk> got = all(answering(chunks), HELLO);

    assertThat(got)
        .filteredOn(chunk -> !(chunk instanceof Chunk.Arguments))
        .containsExactly(chunks);
    assertThat(got)
        .filteredOn(chunk -> chunk instanceof Chunk.Arguments piece && !piece.text().isEmpty())
        .containsExactly(
            new Chunk.Arguments(0, "find", "{\"q\""),
            new Chunk.Arguments(0, "find", ":\"ü\"}"),
            new Chunk.Arguments(1, "find", "{"),
            new Chunk.Arguments(1, "find", "}"));
  }

  @Test
  void aCallersModelAndSettingsReachTheProviderInItsOwnTerms() {
    ObjectNode fields =
        Json.read(
            "{\"temperature\":0.5,\"tool_choice\":{\"type\":\"function\",\"function\":{\"name\":\"find\"}},\"parallel_tool_calls\":false}",
            ObjectNode.class);
    Overrides chosen =
        new Overrides(ModelServer.OTHER_MODEL, Overrides.Api.CHAT, fields, List.of(), null);

    all(answering(Reply.of("Done", List.of())).with(chosen), HELLO);

    JsonNode sent = server().requests().get(server().requests().size() - 1).body();
    assertThat(sent.path("model").asText()).isEqualTo(ModelServer.OTHER_MODEL);
    assertThat(sent.path("temperature").asDouble()).isEqualTo(0.5);
    assertThat(sent.path("tool_choice").toString().replace('"', '\''))
        .isEqualTo(
            switch (api) {
              case OPENAI -> "{'type':'function','function':{'name':'find'}}";
              case OPENAI_RESPONSES -> "{'name':'find','type':'function'}";
              case ANTHROPIC -> "{'type':'tool','name':'find','disable_parallel_tool_use':true}";
            });
  }

  @Test
  void thePromptArrivesAsItWasGiven() {
    Prompt prompt =
        prompt(
            new Message.User("Notes so far"),
            new Message.User("Find \"Zoë\" 🧵"),
            new Message.Assistant(
                "Looking.",
                List.of(new ToolCall("a", "find", "{\"q\":1.50}"), new ToolCall("b", "find", "{}")),
                null),
            new Message.ToolResult("a", "find", "", false),
            new Message.ToolResult("b", "find", "No query.", true),
            new Message.User("And quickly"));

    all(answering(Reply.of("Done", List.of())), prompt);

    assertThat(server().prompts()).containsExactly(prompt);
  }

  @Test
  void imagesAndPdfsArriveAsSuchFromAMessageAndFromResults() {
    Media photo = SampleFiles.png("", 1).storedAs("m1.f1");
    Media paper = SampleFiles.pdf("", 2).storedAs("m1.f2");
    Media shot = SampleFiles.png("", 2).storedAs("r1.f1");
    Media report = SampleFiles.pdf("", 1).storedAs("r2.f1");

    all(
        answering(Reply.of("Done", List.of())),
        prompt(
            new Message.User("Look", List.of(photo, paper)),
            new Message.Assistant(
                "",
                List.of(new ToolCall("a", "find", "{}"), new ToolCall("b", "find", "{}")),
                null),
            new Message.ToolResult("a", "find", "A shot", false, List.of(shot)),
            new Message.ToolResult("b", "find", "Half a report", true, List.of(report))));

    assertThat(server().refusals()).isEmpty();
    assertThat(Prompts.media(server().prompts().get(0)))
        .map(Media::dataUrl)
        .containsExactly(photo.dataUrl(), paper.dataUrl(), shot.dataUrl(), report.dataUrl());
  }

  @Test
  void aModelThatCannotSeeGetsANoteAndIsNotSentAnImageAgain() {
    Model model = answering(Reply.of("Done", List.of()));
    Prompt prompt =
        prompt(new Message.User("Look", List.of(SampleFiles.png("", 1).storedAs("m1.f1"))));
    refuseOnce("No endpoints found that support image input");

    all(model, prompt);
    all(model, prompt);

    assertThat(server().prompts()).map(each -> Prompts.media(each).size()).containsExactly(1, 0, 0);
    assertThat(Prompts.text(server().prompts().get(2)))
        .contains("m1.f1 is not shown: this model cannot see images");
  }

  @Test
  void aModelThatIsSetToTakeNoPdfsStillGetsImages() {
    Model model = ((Adapter) model()).assuming(Set.of(Quirk.NO_PDFS));
    Media photo = SampleFiles.png("", 1);

    all(
        model,
        prompt(
            new Message.User(
                "Look",
                List.of(SampleFiles.pdf("", 1).storedAs("m1.f1"), photo.storedAs("m1.f2")))));

    assertThat(Prompts.media(server().prompts().get(0))).containsExactly(photo);
    assertThat(Prompts.text(server().prompts().get(0)))
        .contains("m1.f1 is not shown: this model cannot read PDFs");
  }

  @Test
  void aFileThatIsRefusedForAnotherReasonIsLeftOutOfThatCallAlone() {
    Model model = answering(Reply.of("Done", List.of()));
    Prompt prompt =
        prompt(new Message.User("Look", List.of(SampleFiles.png("", 1).storedAs("m1.f1"))));
    refuseOnce("Could not process image");

    all(model, prompt);
    all(model, prompt);

    assertThat(server().prompts()).map(each -> Prompts.media(each).size()).containsExactly(1, 0, 1);
    assertThat(Prompts.text(server().prompts().get(1))).contains("the provider refused an image");
  }

  @Test
  void aThreadIsNotSpoiledByAnEmptyReplyOrAMadeUpToolName() {
    Prompt prompt =
        new Prompt(
            Prompt.Purpose.WORK,
            "",
            List.of(new ToolSpec("bare", "", Json.object())),
            List.of(
                new Message.User("One"),
                new Message.Assistant(" \n", List.of(), null),
                new Message.User("Two"),
                new Message.Assistant("Well.", List.of(), null),
                new Message.Assistant("", List.of(new ToolCall("f.x:0", "a.b <c>", "{}")), null),
                new Message.ToolResult("f.x:0", "a.b <c>", "No such tool.", true)),
            100);

    assertThat(reply(answering(Reply.of("Fine", List.of())), prompt).text()).isEqualTo("Fine");
  }

  @Test
  void reasoningGoesBackWithItsMessageAndIsStreamedApartFromTheText() {
    List<ToolCall> calls = List.of(new ToolCall("a", "find", "{}"));
    Model model = answering(new Reply("", calls, TextNode.valueOf("Hmm, so…"), false, null));
    List<Chunk> chunks = all(model, HELLO);
    assertThat(chunks)
        .startsWith(new Chunk.Reasoning("Hmm,"), new Chunk.Reasoning(" so…"))
        .noneMatch(Chunk.Text.class::isInstance);
    JsonNode logged =
        Json.read(Json.write(((Reply) chunks.get(chunks.size() - 1)).opaque()), JsonNode.class);

    all(
        model,
        prompt(
            HELLO.messages().get(0),
            new Message.Assistant("", calls, logged),
            new Message.ToolResult("a", "find", "[]", false)));

    assertThat(server().prompts().get(1).messages().get(1))
        .isEqualTo(new Message.Assistant("", calls, TextNode.valueOf("Hmm, so…")));
  }

  /** A model that reasons for 3,000 tokens and calls a tool, so many times. */
  private void reasonInSteps(int steps) {
    Script script = new Script();
    for (int n = 0; n < steps; n++) {
      script.then(
          new Reply(
              "",
              List.of(Script.call("fetch", "{'n':" + n + "}")),
              TextNode.valueOf("Thought " + n),
              false,
              new Usage(1, 0, 0, 3_020, 3_000)));
    }
    server().answerWith(script);
  }

  /** Each call was charged for exactly the reasoning that reached the server. */
  private void assertChargedForWhatWasSent(TestEngine thread) {
    assertThat(server().refusals()).isEmpty();
    assertThat(thread.events(Event.CallStarted.class))
        .map(call -> call.tokens().conversation() / 3_000)
        .isEqualTo(server().prompts().stream().map(prompt -> thoughts(prompt).size()).toList());
  }

  private static List<String> thoughts(Prompt prompt) {
    return prompt.messages().stream()
        .map(message -> message instanceof Message.Assistant reply ? reply.opaque() : null)
        .filter(Objects::nonNull)
        .map(JsonNode::asText)
        .toList();
  }

  @Test
  void oldReasoningMakesRoomBeforeAnyStepDoesAndTheLatestAlwaysGoesBack() {
    reasonInSteps(20);
    TestAgent agent =
        new TestAgent()
            .tool(
                "fetch",
                call ->
                    Outcome.text("Seen.")
                        .withFiles(List.of(Media.of("", SampleFiles.image("png", 9, 9, 1)))));
    try (TestEngine thread = agent.on(model())) {
      thread.say("Think.");

      assertThat(thread.events(Event.ReasoningDropped.class)).hasSizeBetween(2, 4);
      assertThat(thread.events(Event.Compacted.class)).isEmpty();
      for (int n = 0; n < 20; n++) {
        assertThat(thoughts(server().prompts().get(n + 1))).endsWith("Thought " + n);
      }
      assertChargedForWhatWasSent(thread);
    }
  }

  @Test
  void reasoningIsNotChargedForOnceAnEditOrAnotherModelKeepsItFromBeingSent() {
    reasonInSteps(2);
    ThreadStore store = Stores.embedded();
    TestAgent agent = new TestAgent().tool("fetch", call -> Outcome.text("Seen."));
    Model other =
        adapter.apply(
            vertx(),
            new Endpoint(
                URI.create(server().url()),
                ModelServer.OTHER_MODEL,
                ModelServer.KEY,
                Json.object()));
    try (TestEngine thread =
        new TestEngine(store, agent.build(), model(), other, TestEngine.LIMITS, "t")) {
      thread.say("Think.");
      thread.send(new Input.Say("pin", "Be brief.", true));
    }

    try (TestEngine thread =
        new TestEngine(
            store, agent.instructions("Help.").build(), other, other, TestEngine.LIMITS, "t")) {
      thread.say("And now?");

      assertThat(thoughts(server().prompts().get(2))).hasSize(2);
      assertThat(thoughts(server().prompts().get(4))).isEmpty();
      assertChargedForWhatWasSent(thread);
    }
  }

  @Test
  void argumentsThatWereCutComeAsTheyAreInATruncatedReply() {
    Reply cut = new Reply("", List.of(new ToolCall("a", "find", "{\"q\":\"lap")), null, true, null);

    assertThat(reply(answering(cut), HELLO)).isEqualTo(cut);
  }

  @Test
  void cancelBeforeTheResponseHasBegunClosesTheConnection() {
    Model model = answering(Multi.createFrom().nothing());
    AssertSubscriber<Chunk> reader = subscribe(model);
    await().atMost(PATIENCE).until(() -> server().prompts().size() == 1);

    reader.cancel();

    await().atMost(PATIENCE).until(() -> server().closedByClient() == 1);
  }

  @Test
  void cancelInMidReplyClosesTheConnection() {
    AssertSubscriber<Chunk> reader = subscribe(answering(afterAWord(Multi.createFrom().nothing())));

    reader.awaitItems(1, PATIENCE).cancel();

    await().atMost(PATIENCE).until(() -> server().closedByClient() == 1);
  }

  @Test
  void cancelWhileConnectingLeavesNoRequestOpen() {
    Model model = answering(Multi.createFrom().nothing());
    for (int i = 0; i < 50; i++) {
      subscribe(model).cancel();
    }
    subscribe(model, prompt(new Message.User("Last")));
    await().atMost(PATIENCE).until(() -> server().prompts().toString().contains("Last"));

    await()
        .atMost(PATIENCE)
        .until(() -> server().prompts().size() - server().closedByClient() == 1);
  }

  @Test
  void aThousandStreamsWaitAtOnceWithNoThreadOfTheirOwn() {
    CompletableFuture<Chunk> release = new CompletableFuture<>();
    Model model = answering(Multi.createFrom().completionStage(release::copy));
    int threads = ManagementFactory.getThreadMXBean().getThreadCount();

    List<AssertSubscriber<Chunk>> readers =
        Stream.generate(() -> subscribe(model)).limit(1000).toList();
    await().atMost(PATIENCE).until(() -> server().prompts().size() == 1000);
    assertThat(ManagementFactory.getThreadMXBean().getThreadCount()).isLessThan(threads + 50);

    Reply reply = Reply.of("", List.of());
    release.complete(reply);
    readers.forEach(reader -> reader.awaitCompletion(PATIENCE).assertItems(reply));
  }

  @Test
  void aCutStreamIsAFailureAndNotAnAnswer() {
    ModelFailure failure = failure(answering(new Chunk.Text("The answer is")));

    assertThat(failure.kind()).isEqualTo(Kind.TEMPORARY);
    assertThat(failure).hasMessageContaining("cut off");
  }

  @Test
  void aFailureKeepsItsKindAndTheProvidersWordsBeforeAndInsideAStream() {
    for (Kind kind : Kind.values()) {
      Multi<Chunk> failing = Multi.createFrom().failure(new ModelFailure(kind, "Ça ne va pas."));
      for (Multi<Chunk> answer : List.of(failing, afterAWord(failing))) {
        ModelFailure failure = failure(answering(answer));

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure).hasMessageEndingWith("Ça ne va pas.");
      }
    }
    assertThat(server().requests()).hasSize(2 * Kind.values().length);
  }

  @Test
  void aRateLimitSaysHowLongToWait() {
    ModelFailure limit = new ModelFailure(Kind.TEMPORARY, "Slow down.", Duration.ofSeconds(7));

    assertThat(failure(answering(Multi.createFrom().failure(limit))).retryAfter())
        .contains(Duration.ofSeconds(7));
  }

  @Test
  void aRateLimitThatAsksForFortySecondsEndsInAnAnswerOnceTheyHavePassed() {
    String body = "{\"error\":{\"message\":\"Slow down.\",\"details\":[{\"retryDelay\":\"40s\"}]}}";
    server().answerOnce(response -> response.setStatusCode(429).end(body));

    try (HeldTimer timer = new HeldTimer(Duration.ofSeconds(40));
        TestEngine thread = new TestAgent().on(model())) {
      thread.post(new Input.Say("m", "Hello", false));
      Runnable fortySecondsPass = timer.await();
      assertThat(server().requests()).hasSize(1);

      fortySecondsPass.run();
      thread.rest();

      assertThat(thread.answer()).isEqualTo("Fine");
      assertThat(server().requests()).hasSize(2);
    }
  }

  /** What keeps {@link LlamaCppIT} from skipping a check where the adapter is at fault. */
  @Test
  void theWireTapFailsATestWhoseAdapterDropsAToolCall() {
    answering(
        Reply.of("", List.of(new ToolCall("a", "find", "{}"), new ToolCall("b", "find", "{}"))));
    try (WireTap tap = new WireTap(URI.create(server().url()))) {
      Model model =
          adapter.apply(
              vertx(), endpoint(ModelServer.KEY, Json.object()).at(URI.create(tap.url() + "/v1")));

      tap.assertNoCallDropped(reply(model, HELLO).calls().stream().map(ToolCall::name).toList());

      for (List<String> seen : List.of(List.<String>of(), List.of("find"))) {
        reply(model, HELLO);
        assertThatThrownBy(() -> tap.assertNoCallDropped(seen)).isInstanceOf(AssertionError.class);
      }
    }
  }

  @Test
  void anOverflowInAPlainBodyWithStatus200IsRecognised() {
    server()
        .answerOnce(
            response ->
                response
                    .putHeader("Content-Type", "application/json")
                    .end("{\n \"error\": {\"message\": \"Input is too long.\"}\n}"));

    assertThat(failure(model()).kind()).isEqualTo(Kind.OVERFLOW);
  }

  @Test
  void theKeyIsTakenOutOfAnErrorThatQuotesIt() {
    server().answerOnce(response -> response.setStatusCode(403).end("Bad key " + ModelServer.KEY));

    ModelFailure failure = failure(model());

    assertThat(failure.kind()).isEqualTo(Kind.PERMANENT);
    assertThat(failure).hasMessage("The model's provider answered 403: Bad key [key]").hasNoCause();
  }

  @Test
  void aRedirectIsNotFollowed() {
    server()
        .answerOnce(
            response -> response.setStatusCode(303).putHeader("Location", server().url()).end());

    assertThat(failure(model())).hasMessage("The model's provider answered 303.");
    assertThat(server().requests()).hasSize(1);
  }

  @Test
  void aServerThatHangsUpUnansweredIsNamed() {
    server().answerOnce(response -> response.reset());

    ModelFailure failure = failure(model());

    assertThat(failure.kind()).isEqualTo(Kind.TEMPORARY);
    assertThat(failure)
        .hasMessageStartingWith("No answer from the model at http://127.0.0.1:")
        .hasMessageContaining("closed");
  }

  @Test
  void withNoKeyNoneIsSent() {
    assertThat(failure(model(null, Json.object()))).hasMessageContaining("401");

    assertThat(server().requests().get(0).headers().names())
        .noneMatch(name -> name.matches("(?i)authorization|.*key"));
  }

  @Test
  void optionsJoinTheRequest() {
    all(model(ModelServer.KEY, Json.object().put("service_tier", "auto")), HELLO);

    assertThat(server().requests().get(0).body().path("service_tier").asText()).isEqualTo("auto");
  }

  @Test
  void extraHeadersAreSentReplaceTheAdaptersAndStayOutOfErrors() {
    Map<String, String> headers =
        Map.of("api-key", "gateway-secret", "authorization", "Bearer " + ModelServer.KEY);
    Model model =
        adapter.apply(
            vertx(),
            new Endpoint(
                URI.create(server().url()), ModelServer.MODEL, "other", Json.object(), headers));
    server().answerOnce(response -> response.setStatusCode(403).end("Not gateway-secret"));

    assertThat(failure(model)).hasMessageEndingWith("Not [header]");
    assertThat(server().requests().get(0).headers().get("api-key")).isEqualTo("gateway-secret");
    assertThat(server().requests().get(0).headers().getAll("Authorization")).hasSize(1);
  }

  @Test
  void callsShareConnectionsAndNoneIsClosedUnderAnother() {
    Model model = model();
    server().answerOnce(response -> response.setStatusCode(429).end("Later."));
    failure(model);

    List<Chunk> chunks =
        Multi.createFrom()
            .range(0, 200)
            .onItem()
            .transformToMulti(n -> model.stream(HELLO))
            .merge(4)
            .collect()
            .asList()
            .await()
            .atMost(PATIENCE);

    assertThat(chunks).filteredOn(Reply.class::isInstance).hasSize(200);
    assertThat(server().connections()).isLessThan(20);
  }

  @Test
  void aSilentConnectionIsClosedBeforeOrInsideAReply() {
    for (Multi<Chunk> answer :
        List.of(Multi.createFrom().<Chunk>nothing(), afterAWord(Multi.createFrom().nothing()))) {
      Multi<Chunk> stream = answering(answer).stream(HELLO, Duration.ofMillis(250));

      ModelFailure failure =
          catchThrowableOfType(
              ModelFailure.class, () -> stream.collect().last().await().atMost(PATIENCE));

      assertThat(failure).hasMessageContaining("sent nothing");
      assertThat(failure.kind()).isEqualTo(Kind.TEMPORARY);
    }
    await().atMost(PATIENCE).until(() -> server().closedByClient() == server().prompts().size());
  }

  @Test
  void keepAliveCommentsAreNotSilence() {
    server()
        .answerOnce(
            response -> {
              Vertx loop = Vertx.currentContext().owner();
              response.setChunked(true);
              long pings = loop.setPeriodic(20, id -> response.write(":\n\n"));
              loop.setTimer(
                  1_000,
                  id -> {
                    loop.cancelTimer(pings);
                    response.end();
                  });
            });
    Multi<Chunk> stream = model().stream(HELLO, Duration.ofMillis(400));

    assertThatThrownBy(() -> stream.collect().last().await().atMost(PATIENCE))
        .hasMessageContaining("cut off");
  }

  @Test
  void aSchemaThatProvidersRefuseIsRewritten() {
    JsonNode schema =
        Streams.json(
            "{'anyOf':[{'properties':{'ids':{'type':['array','null']}}},"
                + "{'properties':{'at':{'type':'array','items':[{}]}}}],'not':{'required':['x']}}");
    List<ToolSpec> tools = List.of(new ToolSpec("find", "", schema));

    all(model(), new Prompt(HELLO.purpose(), "", tools, HELLO.messages(), 500));

    assertThat(server().prompts().get(0).tools().get(0).parameters().path("properties")).hasSize(2);
  }

  static Prompt prompt(Message... messages) {
    String schema = "{\"type\":\"object\",\"properties\":{\"q\":{\"type\":\"string\"}}}";
    ToolSpec find = new ToolSpec("find", "Finds things.", Json.read(schema, JsonNode.class));
    return new Prompt(Prompt.Purpose.WORK, "Be brief.", List.of(find), List.of(messages), 500);
  }

  /** Starts on first use, so that the instance which JUnit makes outside Quarkus costs nothing. */
  ModelServer server() {
    if (server == null) {
      Reply fine = Reply.of("Fine", List.of());
      server = ModelServer.start(api, ModelServer.model(prompt -> Multi.createFrom().item(fine)));
    }
    return server;
  }

  Model model() {
    return model(ModelServer.KEY, Json.object());
  }

  private Model model(String key, ObjectNode options) {
    return adapter.apply(vertx(), endpoint(key, options));
  }

  static Vertx vertx() {
    return Arc.container().instance(Vertx.class).get();
  }

  Endpoint endpoint(String key, ObjectNode options) {
    return new Endpoint(URI.create(server().url()), ModelServer.MODEL, key, options);
  }

  void refuseOnce(String message) {
    JsonNode body = Json.object().set("error", Json.object().put("message", message));
    server().answerOnce(response -> response.setStatusCode(400).end(body.toString()));
  }

  /** The text at a JSON pointer in each request so far. */
  List<String> sent(String pointer) {
    return server().requests().stream().map(each -> each.body().at(pointer).asText()).toList();
  }

  Model answering(Chunk... chunks) {
    return answering(Multi.createFrom().items(chunks));
  }

  private Model answering(Multi<Chunk> answer) {
    server().answerWith(ModelServer.model(prompt -> answer));
    return model();
  }

  private static Multi<Chunk> afterAWord(Multi<Chunk> rest) {
    return Multi.createFrom().<Chunk>item(new Chunk.Text("So")).onCompletion().switchTo(rest);
  }

  private static AssertSubscriber<Chunk> subscribe(Model model) {
    return subscribe(model, HELLO);
  }

  private static AssertSubscriber<Chunk> subscribe(Model model, Prompt prompt) {
    return model.stream(prompt).subscribe().withSubscriber(AssertSubscriber.create(Long.MAX_VALUE));
  }

  static List<Chunk> all(Model model, Prompt prompt) {
    return model.stream(prompt).collect().asList().await().atMost(PATIENCE);
  }

  static Reply reply(Model model, Prompt prompt) {
    return (Reply) model.stream(prompt).collect().last().await().atMost(PATIENCE);
  }

  static ModelFailure failure(Model model) {
    return catchThrowableOfType(ModelFailure.class, () -> all(model, HELLO));
  }

  @Override
  public void close() {
    server().close();
  }
}
