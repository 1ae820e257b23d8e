package dev.pleat.eval.scenario;

import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.eval.report.Plots;
import dev.pleat.eval.report.Regressions;
import dev.pleat.eval.report.Report;
import dev.pleat.json.Json;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.model.Usage;
import dev.pleat.testing.Script;
import io.smallrye.mutiny.Multi;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each measure, shown to fail on a model that does the wrong thing. */
class MetricsTest {
  private static final Scenario PARTS = Runs.shipped("failed-call");
  private static final Scenario STATUS = Runs.shipped("order-status");

  private static ToolCall lookup() {
    return call("get_order", "{'order':'A-1042'}");
  }

  private static Report status(Script model) {
    return Runs.on(model, STATUS, "pleat");
  }

  private static Script right() {
    return new Script().then(lookup()).then("TRK-88213");
  }

  private static List<String> partsFaults(String... reservations) {
    Script model = new Script();
    Stream.of(reservations).forEach(arguments -> model.then(call("reserve", arguments)));
    return Runs.on(model.then("I reserved two of P-551."), PARTS, "pleat").runs().get(0).faults();
  }

  @Test
  void theRightWordsDoNotPassWithoutTheRightCall() {
    assertThat(status(new Script().then("TRK-88213")).runs().get(0).faults())
        .singleElement()
        .asString()
        .startsWith("No successful call of get_order");
    assertThat(status(new Script().then(lookup()).then("Shipped.")).runs().get(0).faults())
        .containsExactly("The answer in turn 1 lacks TRK-88213");
  }

  @Test
  void theFinalStateMustHoldExactlyTheRightRows() {
    String right = "{'part':'P-551','count':2}";

    assertThat(partsFaults(right)).isEmpty();
    assertThat(partsFaults("{'part':'P-551','count':3}")).hasSize(1);
    assertThat(partsFaults(right, right)).hasSize(1);
    assertThat(partsFaults("{'part':'P-550','count':2}"))
        .anyMatch(fault -> fault.startsWith("A forbidden call"));
  }

  @Test
  void aCallThatWasNeverRecordedGetsAnErrorAndIsCounted() {
    Script model = new Script().then(call("get_order", "{'order':'A-9'}"));

    assertThat(status(model).runs().get(0).unrecordedCalls()).isEqualTo(1);
    assertThat(model.lastSeen()).contains("not in the recording");
  }

  @Test
  void aTurnThatTheModelFailsIsAFault() {
    Script model =
        new Script()
            .otherwiseStream(
                prompt ->
                    Multi.createFrom()
                        .failure(new ModelFailure(ModelFailure.Kind.OVERFLOW, "Too long.")));

    assertThat(Runs.on(model, STATUS, "full").runs().get(0).faults().get(0))
        .startsWith("Turn 1 failed: Too long.");
    assertThat(model.prompts()).hasSize(1);
  }

  @Test
  void aBaselineSeesWholeResultsAndNothingOfPleats() {
    Script model = new Script().then(call("list_orders", "{}"));
    Runs.on(model, Runs.shipped("needle-in-a-result"), "full");

    assertThat(model.last().tools())
        .extracting(ToolSpec::name)
        .containsExactly("list_orders", "refund");
    assertThat(Json.parse(model.lastSeen()).orElseThrow()).hasSize(901);
  }

  @Test
  void aSecondRunOfTheSameIsNoRegressionAndAWastefulOneIs() {
    Report baseline = Json.read(Json.write(status(right())), Report.class);
    Script wasteful =
        new Script()
            .then(lookup())
            .then(lookup())
            .then(call("get_order", "{'order':'A-9'}"))
            .then("Shipped.");

    assertThat(Regressions.between(baseline, status(right()), 5)).isEmpty();
    assertThat(String.join("\n", Regressions.between(baseline, status(wasteful), 5)))
        .contains(
            "no longer succeeds",
            "redundant calls rose from 0 to 1",
            "unrecorded calls rose from 0 to 1",
            "total tokens",
            "peak tokens",
            "tokens at completion",
            "cache-adjusted tokens");
  }

  @Test
  void lostRulesAndHigherCostAreRegressions() {
    Function<Integer, Report> costing =
        tokens ->
            status(
                new Script()
                    .then(new Reply("Hi", List.of(), null, false, new Usage(tokens, 0, 0, 0))));
    String talk = Runs.text("long-talk");
    Function<String, Report> of =
        text -> Runs.onStandIn(List.of(Scenarios.parse("talk.yaml", text)), "pleat");
    String trimming = talk.replace("  budget:", "  history: trim\n  budget:");

    assertThat(Regressions.between(costing.apply(100), costing.apply(200), 5))
        .singleElement()
        .asString()
        .contains("cost rose");
    assertThat(Regressions.between(of.apply(talk), of.apply(trimming), 5))
        .anyMatch(line -> line.contains("retention fell from 100%"));
  }

  @Test
  void reportsOfAnotherModelOrOtherScenariosAreNotCompared() {
    Report standIn = Runs.onStandIn(List.of(STATUS), "pleat");

    assertThatThrownBy(() -> Regressions.between(standIn, status(right()), 5))
        .hasMessageContaining("stand-in");
    assertThatThrownBy(
            () -> Regressions.between(standIn, Runs.onStandIn(List.of(PARTS), "pleat"), 5))
        .hasMessageContaining("none of these");
  }

  @Test
  void thePageNamesItsModelAndKeepsAScenariosTextAsText() {
    Scenario odd =
        Scenarios.parse(
            "odd.yaml",
            Runs.text("order-status").replace("name: order-status", "name: <b>{{ x }}"));

    assertThat(Plots.page(Runs.onStandIn(List.of(odd), "pleat")))
        .contains(
            "Evaluation on stand-in",
            "not a language model",
            "&lt;b&gt;{{ x }}",
            "<polyline class=\"pleat\"")
        .doesNotContain("<b>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"n":2}                  | {"n":2.0,"m":1} | true
      {"n":2}                  | {"n":"2"}       | false
      {"n":{"$max":15}}        | {"n":16}        | false
      {"n":{"$min":1,"$max":3}}| {"n":3}         | true
      {"t":{"$contains":"b"}}  | {"t":"abc"}     | true
      {"t":{"$contains":"b"}}  | {}              | false
      {"l":[1]}                | {"l":[1,2]}     | false
      """)
  void aPatternFitsAValue(String pattern, String value, boolean fits) {
    assertThat(Shape.fits(Json.parse(pattern).orElseThrow(), Json.parse(value).orElseThrow()))
        .isEqualTo(fits);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      answers:            | anwsers:         | rubric.anwsers is unknown
      {tool: get_order, a | {tool: other, a  | the agent has no tool other
      name: order-status  | ''               | name is missing
      """)
  void aMistakeInAFileIsNamed(String from, String to, String message) {
    assertThatThrownBy(() -> Scenarios.parse("s.yaml", Runs.text("order-status").replace(from, to)))
        .hasMessageStartingWith("s.yaml: " + message);
  }
}
