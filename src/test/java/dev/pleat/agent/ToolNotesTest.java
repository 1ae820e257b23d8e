package dev.pleat.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.context.PhasePrompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolNotesTest {
  @Test
  void aNoteIsInThePromptOfItsOwnPhaseOnly() {
    Script model = new Script().then(Script.handoff("two")).then("Done.");
    try (TestEngine thread =
        new TestEngine(Stores.embedded(), agent("Help.", "Quote euros."), model)) {
      thread.say("Go.");
    }

    assertThat(model.prompts())
        .map(prompt -> prompt.system().contains("Quote euros."))
        .containsExactly(false, true);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 15, 70, 500, 5_000})
  void notesTakeOnlyTheRoomThatTheInstructionsLeave(int room) {
    String note = "START " + "言葉 ".repeat(5_000);
    Agent given = agent(Samples.words(1, 1_000), note, note);
    int own = tokens(given);
    Budget usual = Budget.DEFAULT;
    Budget budget =
        new Budget(
            own + room,
            usual.tools(),
            usual.memory(),
            usual.conversation(),
            usual.toolResults(),
            usual.documents(),
            usual.reply());
    Agent agent =
        new TestAgent()
            .instructions(given.instructions())
            .policy(budget, Policy.History.TRIM, 9)
            .phase("one", List.of())
            .build()
            .withPhases(given.phases());

    Agent noted = ToolNotes.addedTo(agent);

    assertThat(tokens(noted) - own).isLessThanOrEqualTo(Math.min(room, 2_020));
    assertThat(noted.phases().get(1).instructions().split("START", -1)).hasSize(room < 70 ? 1 : 3);
  }

  private static int tokens(Agent agent) {
    return PhasePrompts.instructions(agent, agent.phases().get(1)).tokens();
  }

  private static Agent agent(String instructions, String... notes) {
    Agent agent = new TestAgent().instructions(instructions).phase("one", List.of()).build();
    Phase two =
        new Phase("two", "Second.", "Work.", List.of(), List.of(), List.of(), List.of(notes));
    return agent.withPhases(List.of(agent.phases().get(0), two));
  }
}
