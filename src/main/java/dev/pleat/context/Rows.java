package dev.pleat.context;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The table inside a JSON value: its longest array of objects, or failing that its longest array.
 *
 * @param path where it is, as JSONPath
 */
public record Rows(String path, List<JsonNode> rows) {
  /** The column of a row that is not an object. */
  public static final String VALUE = "value";

  private static final int DEEPEST = 4;
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");

  public static Optional<Rows> in(JsonNode json) {
    return arrays("$", json, 0)
        .max(
            Comparator.comparing((Rows each) -> each.rows().get(0).isObject())
                .thenComparing(each -> each.rows().size()));
  }

  /** The rows' field names, in the order in which they first appear. */
  public List<String> columns() {
    Set<String> names = new LinkedHashSet<>();
    rows.forEach(row -> cells(row).fieldNames().forEachRemaining(names::add));
    return List.copyOf(names);
  }

  /** A row as an object. */
  public static JsonNode cells(JsonNode row) {
    return row.isObject() ? row : Json.object().set(VALUE, row);
  }

  private static Stream<Rows> arrays(String path, JsonNode node, int depth) {
    if (node.isArray()) {
      return node.isEmpty()
          ? Stream.empty()
          : Stream.of(new Rows(path, node.valueStream().toList()));
    }
    if (depth == DEEPEST) {
      return Stream.empty();
    }
    return node.propertyStream()
        .filter(field -> field.getValue().isContainerNode())
        .flatMap(field -> arrays(path + step(field.getKey()), field.getValue(), depth + 1));
  }

  /** The JSONPath step to a field. */
  public static String step(String name) {
    return PLAIN_NAME.matcher(name).matches() ? "." + name : "['" + name.replace("'", "\\'") + "']";
  }
}
