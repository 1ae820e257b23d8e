package dev.pleat.connector.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.json.Json;
import dev.pleat.tool.Outcome;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class McpMessagesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'a': 1}                          | ['{ \\"a\\": 1 }']           | {"a":1}
          {'a': 1}                          | ['{\\"a\\":1}', 'Partial.']  | {"_text":"Partial.","a":1}
          {'content': 'Hello'}              | ['Hello']                    | Hello
          {'result': 5}                     | ['5']                        | {"result":5}
          {'result': ['x', {'b': 2}]}       | ['x', '{\\"b\\": 2}']        | {"result":["x",{"b":2}]}
          [1, 2]                            | ['Two of nine.']             | {"_text":"Two of nine.","result":[1,2]}
          {'_text': 'own', 'a': 1}          | ['Other.']                   | {"_text":"Other.","result":{"_text":"own","a":1}}
          false                             | []                           | false
          []                                | []                           | []
          {}                                | ['Only text.']               | Only text.
          null                              | ['Only text.']               | Only text.
          """)
  void textIsKeptOnlyWhereItAddsToTheStructuredContent(
      String structured, String texts, String expected) {
    ObjectNode result = Json.object().set("structuredContent", json(structured));
    json(texts).forEach(text -> result.withArrayProperty("content").addObject().set("text", text));

    assertThat(McpResult.outcome(result)).isEqualTo(Outcome.text(expected));
  }

  @Test
  void aRequestForInputIsNoSuccess() {
    Outcome outcome =
        McpResult.outcome(json("{'resultType': 'input_required', 'inputRequests': {'a': {}}}"));

    assertThat(outcome.failed()).isTrue();
    assertThat(outcome.text()).contains("further input");
  }

  @Test
  void eventsAreTheSameAtEverySplit() {
    byte[] bytes =
        ": ping\r\nid: 7\r\ndata: {\"a\":\r\n:\r\ndata:\"é😀\"}\r\n\r\nevent: message\ndata: 2\n\n"
            .getBytes(UTF_8);
    for (int split = 0; split <= bytes.length; split++) {
      List<JsonNode> messages = new ArrayList<>();
      EventReader reader = new EventReader(messages::add);
      reader.accept(Buffer.buffer().appendBytes(bytes, 0, split));
      reader.accept(Buffer.buffer().appendBytes(bytes, split, bytes.length - split));

      assertThat(messages).hasToString("[{\"a\":\"é😀\"}, 2]");
      assertThat(reader.lastId()).isEqualTo("7");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a': {'x-mcp-header': 'A b'}}",
        "{'a': {'x-mcp-header': 'A', 'type': 'number'}}",
        "{'a': {'x-mcp-header': 'A'}, 'b': {'x-mcp-header': 'a'}}",
        "{'a': {'items': {'x-mcp-header': 'A'}}}"
      })
  void aToolThatMarksAHeaderWronglyIsRefused(String properties) {
    FileEntry schema =
        new FileEntry("f", 1, "", "", json("{'properties': " + properties + "}"), List.of());

    assertThatThrownBy(() -> new McpHeaders(schema)).isInstanceOf(AgentFileError.class);
  }

  private static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"'), JsonNode.class);
  }
}
