package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolCallsTest {
  private final Script model = new Script();
  private final TestAgent agent = new TestAgent();
  private final List<Invocation> ran = new CopyOnWriteArrayList<>();

  private Outcome note(Invocation call) {
    ran.add(call);
    return Outcome.text("Ran " + call.arguments());
  }

  @Test
  void theCallsOfABatchRunSideBySideAndTheirResultsKeepTheirOrder() {
    CompletableFuture<Outcome> secondStarted = new CompletableFuture<>();
    agent.asyncTool("first", Traits.READS, call -> Uni.createFrom().completionStage(secondStarted));
    agent.tool(
        "second", call -> Outcome.text("two " + secondStarted.complete(Outcome.text("one"))));
    model.then(call("first", "{}"), call("second", "{}"));
    agent.on(model).say("Go.");

    assertThat(Prompts.results(model.last()))
        .extracting(Message::text)
        .containsExactly("one", "two true");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nothing   | {}         | Unknown tool nothing
          bad name! | {}         | The tools here are: pin_constraint, work, broken
          work      | {"n":"x"}  | $.n: string found, integer expected
          work      | {"n":      | not a valid JSON object
          work      | [1]        | not a valid JSON object
          broken    | {}         | broken failed with an error: Disk on fire
          """)
  void aBadCallGetsAClearErrorAndLeavesTheThreadUsable(
      String tool, String arguments, String error) {
    agent
        .tool("work", this::note)
        .tool(
            "broken",
            call -> {
              throw new IllegalStateException("Disk on fire");
            });
    model.then(new ToolCall("1", tool, arguments));
    TestEngine thread = agent.on(model);
    thread.say("Go.");

    assertThat(model.lastSeen()).contains(error);
    assertThat(Prompts.results(model.last()).get(0).failed()).isTrue();
    assertThat(ran).isEmpty();

    model.then(new ToolCall("1", "work", ""));
    thread.say("Again.");
    assertThat(model.lastSeen()).isEqualTo("Ran {}");
    Prompts.assertWellFormed(model.last());
  }

  @Test
  void readingAResultBeforeThereIsOneSaysWhatToDoInstead() {
    model.then(call("query_result", "{'result':'r7'}"));
    agent.on(model).say("What is the capital of France?");

    assertThat(model.lastSeen()).contains("Answer yourself");
  }

  @Test
  void aNullForAnOptionalArgumentMeansThatItIsLeftOut() {
    model.then(call("work", "{'n':null}"));
    agent.tool("work", this::note).on(model).say("Go.");

    assertThat(model.lastSeen()).isEqualTo("Ran {}");
  }

  @Test
  void theCallInWhichAReplyRanOutOfTokensIsNotRun() {
    model.then(new Reply("", List.of(call("work", "{'n':1}"), call("work", "")), null, true, null));
    agent.tool("work", this::note).on(model).say("Go.");

    assertThat(ran).hasSize(1);
    assertThat(model.lastSeen()).contains("token limit");
  }

  @Test
  void aToolThatTimesOutIsCancelledAndItsOutcomeIsUnknown() {
    CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    agent.asyncTool(
        "slow",
        Traits.WRITES.within(Duration.ofMillis(300)),
        call ->
            Uni.createFrom()
                .<Outcome>nothing()
                .onCancellation()
                .invoke(() -> cancelled.complete(true)));
    model.then(call("slow", "{}"));
    agent.on(model).say("Go.");

    assertThat(model.lastSeen()).contains("timeout", "outcome unknown");
    assertThat(cancelled).succeedsWithin(Duration.ofSeconds(30));
  }

  @Test
  void cancelStopsARunningToolAndTheNextTurnIsWellFormed() {
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    agent.asyncTool(
        "slow",
        Traits.WRITES,
        call ->
            Uni.createFrom()
                .<Outcome>emitter(
                    out -> {
                      out.onTermination(() -> cancelled.complete(true));
                      started.complete(true);
                    }));
    model.then(call("slow", "{}"));
    TestEngine thread = agent.on(model);
    thread.post(new Input.Say("1", "Go.", false));
    started.join();
    thread.send(new Input.Cancel("2"));

    assertThat(thread.ending().ending()).isEqualTo(Event.Ending.CANCELLED);
    assertThat(cancelled).succeedsWithin(Duration.ofSeconds(30));
    thread.say("Next.");
    Prompts.assertWellFormed(model.last());
    assertThat(Prompts.text(model.last()))
        .contains("outcome unknown", "The user stopped this turn");
  }

  @Test
  void aBurstOfResultsSharesTheCapAndLeavesTheRequestInPlace() {
    agent.tool(
        "fetch",
        call ->
            Outcome.text(
                call.arguments().path("n").asInt() == 0
                    ? "tiny"
                    : Samples.words(call.arguments().path("n").asInt(), 4_900)));
    model.then(
        IntStream.range(0, 20)
            .mapToObj(n -> call("fetch", "{'n':" + n + "}"))
            .toArray(ToolCall[]::new));
    agent.on(model).say("Fetch them all.");

    Prompt prompt = model.last();
    Prompts.assertWithin(Budget.DEFAULT, prompt);
    assertThat(prompt.messages().get(0).text()).isEqualTo("Fetch them all.");
    assertThat(prompt.messages().get(1).text()).contains("Only the first 16 of 20 calls");
    assertThat(Prompts.results(prompt))
        .hasSize(16)
        .first()
        .extracting(Message::text)
        .isEqualTo("tiny");
    assertThat(Prompts.results(prompt))
        .anyMatch(result -> result.text().contains("cut here. Stored whole as r"));
    assertThat(Prompts.tokens(model.lastSeen())).isGreaterThan(500);
  }

  @Test
  void aTransientResultShrinksToAStubAfterOneCall() {
    agent
        .tool("peek", Traits.READS.asTransient(), call -> Outcome.text(Samples.words(1, 300)))
        .tool("work", this::note);
    model.then(call("peek", "{}")).then(call("work", "{}"));
    agent.on(model).say("Go.");

    assertThat(Prompts.results(model.prompts().get(1)).get(0).text())
        .isEqualTo(Samples.words(1, 300));
    assertThat(Prompts.results(model.last()).get(0).text()).startsWith("[Cleared").contains("r1");
  }

  @Test
  void aNewerDocumentSupersedesAnOlderOneWithinTheDocumentsCap() {
    agent.tool(
        "document",
        Traits.READS.asDocument(),
        call -> Outcome.text(Samples.words(call.arguments().path("n").asInt(), 1_800)));
    model.then(call("document", "{'n':1}")).then(call("document", "{'n':2}"));
    agent.policy(
        Budget.DEFAULT.fixing(Map.of(Budget.Region.DOCUMENTS, 3_000), 8_000),
        Policy.History.TRIM,
        9);
    TestEngine thread = agent.on(model);
    thread.say("Read.");

    assertThat(Prompts.results(model.last()).get(0).text()).startsWith("[Cleared");
    assertThat(model.lastSeen()).isEqualTo(Samples.words(2, 1_800));
    assertThat(thread.events(Event.CallStarted.class).get(2).tokens().toolResults()).isZero();
  }

  @Test
  void theSameCallWithTheSameResultEndsTheTurnOnItsFourthTime() {
    AtomicInteger n = new AtomicInteger();
    model.otherwise(
        prompt ->
            Script.calls(
                call("work", n.incrementAndGet() % 2 == 0 ? "{'a':1,'b':2}" : "{ 'b':2, 'a':1 }")));
    TestEngine thread = agent.tool("work", call -> Outcome.text("Same")).on(model);
    thread.say("Go.");

    assertThat(thread.ending().code()).isEqualTo("repeated_calls");
    assertThat(thread.state().counts().toolCalls()).isEqualTo(4);
    assertThat(thread.state().counts().repeats()).isEqualTo(3);
  }

  @Test
  void pollingThatGetsNewResultsGoesOnUntilTheStepLimit() {
    AtomicInteger n = new AtomicInteger();
    model.otherwise(prompt -> Script.calls(call("poll", "{}")));
    TestEngine thread =
        agent
            .tool("poll", call -> Outcome.text(n.incrementAndGet() + "%"))
            .policy(Budget.DEFAULT, Policy.History.TRIM, 7)
            .on(model);
    thread.say("Go.");

    assertThat(thread.ending().code()).isEqualTo("step_limit");
    assertThat(n).hasValue(7);
  }
}
