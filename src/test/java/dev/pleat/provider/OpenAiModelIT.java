package dev.pleat.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.ToolCall;
import dev.pleat.provider.openai.OpenAiModel;
import dev.pleat.testing.ModelServer;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenAiModelIT extends ModelContract {
  private static final String USE_THE_OTHER_LIMIT =
      "Unsupported parameter: 'max_tokens' is not supported with this model."
          + " Use 'max_completion_tokens' instead.";

  OpenAiModelIT() {
    super(ModelServer.Api.OPENAI, OpenAiModel::new);
  }

  @Test
  void aServerThatRefusesMaxTokensGetsTheOtherLimitFromThenOn() {
    refuseOnce(USE_THE_OTHER_LIMIT);
    Model model = model();

    assertThat(reply(model, HELLO).text()).isEqualTo("Fine");
    all(model, HELLO);

    assertThat(sent("/max_tokens")).containsExactly("500", "", "");
    assertThat(sent("/max_completion_tokens")).containsExactly("", "500", "500");
  }

  @Test
  void aRefusalThatStaysAfterItWasMetIsAFailure() {
    refuseOnce(USE_THE_OTHER_LIMIT);
    refuseOnce(USE_THE_OTHER_LIMIT);

    assertThat(failure(model())).hasMessageEndingWith(USE_THE_OTHER_LIMIT);
  }

  @Test
  void aServerThatCannotCountTokensIsNotAskedTo() {
    refuseOnce("Unrecognized request argument supplied: stream_options");

    all(model(), HELLO);

    assertThat(sent("/stream_options/include_usage")).containsExactly("true", "");
  }

  @Test
  void aCallWhoseReasoningWasNotKeptGetsAStandInWhereTheServerInsists() {
    refuseOnce("The `reasoning_content` in the thinking mode must be passed back to the API.");
    refuseOnce("Function call is missing a thought_signature in functionCall parts.");

    all(
        model(),
        prompt(
            new Message.User("Find it"),
            new Message.Assistant("", List.of(new ToolCall("a", "find", "{}")), null),
            new Message.ToolResult("a", "find", "[]", false)));

    assertThat(sent("/messages/2/reasoning_content")).containsExactly("", " ", " ");
    assertThat(sent("/messages/2/tool_calls/0/extra_content/google/thought_signature"))
        .containsExactly("", "", "skip_thought_signature_validator");
  }

  @Test
  void callIdsFromAnotherModelAreShortenedWhereTheServerInsists() {
    String id = "chatcmpl-tool-" + "0".repeat(32);

    all(
        model(),
        prompt(
            new Message.User("Find it"),
            new Message.Assistant("", List.of(new ToolCall(id, "find", "{}")), null),
            new Message.ToolResult(id, "find", "[]", false)));

    assertThat(sent("/messages/3/tool_call_id").get(1)).matches("[a-z0-9]{9}");
  }
}
