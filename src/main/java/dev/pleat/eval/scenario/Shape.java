package dev.pleat.eval.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Compares a value with a rubric's pattern. An object may have more fields than its pattern, and
 * {@code $contains}, {@code $min} and {@code $max} stand for a test instead of a value.
 */
final class Shape {
  private Shape() {}

  static boolean fits(JsonNode pattern, JsonNode value) {
    if (pattern.isObject()) {
      return !value.isMissingNode()
          && pattern
              .propertyStream()
              .allMatch(field -> fits(field.getKey(), field.getValue(), value));
    }
    if (pattern.isArray()) {
      return value.isArray()
          && value.size() == pattern.size()
          && IntStream.range(0, pattern.size()).allMatch(i -> fits(pattern.get(i), value.get(i)));
    }
    if (pattern.isNumber() && value.isNumber()) {
      return compare(value, pattern) == 0;
    }
    return pattern.equals(value);
  }

  /** Whether each pattern can have a row of its own, with no row left over. */
  static boolean pairs(List<JsonNode> patterns, List<JsonNode> rows) {
    Map<Integer, JsonNode> taken = new HashMap<>();
    return patterns.size() == rows.size()
        && patterns.stream().allMatch(pattern -> assign(pattern, rows, taken, new HashSet<>()));
  }

  /** Finds a row for a pattern, moving looser patterns to other rows if need be. */
  private static boolean assign(
      JsonNode pattern, List<JsonNode> rows, Map<Integer, JsonNode> taken, Set<Integer> tried) {
    for (int row = 0; row < rows.size(); row++) {
      if (fits(pattern, rows.get(row)) && tried.add(row)) {
        JsonNode holder = taken.get(row);
        if (holder == null || assign(holder, rows, taken, tried)) {
          taken.put(row, pattern);
          return true;
        }
      }
    }
    return false;
  }

  private static boolean fits(String key, JsonNode pattern, JsonNode value) {
    return switch (key) {
      case "$contains" ->
          (value.isTextual() ? value.asText() : value.toString()).contains(pattern.asText());
      case "$min" -> value.isNumber() && compare(value, pattern) >= 0;
      case "$max" -> value.isNumber() && compare(value, pattern) <= 0;
      default -> fits(pattern, value.path(key));
    };
  }

  private static int compare(JsonNode value, JsonNode other) {
    return value.decimalValue().compareTo(other.decimalValue());
  }
}
