package dev.pleat.context;

import static dev.pleat.testing.Script.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.json.Tables;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ViewsTest {
  private static String view(String text, String... keep) {
    return viewOf(text.replace('\'', '"'), "{}", keep);
  }

  private static String viewOf(String text, String arguments, String... keep) {
    Script model = new Script().then(call("get", arguments));
    new TestAgent()
        .tool("get", Traits.READS.keeping(List.of(keep)), call -> Outcome.text(text))
        .on(model)
        .say("Go.");
    return model.lastSeen();
  }

  private static String lines(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(n -> "line " + n + " " + Samples.words(n, 8).strip() + "\n")
        .collect(joining());
  }

  @Test
  void aResultPassesWholeWhileThePromptHasRoom() {
    String text = "word" + " word".repeat(29_000);

    assertThat(view(text)).isEqualTo(text);
    assertThat(view("start " + text + text + " end"))
        .startsWith("start word")
        .contains("Stored whole as r1", "with offset")
        .endsWith("word end");
  }

  @Test
  void aCutTextSaysItsSizeWhichLinesAreShownAndHowToGoOn() {
    String text = lines(5_000);
    String view = view(text);
    Matcher marker =
        Pattern.compile(
                "\n.*r1: 5000 lines, (\\d+) characters. Shown: lines 1-(\\d+) and (\\d+)-5000.*lines \"(\\d+)-(\\d+)\".*\n")
            .matcher(view);

    assertThat(marker.find()).isTrue();
    int head = Integer.parseInt(marker.group(2));
    assertThat(marker.group(1)).isEqualTo(String.valueOf(text.length()));
    assertThat(view.substring(0, marker.start() + 1)).isEqualTo(lines(head));
    assertThat(view.substring(marker.end())).startsWith("line " + marker.group(3) + " ");
    assertThat(Integer.parseInt(marker.group(4))).isEqualTo(head + 1);
    assertThat(Integer.parseInt(marker.group(5))).isEqualTo(Integer.parseInt(marker.group(3)) - 1);
  }

  @Test
  void aListIsShownAsATableWithNothingLost() {
    JsonNode table = Samples.table(1, 200);
    String view = viewOf(table.toPrettyString(), "{}");

    assertThat(Tables.unpack(Json.read(view, JsonNode.class))).isEqualTo(table);
    assertThat(Prompts.tokens(view)).isLessThan(Prompts.tokens(table.toString()) * 3 / 4);
  }

  @Test
  void jsonThatMayBeEditedOrThatATreeWouldChangeStaysExact() {
    String file = Samples.table(1, 20).toPrettyString();
    String repeatedKey = "{\"a\": 1, \"a\": " + file + "}";

    assertThat(viewOf(file, "{'path':'data.json'}")).isEqualTo(file);
    assertThat(viewOf(repeatedKey, "{}")).isEqualTo(repeatedKey);
  }

  @Test
  void aJsonFileThatFitsOnlyAsATableKeepsEveryRow() {
    ArrayNode rows = Json.array();
    IntStream.range(0, 1_500)
        .forEach(n -> rows.addObject().put("number", n).put("state", "open").put("locked", false));
    List<String> view = viewOf(rows.toPrettyString(), "{'path':'a.json'}").lines().toList();

    assertThat(view.get(0)).contains("all 1500 rows are here", "r1");
    assertThat(Tables.unpack(Json.read(view.get(1), JsonNode.class))).isEqualTo(rows);
  }

  @Test
  void aLongTextInAWrapperIsCutByLinesBesideTheOtherFields() {
    ObjectNode result = Json.object().put("exit_code", 3);
    result.putArray("streams").addObject().put("out/err", lines(5_000));

    assertThat(viewOf(result.toString(), "{}"))
        .contains("\"exit_code\":3", "path \"$.streams[0]['out/err']\"", lines(100), "5000 lines")
        .endsWith(lines(5_000).substring(lines(4_990).length()));
  }

  @Test
  void aTableThatIsTooLargeKeepsEveryRowsShortFields() {
    ArrayNode issues = Json.array();
    IntStream.range(1_000, 1_100)
        .forEach(
            n ->
                issues
                    .addObject()
                    .put("number", n)
                    .put("body", Samples.words(n, 500))
                    .putObject("user")
                    .put("login", "u" + n));
    List<String> view = view(issues.toString()).lines().toList();

    assertThat(view.get(0)).contains("all 100 rows are here, without [].body", "r1");
    issues.forEach(issue -> ((ObjectNode) issue).remove("body"));
    assertThat(Tables.unpack(Json.read(view.get(1), JsonNode.class))).isEqualTo(issues);
  }

  @Test
  void aViewUnderKeepNamesWhatItLeftOut() {
    assertThat(view("{'items':[{'id':1,'body':'x'}],'next_cursor':'abc'}", "id"))
        .endsWith(
            "[Left out: next_cursor, items[].body. Stored whole as r1: read it with query_result.]");
  }

  @Test
  void aLargeTableGetsItsShapeRangesCommonestValuesRowsAndHandle() {
    JsonNode table = Samples.table(1, 9_500);
    String view = view(table.toString());

    assertThat(view)
        .contains(
            "r1",
            "\"count\":9500",
            "9500 rows at $.rows, with 5 columns",
            "- line: number, 1 to 9500",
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
    assertThat(view(result, "id", "owner.name"))
        .startsWith(kept.replace('\'', '"') + "\n[Left out: ");
  }

  @Test
  void theOutlineOfKeptRowsShowsNoOtherField() {
    assertThat(view(Samples.table(1, 9_500).toString(), "line", "amount"))
        .contains("2 columns")
        .doesNotContain("description");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void noShapeOfResultGetsPastItsBoundOrSplitsACharacter(int seed) {
    Random random = new Random(seed);
    String unit = List.of("🎁", "語", "a", " ", "\n", "é́", "0", "<|endoftext|>").get(seed - 1);
    String run = unit.repeat(1_100_000 + random.nextInt(100)) + "x";
    ObjectNode wide = Json.object();
    IntStream.range(0, 15_000).forEach(n -> wide.put("field" + n + unit, n));

    for (String text :
        List.of(
            run,
            Json.write(Map.of("text", run)),
            Json.write(List.of(Map.of("a", run))),
            wide.toString(),
            "[" + wide + "]")) {
      String view = view(text);
      assertThat(Prompts.tokens(view)).isLessThanOrEqualTo(Budget.DEFAULT.total());
      assertThat(view).contains("r1").isEqualTo(new String(view.getBytes(UTF_8), UTF_8));
    }
  }
}
