package dev.pleat.provider.anthropic;

import static dev.pleat.provider.Streams.events;
import static dev.pleat.provider.Streams.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.model.Usage;
import dev.pleat.provider.Streams;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest {
  private static final Message ASK = new Message.User("Find it");
  private static final Message FOUND = new Message.ToolResult("a", "find", "[]", false);

  private static final String BODY =
      "event: message_start\n"
          + events(
              "{'type':'message_start','message':{'usage':{'input_tokens':5,'output_tokens':1,"
                  + "'cache_read_input_tokens':100,'cache_creation_input_tokens':20}}}",
              start(0, "'type':'thinking','thinking':''"),
              delta(0, "'type':'thinking_delta','thinking':'Hmm'"),
              delta(0, "'type':'signature_delta','signature':'c2ln'"),
              "{'type':'ping'}",
              start(1, "'type':'text','text':''"),
              delta(1, "'type':'text_delta','text':'Zoë 🧵'"),
              start(2, "'type':'redacted_thinking','data':'ZGF0YQ'"),
              start(3, "'type':'some_later_kind','text':'hidden'"),
              start(4, "'type':'tool_use','id':'a','name':'find','input':{}"),
              delta(4, "'type':'input_json_delta','partial_json':''"))
          + stop("tool_use");

  private final Streams streams =
      new Streams(() -> new MessagesReader(request("Be brief.", ASK).prefix()));

  @Test
  void theResultIsTheSameAtEveryByteSplit() {
    Reply expected =
        new Reply(
            "Zoë 🧵",
            List.of(new ToolCall("a", "find", "{}")),
            streams.reply(BODY).opaque(),
            false,
            new Usage(125, 100, 20, 42));

    streams.assertAtEverySplit(
        BODY,
        new Chunk.Reasoning("Hmm"),
        new Chunk.Text("Zoë 🧵"),
        new Chunk.Arguments(0, "find", ""),
        new Chunk.Arguments(0, "find", ""),
        expected);
  }

  @Test
  void aStreamCutAnywhereBeforeItsStopIsAFailure() {
    streams.assertEveryCutFailsUpTo(BODY, "message_stop");
  }

  @Test
  void thinkingBlocksGoBackWholeAndInTheirPlaces() {
    assertThat(request("Be brief.", ASK, replied("Zoë 🧵"), FOUND).body().at("/messages/1/content"))
        .isEqualTo(
            json(
                """
                [{'type':'thinking','thinking':'Hmm','signature':'c2ln'},
                 {'type':'text','text':'Zoë 🧵'},
                 {'type':'redacted_thinking','data':'ZGF0YQ'},
                 {'type':'tool_use','id':'a','name':'find','input':{}}]"""));
  }

  @Test
  void afterAnEditAReplyGoesBackAsPlainTextAndCalls() {
    assertThat(
            List.of(
                request("Be kind.", ASK, replied("Zoë 🧵"), FOUND),
                request("Be brief.", new Message.User("Find that"), replied("Zoë 🧵"), FOUND),
                request("Be brief.", ASK, replied("Z…"), FOUND)))
        .allSatisfy(
            request ->
                assertThat(request.body().at("/messages/1").findValuesAsText("type"))
                    .containsExactly("text", "tool_use"));
  }

  @Test
  void theBreakpointsAreOnTheToolsTheSystemPromptAndTheEndsOfThisCallAndTheLast() {
    Message answer = new Message.Assistant("Hello", List.of(), null);
    JsonNode body = request("Be brief.", ASK, answer, ASK, ASK, replied(""), FOUND).body();

    assertThat(body.findValues("cache_control")).hasSize(4);
    assertThat(List.of("/tools/0", "/system/0", "/messages/2/content/1", "/messages/4/content/0"))
        .allMatch(place -> body.at(place + "/cache_control/type").asText().equals("ephemeral"));
  }

  @Test
  void thinkingThatWasCutIsNotKept() {
    Reply reply =
        streams.reply(events(start(0, "'type':'thinking','thinking':'Hm'")) + stop("max_tokens"));

    assertThat(reply).isEqualTo(new Reply("", List.of(), null, true, null));
  }

  @ParameterizedTest
  @CsvSource({
    "refusal, PERMANENT",
    "model_context_window_exceeded, OVERFLOW",
    "schema_enforcement_failed, TEMPORARY"
  })
  void aReplyThatWasStoppedIsNoAnswer(String reason, Kind kind) {
    assertThat(streams.failure(stop(reason)).kind()).isEqualTo(kind);
  }

  private Message replied(String text) {
    Reply reply = streams.reply(BODY);
    return new Message.Assistant(text, reply.calls(), reply.opaque());
  }

  private static MessagesRequest request(String system, Message... messages) {
    List<ToolSpec> tools = List.of(new ToolSpec("find", "Finds.", Json.object()));
    return MessagesRequest.of(
        Streams.ENDPOINT, new Prompt(Prompt.Purpose.WORK, system, tools, List.of(messages), 100));
  }

  private static String start(int index, String block) {
    return "{'type':'content_block_start','index':" + index + ",'content_block':{" + block + "}}";
  }

  private static String delta(int index, String delta) {
    return "{'type':'content_block_delta','index':" + index + ",'delta':{" + delta + "}}";
  }

  private static String stop(String reason) {
    return events(
        "{'type':'message_delta','delta':{'stop_reason':'"
            + reason
            + "'},'usage':{'input_tokens':null,'output_tokens':42}}",
        "{'type':'message_stop'}");
  }
}
