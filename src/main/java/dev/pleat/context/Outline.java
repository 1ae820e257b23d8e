package dev.pleat.context;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes a large JSON value: its shape, its table's columns, and a few rows. */
final class Outline {
  private static final int SAMPLE_ROWS = 3;
  private static final int COMMONEST = 3;
  private static final int MOST_FIELDS = 40;
  private static final int VALUE_LENGTH = 60;

  private Outline() {}

  /** Lines in order of worth, so that a reader can stop when out of room. */
  static Stream<String> lines(JsonNode json) {
    Optional<Rows> table = Rows.in(json);
    if (table.isEmpty()) {
      return Stream.of("Shape: " + skeleton(json, 3));
    }
    Rows rows = table.get();
    List<String> columns = rows.columns();
    return Stream.of(
            json.isArray() ? Stream.<String>empty() : Stream.of("Shape: " + skeleton(json, 2)),
            Stream.of(
                rows.rows().size()
                    + " rows at "
                    + rows.path()
                    + ", with "
                    + columns.size()
                    + " columns:"),
            columns.stream()
                .limit(MOST_FIELDS)
                .map(name -> "- " + Excerpt.of(name, VALUE_LENGTH) + ": " + column(rows, name)),
            Stream.of("First rows:"),
            rows.rows().stream().limit(SAMPLE_ROWS).map(row -> skeleton(row, 2).toString()))
        .flatMap(Function.identity());
  }

  private static String column(Rows rows, String name) {
    List<JsonNode> values =
        rows.rows().stream()
            .map(row -> Rows.cells(row).path(name))
            .filter(value -> !value.isMissingNode() && !value.isNull())
            .toList();
    int blank = rows.rows().size() - values.size();
    String blanks = blank == 0 ? "" : "; " + blank + " blank";
    if (values.isEmpty()) {
      return "always blank";
    }
    if (values.stream().allMatch(JsonNode::isNumber)) {
      return "number, " + range(values, Comparator.comparing(JsonNode::decimalValue)) + blanks;
    }
    if (values.stream().anyMatch(JsonNode::isContainerNode)) {
      return "nested" + blanks;
    }
    Map<JsonNode, Long> counts =
        values.stream()
            .collect(
                Collectors.groupingBy(value -> value, LinkedHashMap::new, Collectors.counting()));
    boolean varied = counts.size() > COMMONEST && counts.size() * 10 > values.size();
    String spread =
        varied ? range(values, Comparator.comparing(JsonNode::asText)) : commonest(counts);
    return counts.size() + " distinct, " + spread + blanks;
  }

  private static String range(List<JsonNode> values, Comparator<JsonNode> order) {
    return skeleton(Collections.min(values, order), 0)
        + " to "
        + skeleton(Collections.max(values, order), 0);
  }

  private static String commonest(Map<JsonNode, Long> counts) {
    return counts.entrySet().stream()
        .sorted(Map.Entry.<JsonNode, Long>comparingByValue().reversed())
        .limit(COMMONEST)
        .map(each -> skeleton(each.getKey(), 0) + " ×" + each.getValue())
        .collect(joining(", ", "commonest ", ""));
  }

  /** A value with its long texts, its long arrays and all below a depth replaced by their sizes. */
  private static JsonNode skeleton(JsonNode node, int depth) {
    if (node.isTextual()) {
      return TextNode.valueOf(Excerpt.of(node.asText(), VALUE_LENGTH));
    }
    if (node.isArray()) {
      if (depth == 0 || node.size() > SAMPLE_ROWS) {
        return TextNode.valueOf("[" + node.size() + " items]");
      }
      return Json.array()
          .addAll(node.valueStream().map(item -> skeleton(item, depth - 1)).toList());
    }
    if (!node.isObject()) {
      return node;
    }
    if (depth == 0) {
      return TextNode.valueOf("{" + node.size() + " fields}");
    }
    ObjectNode fields = Json.object();
    node.propertyStream()
        .limit(MOST_FIELDS)
        .forEach(field -> fields.set(field.getKey(), skeleton(field.getValue(), depth - 1)));
    return node.size() > MOST_FIELDS
        ? fields.put("…", (node.size() - MOST_FIELDS) + " more fields")
        : fields;
  }
}
