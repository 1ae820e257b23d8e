package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Policy;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@org.junit.jupiter.api.TestInstance(org.junit.jupiter.api.TestInstance.Lifecycle.PER_CLASS)
class QueryResultTest {
  private static final JsonNode TABLE = Samples.table(1, 1_500);
  private static final String LINE =
      "a".repeat(60) + Samples.words(2, 9_000) + " 🎁 price (GBP) ends";

  private static final String FILE =
      IntStream.rangeClosed(1, 3_000).mapToObj(n -> "  item " + n + ";\n").collect(joining());
  private final Script model = new Script();
  private final TestEngine thread =
      new TestAgent()
          .tool("table", call -> Outcome.json(TABLE))
          .tool("line", call -> Outcome.text(LINE))
          .tool("file", call -> Outcome.text(FILE))
          .tool(
              "nested",
              call ->
                  Outcome.json(
                      Map.of(
                          "pulls",
                          List.of(
                              Map.of(
                                  "user",
                                  Map.of("id", 1),
                                  "body",
                                  Samples.words(3, 4_000) + "\nfixes the zebra bug")))))
          .policy(
              Budget.DEFAULT.fixing(Map.of(Budget.Region.TOOL_RESULTS, 8_000), 8_000),
              Policy.History.TRIM,
              60)
          .on(model);

  @BeforeAll
  void storeResults() {
    model.then(call("table", "{}"), call("line", "{}"), call("file", "{}"), call("nested", "{}"));
    thread.say("Fetch.");
  }

  private String query(String result, Object... arguments) {
    ObjectNode json = Json.object().put("result", result);
    for (int i = 0; i < arguments.length; i += 2) {
      json.set((String) arguments[i], Json.tree(arguments[i + 1]));
    }
    model.then(call("query_result", json));
    thread.say("Query.");
    assertThat(Prompts.tokens(model.lastSeen())).isLessThanOrEqualTo(2_000);
    return model.lastSeen();
  }

  @Test
  void pathGrepOffsetAndSqlAllReachRow1400() {
    JsonNode row = TABLE.at("/rows/1399");
    String code = row.path("code").asText();

    assertThat(query("r1", "path", "$.rows[1399].code")).isEqualTo(code);
    assertThat(query("r1", "path", "$.rows[?(@.line == 1400)].code"))
        .isEqualTo("[\"" + code + "\"]");
    assertThat(query("r1", "grep", code)).isEqualTo("$.rows[1399] " + row);
    assertThat(query("r1", "offset", 1399)).startsWith("[" + row);
    assertThat(query("r1", "sql", "select code from rows where line = 1400;"))
        .isEqualTo("[{\"code\":\"" + code + "\"}]");
  }

  @Test
  void aSumOverAllRowsIsExact() {
    BigDecimal french =
        TABLE
            .path("rows")
            .valueStream()
            .filter(row -> row.path("country").asText().equals("France"))
            .map(row -> row.path("amount").decimalValue())
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    JsonNode answer =
        Json.read(
            query(
                "r1",
                "sql",
                "SELECT country, SUM(amount) AS total FROM rows GROUP BY 1 ORDER BY 2"),
            JsonNode.class);

    assertThat(answer.at("/0/total").decimalValue()).isEqualByComparingTo(french);
  }

  @Test
  void oneLongLineIsReadBackWholeInCappedPages() {
    Pattern marker = Pattern.compile("\n\\[Characters .* offset (\\d+)\\.]$");
    StringBuilder read = new StringBuilder();
    String page = query("r2");
    for (Matcher more = marker.matcher(page); more.find(); more = marker.matcher(page)) {
      read.append(page, 0, more.start());
      page = query("r2", "offset", Integer.parseInt(more.group(1)));
    }

    assertThat(read + page).isEqualTo(LINE);
  }

  @Test
  void linesAreReadExactlyAndInPages() {
    assertThat(query("r3", "lines", "120-121"))
        .isEqualTo("  item 120;\n  item 121;\n[Lines 120-121 of 3000.]");
    assertThat(query("r3", "lines", "2999-9000"))
        .isEqualTo("  item 2999;\n  item 3000;\n[Lines 2999-3000 of 3000.]");
    assertThat(query("r3", "lines", "1-"))
        .containsPattern(
            "  item (\\d+);\n\\[Lines 1-\\1 of 3000. For more, repeat with lines \"\\d+-3000\".]$");
    assertThat(query("r4", "path", "$.pulls[0].body", "lines", "2"))
        .startsWith("fixes the zebra bug\n");
    assertThat(query("r3", "lines", "3001-3002")).contains("has lines 1-3000");
    assertThat(query("r3", "lines", "the top")).contains("such as");
    assertThat(query("r2", "lines", "1")).contains("too long for one page", "offset 0");
  }

  @Test
  void grepGivesLineNumbersAndTheLinesAround() {
    assertThat(query("r3", "grep", "item (1|3|2000);").lines())
        .containsExactly(
            "1:  item 1;",
            "2-  item 2;",
            "3:  item 3;",
            "4-  item 4;",
            "5-  item 5;",
            "--",
            "1998-  item 1998;",
            "1999-  item 1999;",
            "2000:  item 2000;",
            "2001-  item 2001;",
            "2002-  item 2002;");
  }

  @Test
  void grepInNestedJsonGivesThePathOfEachMatch() {
    assertThat(query("r4", "grep", "zebra"))
        .isEqualTo("$.pulls[0].body, line 2: fixes the zebra bug");
    assertThat(query("r4", "grep", "\"id\":1")).isEqualTo("$.pulls[0].user.id 1");
  }

  @Test
  void grepTakesAPatternOrPlainWords() {
    assertThat(query("r2", "grep", "PRICE (gbp)")).contains("price (GBP) ends");
    assertThat(query("r2", "grep", "nothing|🎁")).contains("🎁");
    assertThat(query("r2", "grep", "[unclosed")).isEqualTo("No matches.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          sql  | DELETE FROM rows                                                         | must be one SELECT
          sql  | ATTACH 'other.db' AS other                                               | must be one SELECT
          sql  | WITH x AS (SELECT 1) DELETE FROM rows RETURNING line                     | readonly
          sql  | SELECT load_extension('x')                                               | not authorized
          sql  | SELECT readfile('pom.xml')                                               | no such function
          sql  | SELECT length(zeroblob(900000000))                                       | too big
          sql  | SELECT nope FROM rows                                                    | rows("line", "code"
          sql  | SELECT * FROM rows a, rows b                                             | too large
          sql  | WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT max(n) FROM c | was stopped
          path | $.rows[1500]                                                             | 1500 rows at $.rows
          path | $.rows[?(                                                                | not valid JSONPath
          path | $..*..*..*                                                               | at most
          """)
  void aQueryThatCannotBeAnsweredSaysWhy(String argument, String value, String why) {
    assertThat(query("r1", argument, value)).contains(why);
  }

  @Test
  void anUnknownHandleAndSqlOverPlainTextAreExplained() {
    assertThat(query("r999", "grep", "x")).contains("no stored result r999");
    assertThat(query("r2", "sql", "SELECT 1")).contains("plain text");
  }
}
