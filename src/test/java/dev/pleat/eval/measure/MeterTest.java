package dev.pleat.eval.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolSpec;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

class MeterTest {
  private static final String LONG = "hello ".repeat(2_000);

  private final Meter meter = new Meter(Tokenizer.o200k());

  private Meter.Call call(List<ToolSpec> tools, String system, String... said) {
    List<Message> messages = Stream.of(said).<Message>map(Message.User::new).toList();
    return meter.count(new Prompt(Prompt.Purpose.WORK, system, tools, messages, 1));
  }

  @Test
  void aRepeatedPromptCostsATenth() {
    int tokens = call(List.of(), "a", LONG).tokens();

    assertThat(call(List.of(), "a", LONG).cached()).isEqualTo(tokens);
    assertThat(meter.cacheAdjusted()).isCloseTo(tokens * 11L / 10, Offset.offset(1L));
  }

  @Test
  void theSharedStartIsMeasuredInTokensWithinAMessageAndAgainstAnyEarlierCall() {
    call(List.of(), "a", LONG + "one", "more");
    call(List.of(), "b", "other");

    assertThat(call(List.of(), "a", LONG + "two", "more").cached()).isEqualTo(4 + 1 + 4 + 2_000);
  }

  @Test
  void aStartUnder1024TokensIsNotCached() {
    call(List.of(), "a", "hello ".repeat(900));

    assertThat(call(List.of(), "a", "hello ".repeat(900), LONG).cached()).isZero();
  }

  @Test
  void aChangeInTheToolsVoidsAllThatFollows() {
    call(List.of(), LONG, LONG);

    assertThat(call(List.of(new ToolSpec("t", "", Json.object())), LONG, LONG).cached()).isZero();
  }
}
