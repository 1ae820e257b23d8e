package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ApprovalTest {
  private final Script model = new Script();
  private final List<String> refunded = new CopyOnWriteArrayList<>();
  private final TestEngine thread =
      new TestAgent()
          .tool("look", call -> Outcome.text("Looked."))
          .tool(
              "refund",
              Traits.WRITES.withApproval(),
              call -> Outcome.text("Refunded " + refunded.add(call.arguments().toString())))
          .on(model);

  @Test
  void nothingRunsBeforeApprovalAndTheRequestShowsTheConstraintsInForce() {
    model.then(
        call("refund", "{'n':1}"),
        call("look", "{}"),
        call("pin_constraint", "{'quote':'Never refund over 50'}"));
    thread.say("Refund it. Never refund over 50.");

    assertThat(refunded).isEmpty();
    assertThat(thread.events(Event.ToolFinished.class))
        .extracting(Event.ToolFinished::tool)
        .containsExactly("pin_constraint", "look");
    assertThat(thread.events(Event.ApprovalAsked.class).get(0).constraints())
        .extracting(Constraint::quote)
        .containsExactly("Never refund over 50.");

    thread.approve();
    assertThat(refunded).containsExactly("{\"n\":1}");
    assertThat(thread.state().counts().turns()).isEqualTo(1);
    assertThat(thread.answer()).isEqualTo("Done.");
  }

  @Test
  void eachCallIsDecidedOnItsOwnAndARejectionCarriesItsComment() {
    model.then(call("refund", "{'n':1}"), call("refund", "{'n':2}"));
    thread.say("Refund both.");
    thread.send(
        new Input.Resume(
            "x",
            List.of(
                new Input.Decision("r1", false, "Too much"),
                new Input.Decision("r2", true, null))));

    assertThat(refunded).containsExactly("{\"n\":2}");
    assertThat(Prompts.results(model.last()).get(0).text()).contains("rejected", "Too much");
  }

  @Test
  void eachResultHasAStatus() {
    model.then(call("look", "{}"), call("look", "{'n':'one'}"), call("refund", "{'n':1}"));
    thread.say("Refund it.");
    model.then(call("refund", "{'n':2}"));
    thread.reject("Too much");
    thread.send(new Input.Cancel("stop"));

    assertThat(thread.events(Event.ToolFinished.class))
        .extracting(done -> done.result().handle() + " " + done.result().status())
        .containsExactlyInAnyOrder("r1 OK", "r2 NOT_RUN", "r3 REJECTED", "r4 NOT_RUN");
  }

  @Test
  void aResumeMustAnswerEveryOpenRequestAndCannotBeUsedTwice() {
    model.then(call("refund", "{'n':1}"), call("refund", "{'n':2}"));
    thread.say("Refund both.");
    Input partial = new Input.Resume("x", List.of(new Input.Decision("r1", true, null)));
    assertThatThrownBy(() -> thread.post(partial))
        .hasMessageContaining("each open interrupt once: r1, r2");

    Input whole = thread.decision(true, null);
    thread.send(whole);
    assertThatThrownBy(() -> thread.post(whole))
        .hasMessageContaining("Nothing in this thread is waiting");
    assertThat(refunded).hasSize(2);
  }

  @Test
  void aCallThatWaitsSurvivesAQueuedMessageAndAllTheCompactionThatFollows() {
    IntStream.range(0, 4).forEach(n -> thread.say(Samples.words(n, 7_500)));
    model.then(
        new Reply(Samples.words(9, 2_000), List.of(call("refund", "{'n':1}")), null, false, null));
    thread.say("Refund it.");
    thread.say("And then this.");
    assertThat(thread.questions()).hasSize(1);

    List<Event> events = thread.approve();
    assertThat(refunded).hasSize(1);
    assertThat(events).hasAtLeastOneElementOfType(Event.Compacted.class);
    assertThat(model.lastSeen()).isEqualTo("And then this.");
    assertThat(model.prompts())
        .anyMatch(
            prompt ->
                prompt.purpose() == Prompt.Purpose.WORK
                    && Prompts.text(prompt).endsWith("Refunded true"));
  }

  @Test
  void cancelWithdrawsTheRequest() {
    model.then(call("refund", "{'n':1}"));
    thread.say("Refund it.");
    thread.send(new Input.Cancel("x"));
    thread.say("Never mind.");

    assertThat(refunded).isEmpty();
    Prompts.assertWellFormed(model.last());
    assertThat(Prompts.results(model.last()).get(0).text()).contains("was not run");
  }
}
