package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.context.Replay;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelegateTest {
  private final Script parent = new Script();
  private final Script child = new Script();
  private final Script model =
      new Script()
          .otherwiseStream(
              prompt ->
                  (prompt.system().contains("You are a sub-agent") ? child : parent)
                      .stream(prompt));
  private final TestEngine thread =
      new TestAgent()
          .tool("search", call -> Outcome.text("NOISE " + Samples.words(1, 500)))
          .tool("save", Traits.WRITES, call -> Outcome.text("Saved."))
          .tool("refund", Traits.WRITES.withApproval(), call -> Outcome.text("Refunded."))
          .tool("later", call -> Outcome.text("Later."))
          .phase("now", List.of("search", "save", "refund"))
          .phase("then", List.of("later"))
          .delegating()
          .on(model);

  @Test
  void aSubAgentHasAFreshWindowTheNamedToolsAndThePinsAndReturnsOnlyItsAnswer() {
    thread.send(new Input.Say("1", "Use British spelling.", true));
    parent.then(call("delegate", "{'task':'Find the colour','tools':['search','save']}"));
    child.then(call("search", "{}"), call("save", "{}")).then("It is grey.");
    thread.say("PRIVATE chatter.");

    Prompt first = child.prompts().get(0);
    assertThat(first.messages()).containsExactly(new Message.User("Find the colour"));
    assertThat(first.system()).contains("Use British spelling.");
    assertThat(Prompts.tools(first)).containsExactly("query_result", "search", "save");
    assertThat(parent.lastSeen()).isEqualTo("It is grey.");
    assertThat(Prompts.text(parent.last())).doesNotContain("NOISE");
    assertThat(thread.stored("r1.r1")).startsWith("NOISE");
    assertThat(thread.state().root().mission()).contains("save {} (r1.r2): done");

    Replay replay = new Replay();
    List<Replay.PastCall> calls =
        thread.entries(0).stream().flatMap(entry -> replay.take(entry).stream()).toList();
    assertThat(calls).extracting(Replay.PastCall::number).containsExactly(1, 2, 3, 4, 5);
    assertThat(calls).extracting(each -> each.prompt().get()).isEqualTo(model.prompts());
  }

  @Test
  void aLongAnswerReachesTheParentAsAView() {
    parent.then(call("delegate", "{'task':'Ramble'}"));
    child.then(Samples.words(1, 35_000));
    thread.say("Go.");

    assertThat(Prompts.tokens(parent.lastSeen())).isLessThanOrEqualTo(8_000);
    assertThat(thread.stored("r1")).isEqualTo(Samples.words(1, 35_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"refund", "later", "delegate", "pin_constraint"})
  void delegatingGetsRoundNoApprovalPhaseOrDepthLimit(String tool) {
    parent.then(call("delegate", "{'task':'Do it','tools':['" + tool + "']}"));
    thread.say("Go.");

    assertThat(child.prompts()).isEmpty();
    assertThat(parent.lastSeen()).endsWith("need no approval: search, save.");
  }

  @Test
  void atMostFourRunAtOnce() {
    parent.then(
        IntStream.range(0, 5)
            .mapToObj(n -> call("delegate", "{'task':'Task " + n + "'}"))
            .toArray(ToolCall[]::new));
    thread.say("Go.");

    assertThat(child.prompts()).hasSize(4);
    assertThat(parent.lastSeen()).contains("At most 4");
  }

  @Test
  void cancelReachesASubAgent() {
    CompletableFuture<Boolean> asked = new CompletableFuture<>();
    CompletableFuture<Boolean> closed = new CompletableFuture<>();
    parent.then(call("delegate", "{'task':'Think for ever'}"));
    child.thenStream(
        prompt ->
            Script.stalling("Hm")
                .invoke(() -> asked.complete(true))
                .onCancellation()
                .invoke(() -> closed.complete(true)));
    thread.post(new Input.Say("1", "Go.", false));
    asked.join();
    thread.send(new Input.Cancel("2"));

    assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
    assertThat(thread.ending().ending()).isEqualTo(Event.Ending.CANCELLED);
  }
}
