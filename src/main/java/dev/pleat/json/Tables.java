package dev.pleat.json;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rewrites each list of objects in a JSON value as a table, where that is shorter, and back.
 * Nothing is lost but the order of keys. A table is itself JSON, and its keys tell a model how to
 * read it:
 *
 * <pre>{@code
 * {"$table": {
 *   "in_every_row": {"state": "open"},
 *   "same_as_column": {"api_url": "url"},
 *   "values_start_with": {"url": "https://example.com/"},
 *   "values_end_with_column": {"url": "id"},
 *   "absent_where_null": ["label"],
 *   "columns": ["id", "user.name", "url", "label"],
 *   "rows": [[7, "Ana", "issues/", "bug"], [8, "Ben", "pulls/", null]]}}
 * }</pre>
 *
 * <p>A dot in a column's name leads into a nested object, unless a backslash stands before it. A
 * field that is null in some rows and absent in others has the latter under {@code absent_in_rows}.
 */
public final class Tables {
  private static final String TABLE = "$table";
  private static final String CONSTANTS = "in_every_row";
  private static final String COPIES = "same_as_column";
  private static final String PREFIXES = "values_start_with";
  private static final String SUFFIXES = "values_end_with_column";
  private static final String OPTIONAL = "absent_where_null";
  private static final String ABSENT = "absent_in_rows";
  private static final int FEWEST_ROWS = 3;
  private static final int SHORTEST_SHARED_TEXT = 16;
  private static final int LONG_TABLE = 10;
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT");

  private Tables() {}

  /** The value with tables. One that already has a key named like a table's is left as it is. */
  public static JsonNode pack(JsonNode json) {
    return json.findValue(TABLE) == null ? packed(json) : json;
  }

  /** The value that {@link #pack} rewrote. */
  public static JsonNode unpack(JsonNode json) {
    return mapChildren(json.has(TABLE) ? rows(json.get(TABLE)) : json, Tables::unpack);
  }

  private static JsonNode packed(JsonNode json) {
    boolean records =
        json.isArray()
            && json.size() >= FEWEST_ROWS
            && json.valueStream().allMatch(JsonNode::isObject);
    Map<String, List<JsonNode>> columns = new LinkedHashMap<>();
    if (records && addColumns("", json.valueStream().toList(), columns)) {
      JsonNode table = table(columns, json.size());
      return table.toString().length() < json.toString().length() ? table : json;
    }
    return mapChildren(json, Tables::packed);
  }

  /**
   * Adds a column for each field of these objects, and for the fields of nested objects under
   * dotted names. Adds none, and gives false, if a table would be mostly empty.
   */
  private static boolean addColumns(
      String parent, List<JsonNode> objects, Map<String, List<JsonNode>> columns) {
    Set<String> names = new LinkedHashSet<>();
    objects.forEach(object -> object.fieldNames().forEachRemaining(names::add));
    long cells = objects.stream().mapToLong(JsonNode::size).sum();
    if ((long) names.size() * objects.size() > 3 * cells) {
      return false;
    }
    for (String name : names) {
      List<JsonNode> values = objects.stream().map(object -> object.path(name)).toList();
      String column = parent + name.replace("\\", "\\\\").replace(".", "\\.");
      boolean nested =
          values.stream()
              .allMatch(value -> value.isMissingNode() || (value.isObject() && !value.isEmpty()));
      if (!nested || !addColumns(column + ".", values, columns)) {
        columns.put(column, values);
      }
    }
    return true;
  }

  private static JsonNode table(Map<String, List<JsonNode>> columns, int size) {
    ObjectNode table = Json.object();
    ArrayNode names = Json.array();
    List<ArrayNode> rows = Stream.generate(Json::array).limit(size).toList();
    Map<List<String>, String> earlier = new HashMap<>();
    columns.forEach(
        (name, values) -> {
          // Compared as text, since nodes for 1.0 and 1.00 are equal.
          List<String> texts = values.stream().map(JsonNode::toString).toList();
          if (texts.stream().distinct().count() == 1) {
            table.withObjectProperty(CONSTANTS).set(name, packed(values.get(0)));
            return;
          }
          String twin =
              !values.get(0).isTextual() || texts.get(0).length() < SHORTEST_SHARED_TEXT
                  ? null
                  : earlier.putIfAbsent(texts, name);
          if (twin != null) {
            table.withObjectProperty(COPIES).put(name, twin);
            return;
          }
          String prefix = sharedStart(values);
          if (!prefix.isEmpty()) {
            table.withObjectProperty(PREFIXES).put(name, prefix);
          }
          Optional<String> id = sharedEnd(values, columns, prefix);
          id.ifPresent(other -> table.withObjectProperty(SUFFIXES).put(name, other));
          noteAbsences(name, values, table);
          names.add(name);
          for (int row = 0; row < size; row++) {
            String suffix =
                id.isEmpty() ? "" : requireNonNull(columns.get(id.get())).get(row).asText();
            rows.get(row).add(cell(values.get(row), prefix, suffix));
          }
        });
    table.set("columns", names);
    table.putArray("rows").addAll(rows);
    return Json.object().set(TABLE, table);
  }

  private static void noteAbsences(String name, List<JsonNode> values, ObjectNode table) {
    int[] absent =
        IntStream.range(0, values.size()).filter(row -> values.get(row).isMissingNode()).toArray();
    if (absent.length == 0) {
      return;
    }
    if (values.stream().anyMatch(JsonNode::isNull)) {
      table.withObjectProperty(ABSENT).set(name, Json.tree(absent));
    } else {
      table.withArrayProperty(OPTIONAL).add(name);
    }
  }

  private static JsonNode cell(JsonNode value, String prefix, String suffix) {
    if (value.isMissingNode()) {
      return NullNode.getInstance();
    }
    String text = value.asText();
    return value.isTextual()
        ? TextNode.valueOf(text.substring(prefix.length(), text.length() - suffix.length()))
        : packed(value);
  }

  /**
   * The start that a column's texts share, up to a slash, so that no id or word is split. In a long
   * table it can also be the day of a column of timestamps.
   */
  private static String sharedStart(List<JsonNode> values) {
    List<String> texts =
        values.stream().filter(JsonNode::isTextual).map(JsonNode::asText).sorted().toList();
    if (texts.size() < FEWEST_ROWS) {
      return "";
    }
    String first = texts.get(0);
    int differs = Arrays.mismatch(first.toCharArray(), texts.get(texts.size() - 1).toCharArray());
    String shared = differs < 0 ? first : first.substring(0, differs);
    Matcher day = DAY.matcher(shared);
    if (texts.size() >= LONG_TABLE && day.lookingAt()) {
      return day.group();
    }
    int length = shared.lastIndexOf('/') + 1;
    return length < SHORTEST_SHARED_TEXT ? "" : shared.substring(0, length);
  }

  /** The column of ids with which each of these addresses ends, if there is one. */
  private static Optional<String> sharedEnd(
      List<JsonNode> values, Map<String, List<JsonNode>> columns, String prefix) {
    return columns.entrySet().stream()
        .filter(
            ids ->
                !prefix.isEmpty()
                    && IntStream.range(0, values.size())
                        .allMatch(
                            row ->
                                endsWith(
                                    values.get(row).asText(), prefix, ids.getValue().get(row))))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static boolean endsWith(String address, String prefix, JsonNode id) {
    return id.isIntegralNumber()
        && address.endsWith("/" + id)
        && address.length() >= prefix.length() + id.asText().length();
  }

  private static ArrayNode rows(JsonNode table) {
    Set<String> optional =
        table.path(OPTIONAL).valueStream().map(JsonNode::asText).collect(toSet());
    Map<Integer, Set<String>> absent = new HashMap<>();
    table
        .path(ABSENT)
        .forEachEntry(
            (name, where) ->
                where.forEach(
                    row -> absent.computeIfAbsent(row.asInt(), any -> new HashSet<>()).add(name)));
    ArrayNode rows = Json.array();
    for (JsonNode cells : table.path("rows")) {
      Map<String, JsonNode> fields = new LinkedHashMap<>();
      for (int i = 0; i < cells.size(); i++) {
        String name = table.path("columns").path(i).asText();
        JsonNode cell = cells.get(i);
        if (!cell.isNull() || !optional.contains(name)) {
          fields.put(
              name,
              cell.isTextual()
                  ? TextNode.valueOf(table.path(PREFIXES).path(name).asText() + cell.asText())
                  : cell);
        }
      }
      fields.keySet().removeAll(absent.getOrDefault(rows.size(), Set.of()));
      table.path(CONSTANTS).forEachEntry(fields::put);
      table
          .path(SUFFIXES)
          .forEachEntry(
              (name, id) ->
                  fields.computeIfPresent(
                      name,
                      (key, start) -> TextNode.valueOf(start.asText() + fields.get(id.asText()))));
      table
          .path(COPIES)
          .forEachEntry(
              (name, twin) -> fields.compute(name, (key, none) -> fields.get(twin.asText())));
      ObjectNode row = rows.addObject();
      fields.forEach((name, value) -> put(row, name, value));
    }
    return rows;
  }

  private static void put(ObjectNode row, String column, JsonNode value) {
    ObjectNode object = row;
    StringBuilder name = new StringBuilder();
    for (int at = 0; at < column.length(); at++) {
      if (column.charAt(at) == '.') {
        object = object.withObjectProperty(name.toString());
        name.setLength(0);
      } else {
        name.append(column.charAt(column.charAt(at) == '\\' ? ++at : at));
      }
    }
    object.set(name.toString(), value);
  }

  private static JsonNode mapChildren(JsonNode json, UnaryOperator<JsonNode> change) {
    if (json.isArray()) {
      return Json.array().addAll(json.valueStream().map(change).toList());
    }
    if (!json.isObject()) {
      return json;
    }
    ObjectNode changed = Json.object();
    json.forEachEntry((name, value) -> changed.set(name, change.apply(value)));
    return changed;
  }
}
