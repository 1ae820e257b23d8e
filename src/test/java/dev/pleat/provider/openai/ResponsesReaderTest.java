package dev.pleat.provider.openai;

import static dev.pleat.provider.Streams.ENDPOINT;
import static dev.pleat.provider.Streams.events;
import static dev.pleat.provider.Streams.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Streams;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponsesReaderTest {
  private static final String REASONING =
      "'type':'reasoning','id':'rs_1','summary':[],'encrypted_content':'whole'";
  private static final String CALL = "'type':'function_call','id':'fc_1','call_id':'a','name':'f'";
  private static final String BODY =
      events(
          item("added", 0, "'type':'reasoning','id':'rs_1','encrypted_content':'wh'"),
          "{'type':'response.reasoning_summary_text.delta','output_index':0,'delta':'Hmm'}",
          item("done", 0, REASONING + ",'status':null"),
          "{'type':'keepalive'}",
          item("added", 1, "'type':'message','id':'msg_1','phase':'commentary'"),
          "{'type':'response.output_text.delta','output_index':1,'delta':'Zoë 🧵'}",
          item("done", 2, CALL + ",'arguments':'{}'"),
          "{'type':'response.completed','response':{'error':null,'usage':{'input_tokens':9,"
              + "'output_tokens':7,'output_tokens_details':{'reasoning_tokens':5}}}}");

  private final Streams streams = new Streams(() -> new ResponsesReader(ENDPOINT));

  @Test
  void theResultIsTheSameAtEveryByteSplit() {
    streams.assertAtEverySplit(
        BODY,
        new Chunk.Reasoning("Hmm"),
        new Chunk.Text("Zoë 🧵"),
        new Chunk.Arguments(0, "f", "{}"),
        new Reply(
            "Zoë 🧵",
            List.of(new ToolCall("a", "f", "{}")),
            streams.reply(BODY).opaque(),
            false,
            new Usage(9, 0, 0, 7, 5)));
    streams.assertEveryCutFailsUpTo(BODY, "response.completed");
  }

  @Test
  void itemsGoBackInOrderWithTheirIdsAndPhaseButOnlyToTheirOwnEndpoint() {
    Reply reply = streams.reply(BODY);
    Message.Assistant step = new Message.Assistant("Zoë", reply.calls(), reply.opaque());
    Endpoint other = ENDPOINT.at(URI.create("http://127.0.0.1:2/v1"));

    assertThat(Json.tree(OutputItems.of(step, ENDPOINT)))
        .isEqualTo(
            json(
                """
                [{%s},
                 {'type':'message','id':'msg_1','role':'assistant','phase':'commentary',
                  'status':'completed',
                  'content':[{'type':'output_text','text':'Zoë','annotations':[]}]},
                 {%s,'arguments':'{}'}]"""
                    .formatted(REASONING, CALL)));
    assertThat(OutputItems.of(step, other)).hasSize(2).noneMatch(item -> item.has("id"));
  }

  @Test
  void itemsThatComeOnlyInTheLastEventAreRead() {
    String body =
        events(
            "{'type':'response.completed','response':{'output':[{'type':'message','content':"
                + "[{'type':'refusal','refusal':'No.'}]},{"
                + CALL
                + "}]}}");

    assertThat(streams.chunks(body.getBytes(UTF_8)))
        .startsWith(new Chunk.Text("No."))
        .endsWith(Reply.of("No.", List.of(new ToolCall("a", "f", "{}"))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'type':'error','code':'context_length_exceeded','message':'No.'}                          | OVERFLOW
          {'type':'response.failed','response':{'error':{'code':'server_error','message':'No.'}}}    | TEMPORARY
          {'type':'response.failed','response':{'error':{'code':'invalid_prompt','message':'No.'}}}  | PERMANENT
          {'type':'response.incomplete','response':{'incomplete_details':{'reason':'content_filter'}}} | PERMANENT
          """)
  void aResponseThatWasStoppedIsNoAnswer(String event, Kind kind) {
    assertThat(streams.failure(events(event)).kind()).isEqualTo(kind);
  }

  private static String item(String stage, int index, String fields) {
    return "{'type':'response.output_item.%s','output_index':%d,'item':{%s}}"
        .formatted(stage, index, fields);
  }
}
