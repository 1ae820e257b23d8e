package dev.pleat.context;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import java.util.Collection;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names a field of all the records of a JSON value by one path, such as {@code items[].user.name}.
 */
final class FieldPaths {
  private static final int MOST_LISTED = 12;

  private FieldPaths() {}

  /** The average length of each field. A list inside the table's rows counts as one field. */
  static Map<String, Double> averageLengths(JsonNode json, Rows table) {
    Map<String, IntSummaryStatistics> found = new LinkedHashMap<>();
    measure("", json, table, found);
    Map<String, Double> lengths = new LinkedHashMap<>();
    found.forEach((path, sizes) -> lengths.put(path, sizes.getAverage()));
    return lengths;
  }

  @SuppressWarnings("ReferenceEquality") // The table is known by its very first row.
  private static void measure(
      String path, JsonNode node, Rows table, Map<String, IntSummaryStatistics> found) {
    if (node.isObject()) {
      node.forEachEntry((name, value) -> measure(child(path, name), value, table, found));
    } else if (node.isArray() && node.get(0) == table.rows().get(0)) {
      node.forEach(row -> measure(path + "[]", row, table, found));
    } else {
      found
          .computeIfAbsent(path, any -> new IntSummaryStatistics())
          .accept(node.toString().length());
    }
  }

  static JsonNode without(JsonNode json, Set<String> paths) {
    return without("", json, paths);
  }

  private static JsonNode without(String path, JsonNode node, Set<String> paths) {
    if (node.isArray()) {
      return Json.array()
          .addAll(node.valueStream().map(item -> without(path + "[]", item, paths)).toList());
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode kept = Json.object();
    node.forEachEntry(
        (name, value) -> {
          if (!paths.contains(child(path, name))) {
            kept.set(name, without(child(path, name), value, paths));
          }
        });
    return kept;
  }

  /** The fields that a part of a value lacks. Those outside any list come first. */
  static List<String> missing(JsonNode whole, JsonNode part) {
    Set<String> paths = new LinkedHashSet<>();
    addMissing("", whole, part, paths);
    return paths.stream().sorted(Comparator.comparing(path -> path.contains("[]"))).toList();
  }

  private static void addMissing(String path, JsonNode whole, JsonNode part, Set<String> paths) {
    for (int i = 0; whole.isArray() && i < whole.size(); i++) {
      addMissing(path + "[]", whole.get(i), part.path(i), paths);
    }
    whole.forEachEntry(
        (name, value) -> {
          if (part.has(name)) {
            addMissing(child(path, name), value, part.get(name), paths);
          } else {
            paths.add(child(path, name));
          }
        });
  }

  /** The first few paths, for a marker. */
  static String list(Collection<String> paths) {
    String first =
        paths.stream().limit(MOST_LISTED).map(path -> Excerpt.of(path, 60)).collect(joining(", "));
    return paths.size() > MOST_LISTED
        ? first + " and " + (paths.size() - MOST_LISTED) + " more fields"
        : first;
  }

  private static String child(String path, String name) {
    return path.isEmpty() ? name : path + "." + name;
  }
}
