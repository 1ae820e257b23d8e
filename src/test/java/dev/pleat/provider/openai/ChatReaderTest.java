package dev.pleat.provider.openai;

import static dev.pleat.provider.Streams.events;
import static dev.pleat.provider.Streams.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Streams;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChatReaderTest {
  private static final String BODY =
      """
      : keep-alive

      data: {"choices":[],"prompt_filter_results":[]}

      data:{"choices":[{"delta":{"role":"assistant","content":null},"finish_reason":""}],"error":null}

      retry: 10
      data: {"choices":[{"delta":
      data: {"content":"Zoë 🧵"}}]}

      data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"f"}}]}}]}

      data: {"choices":[{"delta":{},"finish_reason":"stop"}],"usage":null}

      data: {"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":4}}}

      data: [DONE]

      """;

  private final Streams streams = new Streams(() -> new ChatReader("m"));

  @Test
  void theResultIsTheSameAtEveryByteSplit() {
    streams.assertAtEverySplit(
        BODY,
        new Chunk.Text("Zoë 🧵"),
        new Chunk.Arguments(0, "f", ""),
        new Reply(
            "Zoë 🧵", List.of(new ToolCall("a", "f", "{}")), null, false, new Usage(9, 4, 0, 2)));
  }

  @Test
  void aStreamCutAnywhereBeforeItsFinishReasonIsAFailure() {
    streams.assertEveryCutFailsUpTo(BODY, "\"stop\"");
    assertThat(streams.failure(events(delta("'content':'So'")) + "data: [DONE]\n\n"))
        .hasMessageContaining("cut off");
  }

  static Stream<Arguments> waysToStreamTwoCalls() {
    return Stream.of(
        way("as specified", "0|a|f|", "0|||{'x':", "0|||1}", "1|b|g|", "1|||{'y':2}"),
        way("interleaved", "0|a|f|", "1|b|g|", "0|||{'x':", "1|||{'y':2}", "0|||1}"),
        way("no index", "|a|f|{'x':", "|||1}", "|b|g|", "|||{'y':2}"),
        way("index always 0", "0|a|f|{'x':", "0|||1}", "0|b|g|", "0|||{'y':2}"),
        way("index from 1", "1|a|f|{'x':", "1|||1}", "2|b|g|{'y':2}"),
        way("no ids", "0||f|{'x':", "0|||1}", "1||g|{'y':2}"),
        way("neither", "||f|{'x':", "|||1}", "||g|", "|||{'y':2}"),
        way("all repeated", "0|a|f|{'x':", "0|a|f|1}", "1|b|g|{'y':2}", "1|b|g|"),
        way("one id for all", "0|a|f|{'x':1}", "1|a|g|{'y':", "1|a||2}"),
        way("sent again whole", "0|a|f|{'x':", "0|||1}", "0|a|f|{'x':1}", "1|b|g|{'y':2}"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void waysToStreamTwoCalls(String way, List<String> deltas) {
    List<ToolCall> calls = calls("stop", deltas.toArray(String[]::new));

    assertThat(calls)
        .as(way)
        .map(call -> call.name() + call.arguments())
        .containsExactly("f{\"x\":1}", "g{\"y\":2}");
    assertThat(calls)
        .map(ToolCall::id)
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("a|b|call_\\w{32}"));
  }

  @Test
  void twoCallsOfOneToolWithNoIdOrIndexStayApartAndANestedObjectStaysInside() {
    assertThat(calls("stop", "||f|{'x':", "||f|{'y':1}}", "||f|", "|||{'x':2}"))
        .map(call -> call.name() + call.arguments())
        .containsExactly("f{\"x\":{\"y\":1}}", "f{\"x\":2}");
  }

  @Test
  void noArgumentsMeanAnEmptyObjectUnlessTheCallWasCut() {
    assertThat(calls("length", "0|a|f|", "1|b|g|"))
        .map(ToolCall::arguments)
        .containsExactly("{}", "");
  }

  @Test
  void argumentsThatAreNotJsonAreHandedOnAsWritten() {
    assertThat(calls("tool_calls", "0|a|f|{x: 1,}"))
        .containsExactly(new ToolCall("a", "f", "{x: 1,}"));
  }

  @Test
  void argumentsSentAsAnObjectBecomeText() {
    String call = delta("'tool_calls':[{'id':'a','function':{'name':'f','arguments':{'x':1}}}]");

    assertThat(streams.reply(events(call, finish("stop"))).calls())
        .containsExactly(new ToolCall("a", "f", "{\"x\":1}"));
  }

  @Test
  void aThoughtSignatureGoesBackOnItsCallButOnlyToTheSameModel() {
    String signed = "'extra_content':{'google':{'thought_signature':'c2ln'}}";
    Reply reply =
        streams.reply(
            events(
                delta("'tool_calls':[{'id':'a','function':{'name':'f'}," + signed + "}]"),
                delta("'tool_calls':[{'id':'b','function':{'name':'f'}}]"),
                finish("stop")));

    assertThat(
            sentBack(reply, "m")
                .at("/tool_calls/0/extra_content/google/thought_signature")
                .asText())
        .isEqualTo("c2ln");
    assertThat(sentBack(reply, "m").findValues("extra_content")).hasSize(1);
    assertThat(sentBack(reply, "another").findValues("extra_content")).isEmpty();
  }

  @Test
  void reasoningDetailsGoBackAsWholeBlocks() {
    Reply reply =
        streams.reply(
            events(
                delta("'reasoning':'A','reasoning_details':[{'type':'t','index':0,'text':'A'}]"),
                delta("'reasoning':'B','reasoning_details':[{'type':'t','index':0,'text':'B'}]"),
                delta("'reasoning_details':[{'type':'t','index':0,'signature':'s'}]"),
                delta("'reasoning_details':[{'type':'e','data':'1'},{'type':'e','data':'2'}]"),
                delta("'content':'Yes'"),
                finish("stop")));

    assertThat(sentBack(reply, "m"))
        .isEqualTo(
            json(
                """
                {'role':'assistant','content':'Yes','reasoning_details':[
                  {'type':'t','index':0,'text':'AB','signature':'s'},
                  {'type':'e','data':'1'},{'type':'e','data':'2'}]}"""));
  }

  @Test
  void contentCanBeAListOfPartsWhoseThinkingGoesBackAsAPart() {
    String thinking = "{'type':'thinking','thinking':[{'type':'text','text':'Sum it.'}]}";
    String body =
        events(
            delta("'content':[" + thinking + ",{'type':'text','text':'Revenue was '}]"),
            delta("'content':'12,000.'"),
            finish("stop"));

    assertThat(streams.chunks(body.getBytes(UTF_8)))
        .startsWith(new Chunk.Reasoning("Sum it."), new Chunk.Text("Revenue was 12,000."));
    assertThat(sentBack(streams.reply(body), "m").path("content"))
        .isEqualTo(json("[" + thinking + ",{'type':'text','text':'Revenue was 12,000.'}]"));
  }

  @Test
  void outputIsAtLeastTheTotalLessThePrompt() {
    String usage = "{'usage':{'prompt_tokens':100,'completion_tokens':10,'total_tokens':710}}";

    assertThat(streams.reply(events(finish("stop"), usage)).usage())
        .isEqualTo(new Usage(100, 0, 0, 610, 600));
  }

  @Test
  void aRefusalIsTheAnswer() {
    assertThat(streams.reply(events(delta("'refusal':'No.'"), finish("stop"))).text())
        .isEqualTo("No.");
  }

  @ParameterizedTest
  @CsvSource({"content_filter, PERMANENT", "error, TEMPORARY", "abort, TEMPORARY"})
  void aReplyThatTheProviderGaveUpOnIsNoAnswer(String reason, Kind kind) {
    assertThat(streams.failure(events(delta("'content':'So'"), finish(reason))).kind())
        .isEqualTo(kind);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "data: {'error':{'message':'Out of memory'}}\n\n",
        "data: {'error':'Out of memory'}",
        "data: {'object':'error','message':'Out of memory'}\n\n",
        "error: {'code':500,'message':'Out of memory'}\n\n",
        "event: error\ndata: Out of memory\n\n",
        "{'error':{'message':'Out of memory'}}\n"
      })
  void anErrorInsideAStreamCarriesTheProvidersMessage(String error) {
    assertThat(streams.failure(events(delta("'content':'So'")) + error.replace('\'', '"')))
        .hasMessage("The model's provider reported an error: Out of memory");
  }

  @Test
  void aWebPageInsteadOfAStreamPointsAtTheAddress() {
    ModelFailure failure = streams.failure("<!doctype html>\n<title>Chat</title>");

    assertThat(failure.kind()).isEqualTo(Kind.PERMANENT);
    assertThat(failure).hasMessageContaining("PLEAT_MODEL_URL");
  }

  @Test
  void aBodyWithNoEndIsGivenUp() {
    byte[][] comments = new byte[65][];
    Arrays.fill(comments, (":" + " ".repeat(1 << 20) + "\n").getBytes(UTF_8));

    assertThatThrownBy(() -> streams.chunks(comments))
        .hasMessage("The model's reply passed 64 MB.");
  }

  /** Each delta is {@code index|id|name|arguments}, and an empty part is left out. */
  private List<ToolCall> calls(String finishReason, String... deltas) {
    StringBuilder body = new StringBuilder();
    for (String delta : deltas) {
      String[] parts = delta.replace('\'', '"').split("\\|", -1);
      ObjectNode chunk = (ObjectNode) json(delta("'tool_calls':[{'function':{}}]"));
      ObjectNode call = (ObjectNode) chunk.at("/choices/0/delta/tool_calls/0");
      if (!parts[0].isEmpty()) {
        call.put("index", Integer.parseInt(parts[0]));
      }
      call.put("id", parts[1].isEmpty() ? null : parts[1]);
      call.withObjectProperty("function").put("name", parts[2]).put("arguments", parts[3]);
      body.append("data: ").append(chunk).append("\n\n");
    }
    return streams.reply(body + events(finish(finishReason))).calls();
  }

  private static JsonNode sentBack(Reply reply, String model) {
    Endpoint endpoint = new Endpoint(Streams.ENDPOINT.url(), model, null, Json.object());
    Prompt next = prompt(new Message.Assistant(reply.text(), reply.calls(), reply.opaque()));
    return Json.tree(new ChatRequest(endpoint, Set.of()).of(next)).at("/messages/0");
  }

  private static Prompt prompt(Message... messages) {
    return new Prompt(Prompt.Purpose.WORK, "", List.of(), List.of(messages), 100);
  }

  private static Arguments way(String name, String... deltas) {
    return Arguments.of(name, List.of(deltas));
  }

  private static String delta(String fields) {
    return "{'choices':[{'delta':{" + fields + "}}]}";
  }

  private static String finish(String reason) {
    return "{'choices':[{'finish_reason':'" + reason + "'}]}";
  }
}
