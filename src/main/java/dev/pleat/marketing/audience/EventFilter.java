package dev.pleat.marketing.audience;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Condition.Rule;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.sql.Dialect;
import java.util.List;

/**
 * Tests of an event's properties, all of which must hold for one event. A property is found at any
 * depth, so {@code sku} finds every product in a cart.
 *
 * @param tests each compares the property named by {@code of}, as it would an attribute
 */
public record EventFilter(List<Rule> tests) {
  private static final String SQLITE_VALUES =
      """
      SELECT CASE WHEN v.type IN ('true', 'false') THEN v.type ELSE CAST(v.atom AS TEXT) END AS value,
        CASE WHEN v.type IN ('integer', 'real') OR (v.type = 'text' AND v.atom GLOB '*[0-9]*' AND v.atom NOT GLOB '*[^0-9.-]*')
        THEN CAST(v.atom AS REAL) END AS number
      FROM json_tree(x.properties) j, json_each(x.properties, j.fullkey) v WHERE j.key = ? AND j.type <> 'object'""";

  /** PostgreSQL's jsonb refuses an escaped U+0000. */
  private static final String POSTGRESQL_VALUES =
      """
      SELECT value, CASE WHEN value ~ '^-{0,1}[0-9]{1,30}([.][0-9]{1,30}){0,1}$' THEN CAST(value AS DOUBLE PRECISION) END AS number
      FROM (SELECT v #>> '{}' AS value
        FROM jsonb_path_query(CAST(REPLACE(x.properties, 'u0000', 'ufffd') AS jsonb), CAST(? AS jsonpath)) v
        WHERE jsonb_typeof(v) NOT IN ('object', 'array')) texts""";

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static EventFilter parse(JsonNode json) {
    return new ConditionReader().filter(json, "where");
  }

  @JsonValue
  public JsonNode toJson() {
    ArrayNode all = Json.array();
    for (Rule test : tests) {
      ObjectNode json = (ObjectNode) test.toJson();
      all.addObject().put("property", test.of()).setAll(json.remove(List.of("field", "of")));
    }
    return all;
  }

  /** The filter in plain words. */
  public String describe() {
    return tests.stream()
        .map(test -> test.of() + " " + test.comparison(test.operator()))
        .collect(joining(" and ", "where ", ""));
  }

  /** The filter as SQL about the event {@code x}. */
  public Clause compile(Dialect dialect) {
    return Clause.join(" AND ", tests.stream().map(test -> compile(test, dialect)).toList());
  }

  private static Clause compile(Rule test, Dialect dialect) {
    String name = requireNonNull(test.of());
    Clause values =
        dialect == Dialect.SQLITE
            ? Clause.of(SQLITE_VALUES, name)
            : Clause.of(POSTGRESQL_VALUES, "lax $.**." + Json.write(name) + "[*]");
    String exists = test.operator() == test.operator().positive() ? "EXISTS" : "NOT EXISTS";
    return values
        .between(exists + " (SELECT 1 FROM (", ") found WHERE")
        .then(ConditionCompiler.numberOrText(test, "found"))
        .then(")");
  }
}
