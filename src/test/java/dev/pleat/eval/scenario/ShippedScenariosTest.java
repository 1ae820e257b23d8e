package dev.pleat.eval.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.eval.report.Report;
import dev.pleat.eval.report.Score;
import dev.pleat.tool.Budget;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ShippedScenariosTest {
  private static final List<Scenario> SHIPPED = Scenarios.shipped();
  private static Report report;

  @BeforeAll
  static void run() {
    report = Runs.onStandIn(SHIPPED, "full", "pleat");
  }

  @Test
  void theyHoldFivePhaseWorkLongThreadsAndEverySize() {
    assertThat(SHIPPED)
        .hasSizeGreaterThanOrEqualTo(12)
        .anyMatch(scenario -> scenario.agent().phases().size() == 5)
        .anyMatch(scenario -> scenario.turns().size() >= 30);
    assertThat(report.strategies().get(0).successBySize().values())
        .hasSize(5)
        .allMatch(rate -> rate.of() > 0);
  }

  @Test
  void pleatPassesEachWithinItsBudgetAndRepeatsNoMoreThanFullHistory() {
    for (int i = 0; i < SHIPPED.size(); i++) {
      Score full = report.runs().get(2 * i);
      Score pleat = report.runs().get(2 * i + 1);
      assertThat(full.faults()).as(full.scenario()).isEmpty();
      assertThat(pleat.faults()).as(pleat.scenario()).isEmpty();
      assertThat(pleat.redundantCalls())
          .as(pleat.scenario())
          .isLessThanOrEqualTo(full.redundantCalls());
      assertThat(pleat.retention()).as(pleat.scenario()).isIn(null, 1.0);
      assertThat(pleat.tokens().peak())
          .isLessThanOrEqualTo(SHIPPED.get(i).agent().policy().budget().total());
    }
  }

  @Test
  void trimmingLosesAnEarlyRuleAndTheTaskWithItWhileASummaryKeepsIt() {
    List<Score> runs =
        Runs.onStandIn(List.of(Runs.shipped("early-rule")), "trim", "summary").runs();

    assertThat(runs.get(0).retention()).isLessThan(1.0);
    assertThat(runs.get(0).faults()).containsExactly("The final state of send_replacement is []");
    assertThat(runs.get(1).retention()).isEqualTo(1.0);
    assertThat(runs).allMatch(run -> run.tokens().peak() <= Budget.DEFAULT.total());
  }

  @Test
  void maskingHasToReadAnOldResultAgain() {
    Score masked = Runs.onStandIn(List.of(Runs.shipped("old-lookup")), "mask").runs().get(0);

    assertThat(masked.success()).isTrue();
    assertThat(masked.redundantCalls()).isEqualTo(1);
  }

  @Test
  void theStandInFailsUnderPleatWhenAFoldLosesWhatIsNeeded() {
    String forgetful =
        Runs.text("incident-response")
            .replace("; trace tr-5fa21", "")
            .replace("Handle alert AL-902", "Handle it");
    Scenario scenario = Scenarios.parse("forgetful.yaml", forgetful);

    assertThat(Runs.onStandIn(List.of(scenario), "full", "pleat").runs())
        .extracting(Score::success)
        .containsExactly(true, false);
  }
}
