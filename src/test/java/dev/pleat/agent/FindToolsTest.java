package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static dev.pleat.testing.Script.handoff;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Event;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Policy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindToolsTest {
  private static final List<String> VERBS =
      List.of(
          "list", "get", "create", "update", "delete", "archive", "export", "merge", "approve",
          "search");
  private static final List<String> NOUNS =
      List.of(
          "invoice customer order ticket shipment product coupon review refund warehouse supplier contract employee project comment label release branch secret webhook calendar meeting note folder report budget asset device policy category"
              .split(" ", -1));

  private final Script model = new Script();
  private final List<String> names =
      NOUNS.stream().flatMap(noun -> VERBS.stream().map(verb -> verb + "_" + noun)).toList();

  private TestAgent agent() {
    TestAgent agent = new TestAgent().policy(Budget.forWindow(200_000), Policy.History.TRIM, 100);
    names.forEach(name -> agent.tool(name, call -> Outcome.text("Ran " + name)));
    return agent;
  }

  private static ToolCall find(String query) {
    return call("find_tools", Json.object().put("query", query));
  }

  @Test
  void anAgentWithThreeHundredToolsFindsAndCallsTheRightOne() {
    model.then(find("archiving old categories")).then(call("archive_category", "{}"));
    agent().on(model).say("Archive the category.");

    assertThat(names).hasSize(300);
    assertThat(Prompts.tools(model.prompts().get(0)))
        .containsExactly("pin_constraint", "find_tools");
    assertThat(Prompts.tools(model.prompts().get(1))).element(2).isEqualTo("archive_category");
    assertThat(model.lastSeen()).isEqualTo("Ran archive_category");
    assertThat(model.prompts()).allMatch(prompt -> Prompts.tokens(prompt) <= 8_000);
  }

  @Test
  void theToolsLoadedLongestAgoGiveWayAndNoPromptPassesEightThousandTokens() {
    NOUNS.forEach(noun -> model.then(find("delete " + noun), find(noun)));
    TestEngine thread = agent().on(model);
    thread.say("Look around.");
    thread.say("And in the next turn?");

    assertThat(Prompts.tools(model.last()))
        .contains("delete_category", "delete_policy")
        .doesNotContain("delete_invoice");
    assertThat(thread.events(Event.CallStarted.class))
        .allMatch(call -> call.tokens().tools() <= 6_000);
    assertThat(model.prompts()).allMatch(prompt -> Prompts.tokens(prompt) <= 8_000);
  }

  @Test
  void onlyThePhasesOwnToolsAreFoundAndASmallPhaseListsItsTools() {
    model.then(find("merge_category")).then(call("merge_category", "{}")).then(handoff("small"));
    agent()
        .phase("large", names.subList(0, 290))
        .phase("small", names.subList(290, 300))
        .on(model)
        .say("Go.");

    assertThat(Prompts.tools(model.prompts().get(1)))
        .contains("merge_order")
        .doesNotContain("merge_category");
    assertThat(Prompts.results(model.prompts().get(2)).get(1).text())
        .contains("not available in this phase");
    assertThat(Prompts.tools(model.last()))
        .contains("merge_category")
        .doesNotContain("find_tools", "merge_order");
  }

  @ParameterizedTest
  @CsvSource({"meetings,meeting", "branches,branch", "policies,policy", "releases,release"})
  void aPluralFindsTheToolsOfItsSingular(String query, String noun) {
    model.then(find(query));
    agent().on(model).say("Go.");

    assertThat(model.lastSeen()).contains("get_" + noun);
  }

  @Test
  void aQueryThatMatchesNothingSaysWhichWordsToTry() {
    model.then(find("zebra"));
    agent().on(model).say("Go.");

    assertThat(model.lastSeen()).contains("None of the 300 tools", "archive", "invoice");
  }
}
