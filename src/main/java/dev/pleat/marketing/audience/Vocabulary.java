package dev.pleat.marketing.audience;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Condition.Rule;
import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What conditions can say about this shop: the fields, and the values that are in use. */
record Vocabulary(Shop shop, Segments segments, Predictions predictions) {
  private static final int MOST_VALUES = 15;
  private static final String EXAMPLE =
      """
      {"all": [{"field": "net_spend", "op": ">=", "value": 1000},
               {"field": "event", "op": "!=", "value": "Signed In", "within_days": 30}]}""";
  private static final String OPTIONS =
      "In place of within_days, from and to take dates, both included. where tests an event's properties, at any depth: [{property, op, value}].";
  private static final Set<Field> LOOKED_UP =
      Set.of(
          Field.COUNTRY,
          Field.TAG,
          Field.EVENT,
          Field.PRODUCT,
          Field.CAMPAIGN,
          Field.VALUE_TIER,
          Field.ATTRIBUTE);
  private static final Set<Field> FORECAST =
      Set.of(Field.PROBABILITY_ACTIVE, Field.EXPECTED_PURCHASES, Field.PREDICTED_VALUE);

  ObjectNode describe() {
    ObjectNode json = Json.object();
    ObjectNode fields = json.putObject("fields");
    for (Field field : Field.values()) {
      String options =
          (field.scope.takesName() ? "; of" : "")
              + (field.scope.takesWindow() ? "; within_days" : "")
              + (field.isAboutEvents() ? "; where" : "");
      fields.put(field.key(), field.words + options);
    }
    json.put("operators", Stream.of(Operator.values()).map(Operator::symbol).collect(joining(" ")));
    json.put("options", OPTIONS);
    json.set("example", Json.read(EXAMPLE, JsonNode.class));
    predictions.refresh();
    json.set(
        "countries",
        commonest(
            "COALESCE(c.country, t.country)",
            "customers c LEFT JOIN customer_totals t ON t.customer_id = c.id"));
    json.set("tags", commonest("tag", "customer_tags"));
    json.set("events", commonest("name", "customer_events"));
    json.set("event_properties", Json.tree(shop.read(Vocabulary::eventProperties)));
    json.set("attributes", commonest("name", "customer_attributes"));
    json.set("value_tiers", commonest("tier", "predictions"));
    return json;
  }

  /** The names of the properties in the latest events. */
  private static List<String> eventProperties(Sql sql) throws SQLException {
    Set<String> names = new LinkedHashSet<>();
    for (String properties :
        sql.texts(
            "SELECT properties FROM customer_events WHERE properties IS NOT NULL ORDER BY id DESC LIMIT 200")) {
      addNames(Json.read(properties, JsonNode.class), names);
    }
    return names.stream().limit(2 * MOST_VALUES).toList();
  }

  private static void addNames(JsonNode json, Set<String> names) {
    json.propertyStream()
        .filter(entry -> entry.getValue().isValueNode())
        .forEach(entry -> names.add(entry.getKey()));
    json.forEach(inner -> addNames(inner, names));
  }

  private JsonNode commonest(String value, String tables) {
    String query =
        "SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL GROUP BY 1 ORDER BY COUNT(*) DESC, 1 LIMIT ?"
            .formatted(value, tables);
    return Json.tree(shop.read(sql -> sql.list(query, row -> row.getString(1), MOST_VALUES)));
  }

  /** What could make a condition mean less than it seems to, such as a misspelt country. */
  List<String> warnings(Condition condition) {
    List<String> warnings = new ArrayList<>();
    condition
        .rules()
        .filter(rule -> LOOKED_UP.contains(rule.field()) && !rule.operator().orders())
        .limit(10)
        .map(Rule::ever)
        .filter(rule -> segments.members(rule, 0, 1).isEmpty())
        .forEach(
            rule ->
                warnings.add(
                    "For no customer at all: " + rule.describe() + ". Check the spelling."));
    if (condition.rules().anyMatch(rule -> FORECAST.contains(rule.field()))) {
      Optional.ofNullable(predictions.models().caveat()).ifPresent(warnings::add);
    }
    ShopStatus status = shop.status();
    boolean aboutRecency =
        condition
            .rules()
            .anyMatch(
                rule ->
                    rule.field().type == Field.Type.DAYS
                        || rule.field() == Field.DAYS_OVERDUE
                        || (rule.window().days() != null && rule.field() != Field.IN_CAMPAIGN));
    if (aboutRecency && status.horizon().isBefore(status.asOf().minusDays(1))) {
      warnings.add(
          "Orders only through %s, and days are counted to %s. Later buyers look as if they had not bought."
              .formatted(status.horizon(), status.asOf()));
    }
    return warnings;
  }
}
