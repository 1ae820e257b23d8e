package dev.pleat.eval.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.model.ModelFailure;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PlainLoopTest {
  private static Optional<String> turn(Script model) {
    Phase only = new Phase(Agent.ONLY_PHASE, "", "", List.of(), List.of());
    Policy threeSteps = new Policy(Budget.DEFAULT, Policy.History.TRIM, 3);
    Agent agent =
        new Agent(
            "a",
            "",
            "Help.",
            only.name(),
            List.of(only),
            Map.of(),
            List.of(),
            List.of(),
            Optional.empty(),
            threeSteps);
    Setup setup = new Setup(agent, model, model, () -> false, run -> {});
    return Stores.done(Strategies.FULL.open(setup).say("Hi", false));
  }

  @Test
  void aModelThatNeverAnswersIsStoppedAtTheStepLimit() {
    Script model = new Script().otherwise(prompt -> Script.calls(Script.call("nothing", "{")));

    assertThat(turn(model)).contains("The turn reached its step limit of 3 model calls.");
    assertThat(model.prompts()).hasSize(3);
    assertThat(model.lastSeen()).isEqualTo("Unknown tool nothing.");
  }

  @Test
  void aTemporaryFailureIsTriedAgain() {
    ModelFailure busy = new ModelFailure(ModelFailure.Kind.TEMPORARY, "Busy.", Duration.ZERO);
    Script model =
        new Script().thenStream(prompt -> Multi.createFrom().failure(busy)).then("Hello");

    assertThat(turn(model)).isEmpty();
    assertThat(model.prompts()).hasSize(2);
  }
}
