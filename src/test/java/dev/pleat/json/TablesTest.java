package dev.pleat.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TablesTest {
  private static final List<String> KEYS =
      List.of("id", "url", "link", "at", "user", "a.b", "", "rows", "a\\");

  private static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"'), JsonNode.class);
  }

  @Test
  void keysConstantsAndSharedStartsAreWrittenOnce() {
    ArrayNode issues = Json.array();
    for (int id = 701; id <= 704; id++) {
      String url = "https://example.com/" + (id % 2 == 0 ? "pulls/" : "issues/") + id;
      ObjectNode issue =
          issues.addObject().put("id", id).put("state", "open").put("url", url).put("api", url);
      issue.putObject("user").put("name", "user" + id);
      if (id > 702) {
        issue.put("label", "bug");
      }
    }

    assertThat(Tables.pack(issues))
        .isEqualTo(
            json(
                """
        {'$table': {'in_every_row': {'state': 'open'}, 'same_as_column': {'api': 'url'},
          'values_start_with': {'url': 'https://example.com/'}, 'values_end_with_column': {'url': 'id'},
          'absent_where_null': ['label'], 'columns': ['id', 'url', 'user.name', 'label'],
          'rows': [[701, 'issues/', 'user701', null], [702, 'pulls/', 'user702', null],
                   [703, 'issues/', 'user703', 'bug'], [704, 'pulls/', 'user704', 'bug']]}}"""));
  }

  @Test
  void idsThatStartAlikeStayWholeAndALongTableNamesItsDayOnce() {
    ArrayNode orders = Json.array();
    IntStream.range(10, 40)
        .forEach(
            n ->
                orders
                    .addObject()
                    .put("reference", "ORDER-2026-EUROPE-0000" + n)
                    .put("at", "2026-03-20T10:00:" + n + "Z"));

    assertThat(Tables.pack(orders).toString())
        .startsWith("{\"$table\"")
        .contains("ORDER-2026-EUROPE-000017", "\"10:00:17Z\"")
        .containsOnlyOnce("2026-03-20T");
  }

  @Test
  void aDottedKeyOrAFieldThatIsBothNullAndAbsentStillGivesATable() {
    ArrayNode rows = Json.array();
    IntStream.range(0, 30).forEach(n -> rows.addObject().put("@odata.id", n).put("owner", "u" + n));
    ((ObjectNode) rows.get(3)).putNull("owner");
    ((ObjectNode) rows.get(5)).remove("owner");
    JsonNode packed = Tables.pack(rows);

    assertThat(packed.at("/$table/columns/0").asText()).isEqualTo("@odata\\.id");
    assertThat(packed.at("/$table/absent_in_rows")).isEqualTo(json("{'owner': [5]}"));
    assertThat(Tables.unpack(packed)).isEqualTo(rows);
  }

  @Test
  void aValueThatLooksLikeATableIsLeftAlone() {
    ArrayNode rows = Json.array();
    IntStream.range(0, 30)
        .forEach(n -> rows.addObject().put("$table", n).put("description", "same"));

    assertThat(Tables.pack(rows)).isEqualTo(rows);
  }

  @Test
  void anyValueComesBackFromItsTables() {
    int tables = 0;
    for (int seed = 0; seed < 1_500; seed++) {
      JsonNode value = records(new Random(seed), 2);
      JsonNode packed = Json.read(Tables.pack(value).toString(), JsonNode.class);

      assertThat(Tables.unpack(packed))
          .as("seed " + seed)
          .isEqualTo(Json.read(value.toString(), JsonNode.class));
      assertThat(packed.toString().length()).isLessThanOrEqualTo(value.toString().length());
      tables += packed.has("$table") ? 1 : 0;
    }
    assertThat(tables).isGreaterThan(200);
  }

  /** Each column has a usual kind of value, and a few cells break the pattern. */
  private static JsonNode records(Random random, int depth) {
    Map<String, Integer> kinds = new LinkedHashMap<>();
    KEYS.stream()
        .filter(key -> random.nextInt(2) == 0)
        .forEach(key -> kinds.put(key, random.nextInt(9)));
    int oddness = List.of(4, 30, 1_000).get(random.nextInt(3));
    ArrayNode rows = Json.array();
    for (int id = random.nextInt(depth == 2 ? 16 : 5); id > 0; id--) {
      ObjectNode row = rows.addObject();
      for (Map.Entry<String, Integer> column : kinds.entrySet()) {
        if (random.nextInt(oddness) > 0) {
          row.set(
              column.getKey(),
              cell(
                  random.nextInt(oddness) > 0 ? column.getValue() : random.nextInt(11),
                  id,
                  random,
                  depth));
        }
      }
    }
    return rows;
  }

  private static JsonNode cell(int kind, int id, Random random, int depth) {
    return switch (kind) {
      case 0, 1 -> Json.tree(id);
      case 2, 3 -> Json.tree("https://example.com/shop/" + (id % 3 == 0 ? "old/" : "") + id);
      case 4 -> Json.tree("2026-03-20T10:00:" + (10 + id) + "Z");
      case 5 -> Json.tree("the same \"text\"\n in every row 🎁");
      case 6 ->
          Json.object().put("name", "n" + id).set("more", cell(random.nextInt(6), id, random, 0));
      case 7 -> depth == 0 ? Json.array() : records(random, depth - 1);
      case 8 -> Json.tree(new BigDecimal(id + ".50"));
      case 9 -> Json.object();
      default -> Json.object().nullNode();
    };
  }
}
