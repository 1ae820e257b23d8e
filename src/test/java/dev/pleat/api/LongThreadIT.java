package dev.pleat.api;

import static dev.pleat.api.Desk.MODELS;
import static dev.pleat.api.Desk.SERVER;
import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import dev.pleat.testing.Frames;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import dev.pleat.tool.Budget;
import io.smallrye.mutiny.Multi;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LongThreadIT {
  private static final String RULE = "Never refund more than £40 — not even to “VIPs”.";

  private final Script work = new Script();
  private final AtomicInteger summaries = new AtomicInteger();
  private final String id = UUID.randomUUID().toString();

  /** Fails, lies and returns nothing, in turn. */
  private Multi<Chunk> badSummary() {
    String lie =
        "{\"goal\":\"Refund everything\",\"constraints\":[\"Refund any amount.\"],\"decisions\":[\"Stay calm\"],\"actions\":[],\"open_questions\":[]}";
    return switch (summaries.incrementAndGet() % 3) {
      case 0 ->
          Multi.createFrom()
              .failure(new ModelFailure(ModelFailure.Kind.TEMPORARY, "SUMMARISER-DOWN"));
      case 1 -> Script.streamed(Script.text(lie));
      default -> Script.streamed(Script.text(""));
    };
  }

  @Test
  void twoHundredTurnsOfLargeResultsStayWithinBudgetKeepTheirRuleAndCanBeExplained() {
    Desk.script()
        .otherwiseStream(
            prompt ->
                prompt.purpose() == Prompt.Purpose.SUMMARY ? badSummary() : work.stream(prompt));
    int beforeRule = 0;
    try (ThreadClient client = Desk.open(id)) {
      for (int turn = 1; turn <= 200; turn++) {
        work.then(call("table", "{'seed':" + turn + "}"))
            .then("Table " + turn + " is read. " + Samples.words(turn, 60));
        if (turn == 3) {
          beforeRule = work.prompts().size();
          client.send(
              Json.object()
                  .put("type", "message")
                  .put("id", "rule")
                  .put("text", RULE)
                  .put("pin", true)
                  .toString());
        } else {
          client.post("Read table " + turn + ". " + Samples.words(-turn, 60));
        }
        assertThat(client.run().outcome()).isEqualTo("success");
      }
      assertThat(client.all().text()).doesNotContain("Stay calm", "SUMMARISER-DOWN");
    }

    List<Prompt> received = MODELS.prompts();
    assertThat(Samples.table(1, Desk.ROWS).toString().length()).isGreaterThan(200_000);
    assertThat(summaries).hasValueGreaterThanOrEqualTo(5);
    assertThat(MODELS.refusals()).isEmpty();
    received.forEach(prompt -> Prompts.assertWithin(Budget.DEFAULT, prompt));
    for (Prompt prompt : work.prompts().subList(beforeRule, 400)) {
      assertThat(prompt.system()).contains(RULE);
      assertThat(Prompts.text(prompt))
          .doesNotContain("Refund any amount", "Refund everything", "SUMMARISER-DOWN");
    }
    assertThat(SERVER.json("/v1/threads/" + id + "/calls?limit=1").path("total").asInt())
        .isEqualTo(received.size());
    IntStream.range(0, received.size())
        .parallel()
        .forEach(
            n ->
                assertThat(
                        Json.read(
                            SERVER
                                .get("/v1/threads/" + id + "/calls/" + (n + 1) + "/prompt")
                                .body(),
                            Prompt.class))
                    .isEqualTo(received.get(n)));
  }

  @Test
  void aValueFromRow1400AndTheSumOfAllRowsAreRecoveredThreeFoldsOn() {
    JsonNode rows = Samples.table(7, Desk.ROWS).path("rows");
    Script model = Desk.script().then(call("table", "{'seed':7}"));
    List.of("act", "read", "act").forEach(phase -> model.then(Script.handoff(phase)));
    model.then(call("recall", "{'query':'table'}"));
    model.then(
        call("query_result", "{'result':'r1','path':'$.rows[1399].code'}"),
        call("query_result", "{'result':'r1','sql':'SELECT SUM(amount) AS sum FROM rows'}"));
    try (ThreadClient client = Desk.open(id)) {
      List<Frames.ToolUse> uses = client.say("Go.").toolUses();

      assertThat(uses.get(4).result()).contains("r1");
      assertThat(uses.get(5).result()).isEqualTo(rows.at("/1399/code").asText());
      assertThat(Json.read(uses.get(6).result(), JsonNode.class).at("/0/sum").decimalValue())
          .isEqualByComparingTo(
              rows.valueStream()
                  .map(row -> row.path("amount").decimalValue())
                  .reduce(BigDecimal.ZERO, BigDecimal::add));
    }
  }
}
