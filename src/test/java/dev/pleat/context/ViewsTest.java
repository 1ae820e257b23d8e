package dev.pleat.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.thread.Result;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ViewsTest {
  private static final Shares SHARES = new Shares(Budget.DEFAULT, false);

  private static String view(String text, String... keep) {
    return Views.ofResult(
            "r7",
            Outcome.text(text.replace('\'', '"')),
            Result.Status.OK,
            Traits.READS.keeping(List.of(keep)),
            SHARES)
        .view()
        .text();
  }

  @Test
  void aResultOfTwoThousandTokensPassesWholeAndOneMoreDoesNot() {
    String text = "word" + " word".repeat(1_999);

    assertThat(view(text)).isEqualTo(text);
    assertThat(view("start " + text + " end"))
        .startsWith("start word")
        .contains("Stored whole as r7")
        .endsWith("word end");
  }

  @Test
  void aLargeTableGetsItsShapeRangesCommonestValuesRowsAndHandle() {
    JsonNode table = Samples.table(1, 1_500);
    String view = view(table.toString());

    assertThat(view)
        .contains(
            "r7",
            "\"count\":1500",
            "1500 rows at $.rows, with 5 columns",
            "- line: number, 1 to 1500",
            "2 distinct, commonest \"United Kingdom\" ×")
        .contains(table.at("/rows/0/code").asText());
    assertThat(Prompts.tokens(view)).isLessThanOrEqualTo(800);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [{'id':1,'body':'x'},{'body':'y'}]                    | [{'id':1},{}]
          {'data':{'items':[{'id':1,'body':'x'}]},'took':3}     | {'data':{'items':[{'id':1}]}}
          {'id':1,'owner':{'id':9,'name':'Al'},'by':{'id':2}}   | {'id':1,'owner':{'name':'Al'}}
          {'id':'page','tickets':[{'id':1,'body':'x'}]}         | {'id':'page','tickets':[{'id':1}]}
          """)
  void keepFieldsApplyHoweverTheRecordsAreWrapped(String result, String kept) {
    assertThat(view(result, "id", "owner.name").lines())
        .containsExactly(
            kept.replace('\'', '"'),
            "[Other fields are left out. Stored whole as r7: read it with query_result.]");
  }

  @Test
  void theOutlineOfKeptRowsShowsNoOtherField() {
    assertThat(view(Samples.table(1, 1_500).toString(), "line", "amount"))
        .contains("2 columns")
        .doesNotContain("description");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void noShapeOfResultGetsPastItsBoundOrSplitsACharacter(int seed) {
    Random random = new Random(seed);
    String unit = List.of("🎁", "語", "a", " ", "\n", "é́", "0", "<|endoftext|>").get(seed - 1);
    String run = unit.repeat(300_000 + random.nextInt(100)) + "x";
    ObjectNode wide = Json.object();
    IntStream.range(0, 5_000).forEach(n -> wide.put("field" + n + unit, n));

    for (String text :
        List.of(
            run,
            Json.write(Map.of("text", run)),
            Json.write(List.of(Map.of("a", run))),
            wide.toString(),
            "[" + wide + "]")) {
      String view = view(text);
      assertThat(Prompts.tokens(view)).isLessThanOrEqualTo(800);
      assertThat(view).contains("r7").isEqualTo(new String(view.getBytes(UTF_8), UTF_8));
    }
  }
}
