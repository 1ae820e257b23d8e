package dev.pleat.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.provider.openai.OpenAiModel;
import dev.pleat.testing.ModelServer;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResponsesModelIT extends ModelContract {
  ResponsesModelIT() {
    super(ModelServer.Api.OPENAI_RESPONSES, OpenAiModel::responses);
  }

  @Test
  void chatCompletionsSwitchesToResponsesWhenToldToAndRemembers() {
    Model model =
        new OpenAiModel(
            vertx(), endpoint(ModelServer.KEY, Json.object().put("reasoning_effort", "low")));

    assertThat(reply(model, HELLO).text()).isEqualTo("Fine");
    all(model, HELLO);

    assertThat(server().refusals()).singleElement().asString().contains("use /v1/responses");
    assertThat(sent("/reasoning/effort")).containsExactly("", "low", "low");
  }

  @Test
  void whatAnAccountOrModelDoesNotOfferIsNoLongerAskedFor() {
    refuseOnce("Your organization must be verified to generate reasoning summaries.");
    refuseOnce("Encrypted content is not supported with this model.");
    Model model = model();

    all(model, HELLO);
    all(model, HELLO);

    assertThat(sent("/reasoning/summary")).containsExactly("auto", "", "", "");
    assertThat(sent("/include/0")).filteredOn(String::isEmpty).hasSize(2);
  }

  @Test
  void reasoningThatCannotBeDecryptedIsLeftOutOfThatRequestOnly() {
    List<ToolCall> calls = List.of(new ToolCall("a", "find", "{}"));
    Model model = answering(new Reply("", calls, TextNode.valueOf("Hmm"), false, null));
    Message step = new Message.Assistant("", calls, reply(model, HELLO).opaque());
    Message found = new Message.ToolResult("a", "find", "[]", false);
    refuseOnce("The encrypted content for item rs_1 could not be verified.");

    all(model, prompt(HELLO.messages().get(0), step, found));
    all(model, prompt(HELLO.messages().get(0), step, found));

    assertThat(sent("/input/1/type"))
        .containsExactly("", "reasoning", "function_call", "reasoning");
  }
}
