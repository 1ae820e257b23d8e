package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static dev.pleat.testing.TestEngine.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.testing.Prompts;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForkTest {
  private final Script model = new Script();
  private final Agent agent =
      new TestAgent()
          .tool("look", call -> Outcome.text("Looked."))
          .tool("refund", Traits.WRITES, call -> Outcome.text("Refunded."))
          .build();
  private final TestEngine thread = new TestEngine(Stores.embedded(), agent, model);

  /** A store of a user's own, written before there were branches. */
  private static ThreadStore withoutBranching(ThreadStore store) {
    return (ThreadStore)
        Proxy.newProxyInstance(
            ThreadStore.class.getClassLoader(),
            new Class<?>[] {ThreadStore.class},
            (proxy, method, arguments) ->
                method.getName().equals("branching")
                    ? Optional.empty()
                    : method.invoke(store, arguments));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBranchHasWhatCameBeforeItAndNothingAfter(boolean sharing) {
    TestEngine source =
        sharing ? thread : new TestEngine(withoutBranching(Stores.embedded()), agent, model);
    model.then(call("look", "{}"));
    source.say("First.");
    long position = source.state().position();
    source.say("Second.");

    TestEngine branch = source.forkAt(position);
    await(source.engine().delete(source.thread().id()));
    branch.say("Other.");

    assertThat(Prompts.text(model.last()))
        .contains("First.", "Looked.", "Other.")
        .doesNotContain("Second.");
    assertThat(List.of(branch.stored("r1"), branch.stored("m2")))
        .containsExactly("Looked.", "Other.");
  }

  @Test
  void eachBranchIsToldOnceOfTheUnrepeatableCallsOfTheOthers() {
    thread.say("Hello.");
    long position = thread.state().position();
    model.then(call("look", "{}"), call("refund", "{'n':1}"));
    thread.say("Refund one.");

    TestEngine branch = thread.forkAt(position);
    model.then(call("refund", "{'n':2}"));
    branch.say("Refund two.");
    assertThat(model.last().system())
        .contains("not undone: refund {\"n\":1}: done")
        .doesNotContain("look {}");

    thread.say("And now?");
    thread.say("And now?");
    assertThat(model.last().system()).containsOnlyOnce("not undone").contains("refund {\"n\":2}");
    branch.say("And here?");
    assertThat(model.last().system()).containsOnlyOnce("not undone");
  }

  @Test
  void aBranchInsideATurnCarriesItOnAndKnowsWhatFollowed() {
    model.then(call("look", "{}")).then(call("refund", "{'n':1}"));
    thread.say("Refund it.");
    long looked =
        thread.entries(0).stream()
            .filter(entry -> entry.event() instanceof Event.ToolFinished)
            .findFirst()
            .orElseThrow()
            .position();

    assertThatThrownBy(() -> thread.forkAt(looked - 1))
        .hasMessageContaining("inside a model call or a tool call");
    assertThatThrownBy(() -> thread.forkAt(999)).hasMessageContaining("no position 999");
    thread.forkAt(looked).say("Thanks.");
    assertThat(model.prompts().get(3).system()).contains("not undone: refund");
    Prompts.assertWellFormed(model.prompts().get(3));
  }

  @Test
  void aRulePinnedByHandLaterHoldsInTheBranchButALaterMessagesDoesNot() {
    thread.say("Hello.");
    long position = thread.state().position();
    thread.send(new Input.Say("second", "Be brief.", true));
    thread.send(new Input.Pin("pin", "Never refund.", null));

    assertThat(thread.forkAt(position).state().root().constraints().pinned())
        .extracting(Constraint::quote)
        .containsExactly("Never refund.");
  }
}
