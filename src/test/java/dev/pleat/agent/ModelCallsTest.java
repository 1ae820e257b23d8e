package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.agent.loop.Limits;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Reply;
import dev.pleat.model.Usage;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.Ledger;
import dev.pleat.thread.Spend;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Policy;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ModelCallsTest {
  private final Script model = new Script();
  private final TestAgent agent =
      new TestAgent().tool("fetch", call -> Outcome.text(Samples.words(1, 1_500)));
  private final TestEngine thread = agent.on(model);

  private void fail(ModelFailure.Kind kind, Duration retryAfter) {
    model.thenStream(
        prompt ->
            Multi.createFrom()
                .failure(new ModelFailure(kind, "The provider said no.", retryAfter)));
  }

  @Test
  void aCutStreamIsWithdrawnAndNeverTakenForAnAnswer() {
    model
        .thenStream(prompt -> Multi.createFrom().item(new Chunk.Text("The total is 4")))
        .then("The total is 42.");
    thread.say("Total?");
    thread.say("Thanks.");

    assertThat(thread.events(Event.CallFailed.class))
        .singleElement()
        .matches(failed -> failed.withdrawn() && failed.partial().equals("The total is 4"));
    assertThat(model.last().messages())
        .extracting(Message::text)
        .containsExactly("Total?", "The total is 42.", "Thanks.");
  }

  @Test
  void retriesAreBoundedAndTheUserGetsTheProvidersWords() {
    IntStream.range(0, 3).forEach(n -> fail(ModelFailure.Kind.TEMPORARY, null));
    thread.say("Hello.");
    assertThat(model.prompts()).hasSize(3);
    assertThat(thread.ending().message()).isEqualTo("The provider said no.");

    thread.say("Hello again.");
    assertThat(thread.answer()).isEqualTo("Done.");
    assertThat(Prompts.text(model.last())).doesNotContain("The provider said no.");
  }

  @Test
  void whatCannotSucceedIsNotTriedAgain() {
    fail(ModelFailure.Kind.PERMANENT, null);
    thread.say("One.");
    fail(ModelFailure.Kind.TEMPORARY, Duration.ofHours(1));
    thread.say("Two.");

    assertThat(model.prompts()).hasSize(2);
    assertThat(thread.events(Event.TurnEnded.class))
        .extracting(Event.TurnEnded::code)
        .containsExactly("model_failed", "model_failed");
  }

  @Test
  void aRetryComesNoSoonerThanTheProviderAsked() {
    fail(ModelFailure.Kind.TEMPORARY, Duration.ofMillis(400));
    thread.say("Hello.");

    List<Instant> starts =
        thread.entries(0).stream()
            .filter(entry -> entry.event() instanceof Event.CallStarted)
            .map(Entry::at)
            .toList();
    assertThat(Duration.between(starts.get(0), starts.get(1)))
        .isGreaterThanOrEqualTo(Duration.ofMillis(400));
  }

  @Test
  void aBusyProviderIsWaitedForBeyondTheAttemptsAndItsRefusalsUseNoTokens() {
    IntStream.range(0, 6).forEach(n -> fail(ModelFailure.Kind.TEMPORARY, Duration.ZERO));
    model.then(call("fetch", "{}")).thenStream(prompt -> Script.stalling("So"));
    thread.post(new Input.Say("m", "Hello.", false));
    await().until(() -> model.prompts().size() == 8);

    List<Event.CallStarted> calls = thread.events(Event.CallStarted.class);
    assertThat(thread.state().activeTurn().tally().tokens())
        .isEqualTo(calls.get(6).tokens().total() + calls.get(7).tokens().total());
    thread.send(new Input.Cancel("stop"));
  }

  @Test
  void anOverflowShrinksThePromptAndIsTriedOnceMore() {
    model.then(call("fetch", "{'n':1}")).then(call("fetch", "{'n':2}"));
    fail(ModelFailure.Kind.OVERFLOW, null);
    fail(ModelFailure.Kind.OVERFLOW, null);
    thread.say("Fetch.");

    assertThat(model.prompts()).hasSize(4);
    assertThat(Prompts.tokens(model.last())).isLessThan(Prompts.tokens(model.prompts().get(2)) / 2);
    Prompts.assertWellFormed(model.last());
    assertThat(thread.ending().code()).isEqualTo("context_overflow");
  }

  @Test
  void aModelThatNeverAnswersTimesOut() {
    Limits quick =
        new Limits(
            Duration.ofMillis(100),
            2,
            Duration.ofMillis(1),
            Duration.ofSeconds(30),
            10,
            10,
            10,
            100_000,
            Duration.ofMinutes(2),
            Duration.ofMinutes(1));
    model.otherwiseStream(prompt -> Multi.createFrom().nothing());
    TestEngine hasty = new TestEngine(Stores.embedded(), agent.build(), model, model, quick, "t");
    hasty.say("Hello.");

    assertThat(hasty.ending().message()).contains("did not finish its reply");
  }

  @Test
  void aTurnStopsAtItsTokenLimit() {
    Limits frugal =
        new Limits(
            Duration.ofMinutes(1),
            2,
            Duration.ofMillis(1),
            Duration.ofSeconds(30),
            10,
            10,
            10,
            4_000,
            Duration.ofMinutes(2),
            Duration.ofMinutes(1));
    model.otherwise(
        prompt -> Script.calls(call("fetch", "{'n':" + prompt.messages().size() + "}")));
    TestEngine limited =
        new TestEngine(Stores.embedded(), agent.build(), model, model, frugal, "t");
    limited.say("Hello.");

    assertThat(limited.ending().code()).isEqualTo("token_limit");
  }

  @Test
  void anAnswerThatHitsTheReplyLimitIsReportedAsIncomplete() {
    model.then(new Reply("It goes on and", List.of(), null, true, null));
    thread.say("Tell me.");

    assertThat(thread.ending().code()).isEqualTo("reply_limit");
    thread.say("Go on.");
    Prompts.assertWellFormed(model.last());
  }

  @Test
  void aReplyThatSpendsItsLimitOnReasoningStillRecordsItsUsage() {
    Usage usage = new Usage(1_000, 0, 0, 8_000, 8_000);
    model.then(new Reply("", List.of(), null, true, usage));
    thread.say("Think.");

    assertThat(thread.ending().code()).isEqualTo("reply_limit");
    Spend spend = thread.events(Event.CallFailed.class).get(0).spend();
    assertThat(spend.usage()).isEqualTo(usage);
    assertThat(spend.cost()).isEqualByComparingTo("0.082");
  }

  @Test
  void theLedgerHasTheCountByRegionTheProvidersCountAndTheCost() {
    model.then(new Reply("はい", List.of(), null, false, new Usage(1_000, 600, 0, 50)));
    thread.say("注文の状況を教えてください。".repeat(40));

    Ledger ledger = new Ledger(0, 10);
    thread.entries(0).forEach(ledger::take);
    Ledger.Line line = ledger.page().items().get(0);
    assertThat(line.usage().cached()).isEqualTo(600);
    assertThat(line.cost()).isEqualByComparingTo("0.00142");
    assertThat(line.tokens().conversation()).isGreaterThan(400);
    assertThat(line.tokens().total())
        .isBetween(Prompts.tokens(model.last()), Prompts.tokens(model.last()) + 50);
  }

  @Test
  void aPastedMessageIsStoredWholeAndShownAsAView() {
    String pasted =
        "Read this. "
            + Samples.words(1, 8_000)
            + " needle-4711 "
            + Samples.words(2, 8_000)
            + " What is the needle?";
    model.then(call("query_result", "{'result':'m1','grep':'needle-'}"));
    thread.say(pasted);

    assertThat(pasted.length()).isGreaterThan(100_000);
    assertThat(model.last().messages().get(0).text())
        .startsWith("Read this.")
        .contains("Stored whole as m1")
        .endsWith("What is the needle?");
    assertThat(model.lastSeen()).contains("needle-4711");
    assertThat(thread.stored("m1")).isEqualTo(pasted);
  }

  @Test
  void reasoningComesBackHoweverLongAndIsCountedByTheProvidersUsage() {
    model.then(
        new Reply(
            "", List.of(call("fetch", "{'n':1}")), TextNode.valueOf("short thought"), false, null));
    model.then(
        new Reply(
            "",
            List.of(call("fetch", "{'n':2}")),
            TextNode.valueOf(Samples.words(1, 40_000)),
            false,
            new Usage(100, 0, 0, 6_100, 6_000)));
    thread.say("Think.");

    assertThat(
            model.last().messages().stream()
                .filter(Message.Assistant.class::isInstance)
                .map(each -> ((Message.Assistant) each).opaque()))
        .containsExactly(
            TextNode.valueOf("short thought"), TextNode.valueOf(Samples.words(1, 40_000)));
    assertThat(thread.events(Event.CallStarted.class).get(2).tokens().conversation())
        .isBetween(6_000, 6_100);
  }

  @Test
  void anAgentThatCannotFitIsRefusedWithTheSettingToRaise() {
    assertThatThrownBy(() -> new TestAgent().instructions(Samples.words(1, 9_500)).on(model))
        .hasMessageContaining("Raise budget.system to at least 95");
    assertThatThrownBy(
            () ->
                agent
                    .policy(
                        new Budget(2_000, 100, 3_000, 8_000, 10_000, 0, 100),
                        Policy.History.TRIM,
                        5)
                    .on(model))
        .hasMessageContaining("Raise budget.tools");
  }

  @Test
  void aRepeatedMessageIsIgnoredAndQueuedOnesRunInOrder() {
    List.of("a", "b", "a", "c")
        .forEach(id -> thread.post(new Input.Say(id, "Message " + id, false)));
    thread.rest();

    assertThat(thread.events(Event.TurnStarted.class))
        .extracting(Event.TurnStarted::messageId)
        .containsExactly("a", "b", "c");
  }
}
