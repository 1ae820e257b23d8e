package dev.pleat.api;

import static dev.pleat.api.Desk.MODELS;
import static dev.pleat.api.Desk.SERVER;
import static dev.pleat.testing.ChatCaller.json;
import static dev.pleat.testing.Script.call;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import dev.pleat.testing.ChatCaller;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.SampleFiles;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import dev.pleat.text.Excerpt;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Callers that keep their own loop, and name a provider's model. */
class GatewayIT {
  private final Script model = Desk.script();
  private final String opening = "Begin " + UUID.randomUUID();
  private final ChatCaller caller =
      new ChatCaller(ModelServer.OTHER_MODEL)
          .tool("read", "Reads.")
          .add("system", "Be {context.brief}. ")
          .add("user", opening);

  @AfterEach
  void theProviderRefusedNothing() {
    assertThat(MODELS.refusals()).isEmpty();
  }

  private List<String> seen() {
    return model.last().messages().stream().map(Message::text).toList();
  }

  private static List<String> logged(String thread, String type) {
    return SERVER
        .json("/v1/threads/" + thread + "/export")
        .path("entries")
        .valueStream()
        .map(entry -> entry.path("event"))
        .filter(event -> event.path("type").asText().equals(type))
        .map(event -> event.path("text").asText())
        .toList();
  }

  @Test
  void theProviderGetsTheCallersOwnRequestUnderTheServersKey() {
    model.then(new Reply("Half an", List.of(), null, true, new Usage(120, 100, 0, 7)));
    caller.with("{'temperature':0.25,'seed':7,'max_tokens':7}");
    ((ObjectNode) caller.body.at("/tools/0/function")).put("strict", true);

    assertThat(caller.ask(SERVER, "Authorization", "Bearer mine")).isEqualTo("Half an");

    JsonNode sent = MODELS.requests().get(0).body();
    assertThat(sent.<ObjectNode>deepCopy().retain("model", "temperature", "seed", "max_tokens"))
        .isEqualTo(json("{'model':'other-model','temperature':0.25,'seed':7,'max_tokens':7}"));
    assertThat(sent.at("/tools/0/function/strict").asBoolean()).isTrue();
    assertThat(model.last().system()).isEqualTo("Be {context.brief}. ");
    assertThat(Prompts.tools(model.last())).containsExactly("read");
    assertThat(caller.answer().at("/choices/0/finish_reason").asText()).isEqualTo("length");
    assertThat(caller.answer().at("/usage/total_tokens").asInt()).isEqualTo(127);
    assertThat(caller.answer().at("/usage/prompt_tokens_details/cached_tokens").asInt())
        .isEqualTo(100);
  }

  @Test
  void aLargeResultIsCutAndReadBackUnseenByTheCaller() {
    JsonNode table = Samples.table(1, 3_000);
    model
        .then(call("read", "{}"))
        .then(call("query_result", "{'result':'r1','sql':'SELECT count(*) AS n FROM rows'}"))
        .then("Three thousand.");
    caller.ask(SERVER);
    String thread = caller.thread();

    assertThat(caller.results(table.toString()).ask(SERVER)).isEqualTo("Three thousand.");

    assertThat(caller.answer().toString()).doesNotContain("query_result");
    assertThat(model.lastSeen()).contains("3000");
    assertThat(caller.thread()).isEqualTo(thread);
    JsonNode last = SERVER.json("/v1/threads/" + thread + "/calls").at("/items/2");
    assertThat(last.at("/tokens/total").asInt())
        .isLessThan(32_000)
        .isLessThan(last.path("fullHistory").asInt() / 2);
    assertThat(SERVER.json("/v1/threads/" + thread + "/calls/3/prompt").findValuesAsText("text"))
        .isEqualTo(seen());
  }

  @Test
  void manyToolsAreFoundOnDemandAndLongInstructionsStayWhole() {
    String instructions = Samples.words(1, 40_000);
    ChatCaller large =
        new ChatCaller(ModelServer.OTHER_MODEL)
            .add("system", instructions)
            .add("user", opening)
            .tool("recall", "The caller's own.");
    IntStream.range(0, 300)
        .forEach(
            n -> large.tool("tool_" + n, n == 200 ? "Feeds the zebra." : Samples.words(n, 40)));
    model
        .then(call("find_tools", "{'query':'zebra'}"))
        .then(call("tool_200", "{}"), call("recall", "{}"));

    large.ask(SERVER);

    assertThat(large.answer().findValuesAsText("name")).containsExactly("tool_200", "recall");
    assertThat(Prompts.tools(model.last())).containsExactly("find_tools", "tool_200");
    assertThat(model.last().system()).isEqualTo(instructions);
  }

  @Test
  void newIdsSpacingInstructionsAndDroppedReasoningKeepTheThread() {
    model.thenStream(
        prompt ->
            Multi.createFrom()
                .item(
                    new Reply(
                        "Reading.",
                        List.of(call("read", "{'a':1,'b':2}")),
                        TextNode.valueOf("Hmm."),
                        false,
                        null)));
    caller.ask(SERVER);
    String thread = caller.thread();
    assertThat(caller.answer().at("/choices/0/message/reasoning_content").asText())
        .isEqualTo("Hmm.");
    ObjectNode reply =
        json(
            "{'role':'assistant','content':[{'type':'text','text':'Reading. '}],'tool_calls':[{'id':'mine','function':{'name':'read'}}]}");
    ((ObjectNode) reply.at("/tool_calls/0/function")).put("arguments", "{ \"b\": 2, \"a\": 1 }");
    caller.messages().set(2, reply);
    caller.messages().set(0, json("{'role':'developer','content':'Be long.'}"));

    caller.results("Read.").add("user", "And hurry.").ask(SERVER);

    assertThat(caller.thread()).isEqualTo(thread);
    assertThat(seen()).containsExactly(opening, "Reading.", "Read.", "And hurry.");
    assertThat(model.last().system()).startsWith("Be long.");
    assertThat(((Message.Assistant) model.last().messages().get(1)).opaque())
        .isEqualTo(TextNode.valueOf("Hmm."));
    assertThat(logged(thread, "turn_started")).containsExactly(opening, "And hurry.");
  }

  @Test
  void aRetryAndAnEditEachBranchAndTheFirstThreadGoesOn() {
    model.then("One.").then("Two.").then("Two again.").then("Two, edited.").then("Three.");
    caller.ask(SERVER);
    ChatCaller edited = caller.copy().add("user", "Other.");
    ChatCaller retried = caller.add("user", "More.").copy();
    caller.ask(SERVER);
    String thread = caller.thread();

    assertThat(retried.ask(SERVER)).isEqualTo("Two again.");
    assertThat(seen()).containsExactly(opening, "One.", "More.");
    edited.ask(SERVER);
    assertThat(seen()).containsExactly(opening, "One.", "Other.");
    caller.add("user", "Last.").ask(SERVER);

    assertThat(seen()).containsExactly(opening, "One.", "More.", "Two.", "Last.");
    assertThat(List.of(thread, retried.thread(), edited.thread()))
        .doesNotHaveDuplicates()
        .startsWith(caller.thread());
    assertThat(logged(edited.thread(), "branched")).hasSize(1);
  }

  @Test
  void threadsWithOneBeginningNeverMix() {
    model.otherwise(
        prompt ->
            prompt.messages().size() < 5
                ? Script.calls(new ToolCall("same" + prompt.messages().size(), "read", "{}"))
                : Script.text(
                    Prompts.results(prompt).stream().map(Message::text).collect(joining(" "))));
    List<CompletableFuture<String>> answers =
        IntStream.range(0, 8)
            .mapToObj(
                n ->
                    CompletableFuture.supplyAsync(
                        () -> {
                          ChatCaller own = caller.copy();
                          own.ask(SERVER);
                          own.results("first" + n % 4).ask(SERVER);
                          return own.results("second" + n).ask(SERVER);
                        },
                        job -> new Thread(job).start()))
            .toList();

    assertThat(answers.stream().map(CompletableFuture::join))
        .containsExactlyElementsOf(
            IntStream.range(0, 8).mapToObj(n -> "first" + n % 4 + " second" + n).toList());
  }

  @Test
  void anUnknownHistoryStartsAThreadHoweverItWasTrimmed() {
    ChatCaller trimmed = new ChatCaller(ModelServer.OTHER_MODEL).add("assistant", opening);
    trimmed.messages().add(json("{'role':'tool','tool_call_id':'gone','content':'An orphan.'}"));
    ArrayNode calls =
        trimmed.messages().addObject().put("role", "assistant").putArray("tool_calls");
    IntStream.range(0, 20)
        .forEach(
            n ->
                calls.add(json("{'id':'c" + n + "','function':{'name':'read','arguments':'{}'}}")));
    trimmed.results("Read.").messages().remove(22);

    trimmed.add("user", "Go on.").ask(SERVER);

    assertThat(seen())
        .startsWith(
            "(The conversation begins.)",
            opening,
            "[The result of an earlier tool call]\nAn orphan.")
        .endsWith("The caller gave no result for this call.", "Go on.");
    assertThat(Prompts.results(model.last())).hasSize(20);
    try (ThreadClient watcher =
        ThreadClient.open(SERVER.url() + "/v1/threads/" + trimmed.thread() + "/ws", Map.of())) {
      assertThat(watcher.run().text()).isEqualTo(opening);
      assertThat(watcher.run().toolUses()).hasSize(20);
      assertThat(watcher.run().text()).isEqualTo("Done.");
      watcher.post("From the console.");
      assertThat(watcher.until("error").last().path("message").asText()).contains("its caller");
    }
  }

  @Test
  void aHistoryOfManyBudgetsIsTakenInAndCanBeRecalled() {
    for (int n = 0; n < 60; n++) {
      caller
          .add("assistant", (n == 1 ? "The password is walrus9. " : "") + Samples.words(n, 1_500))
          .add("user", Samples.words(-n, 500));
    }
    model.otherwise(
        prompt -> {
          Message last = prompt.messages().get(prompt.messages().size() - 1);
          return prompt.purpose() == Prompt.Purpose.SUMMARY || last instanceof Message.ToolResult
              ? Script.text(Excerpt.of(last.text(), 300))
              : Script.calls(call("recall", "{'query':'password'}"));
        });

    assertThat(caller.ask(SERVER)).contains("walrus9");
    assertThat(model.prompts())
        .allSatisfy(prompt -> assertThat(Prompts.tokens(prompt)).isLessThan(32_000));
  }

  @Test
  void aProvidersRefusalKeepsItsStatusAndLeavesNoTraceInTheRetry() {
    caller.ask(SERVER);
    model.thenStream(
        prompt ->
            Multi.createFrom().failure(new ModelFailure(ModelFailure.Kind.PERMANENT, "Not that.")));

    assertThat(caller.add("user", "More.").with("{'stream':true}").post(SERVER).statusCode())
        .isEqualTo(400);
    assertThat(caller.answer().at("/error/message").asText()).contains("Not that.");

    caller.with("{'stream':false}").ask(SERVER);
    assertThat(seen()).containsExactly(opening, "Done.", "More.");
  }

  @Test
  void textStreamsAsItComesAndTheModelStopsWhenTheCallerGoes() throws Exception {
    model.thenStream(prompt -> Script.stalling("One mo"));
    HttpRequest request =
        SERVER
            .request("/v1/chat/completions")
            .POST(
                HttpRequest.BodyPublishers.ofString(caller.with("{'stream':true}").body.toString()))
            .build();

    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    try (Stream<String> lines = http.send(request, HttpResponse.BodyHandlers.ofLines()).body()) {
      assertThat(lines.anyMatch(line -> line.contains("One mo"))).isTrue();
    }

    await().until(() -> MODELS.closedByClient() == 1);
  }

  @Test
  void aStreamThatBreaksEndsInAnErrorAndNotInASecondAnswer() {
    model.thenStream(
        prompt ->
            Multi.createBy()
                .concatenating()
                .streams(
                    Multi.createFrom().<Chunk>item(new Chunk.Text("A false start")),
                    Uni.createFrom()
                        .item(1)
                        .onItem()
                        .delayIt()
                        .by(Duration.ofMillis(700))
                        .onItem()
                        .transformToMulti(any -> Multi.createFrom().empty())));

    assertThat(caller.with("{'stream':true}").post(SERVER).body())
        .contains("A false start", "\"error\"")
        .doesNotContain("Done.", "[DONE]");
  }

  @Test
  void anEmptyReplyIsAnAnswer() {
    model.then("");

    assertThat(caller.ask(SERVER)).isEmpty();
    assertThat(model.prompts()).hasSize(1);
  }

  @Test
  void anImageReachesTheModel() {
    Media image = SampleFiles.png("", 1);
    caller
        .messages()
        .add(
            json(
                "{'role':'user','content':[{'type':'image_url','image_url':{'url':'"
                    + image.dataUrl()
                    + "'}}]}"));

    caller.ask(SERVER);

    assertThat(Prompts.media(model.last())).extracting(Media::data).containsExactly(image.data());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      chat/completions | {'messages':[]} | must end with
      chat/completions | {'messages':[{'role':'user','content':'a'},{'role':'assistant','content':'b'}]} | must end with
      chat/completions | {'messages':[{'role':'user','content':'a','colour':'red'}]} | messages[0].colour
      chat/completions | {'messages':[{'role':'user','content':[{'type':'input_audio'}]}]} | input_audio
      chat/completions | {'messages':[{'role':'user','content':'a'}],'logprobs':true} | logprobs
      chat/completions | {'messages':[{'role':'user','content':'a'}],'tools':[{'function':{'name':'query_result'}}]} | query_result
      chat/completions | {'messages':'a'} | messages must be a list
      responses | {'input':'a','tools':[{'type':'web_search'}]} | web_search
      responses | {'input':'a','background':true} | background
      responses | {'input':'a','messages':[{}]} | messages
      messages | {'messages':[{'role':'user','content':'a'}]} | max_tokens
      messages | {'max_tokens':9,'messages':[{'role':'user','content':[{'type':'image','source':{'type':'url'}}]}]} | source.type
      """)
  void whatCannotBePassedOnIsRefusedByName(String route, String body, String named) {
    HttpResponse<String> response =
        SERVER.send(
            "POST", "/v1/" + route, json(body).put("model", ModelServer.OTHER_MODEL).toString());

    JsonNode error = Json.read(response.body(), JsonNode.class).path("error");
    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(error.path("type").asText()).isEqualTo("invalid_request_error");
    assertThat(error.path("message").asText()).contains(named);
    assertThat(MODELS.requests()).isEmpty();
  }
}
