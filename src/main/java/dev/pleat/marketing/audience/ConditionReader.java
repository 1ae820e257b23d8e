package dev.pleat.marketing.audience;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Condition.Group;
import dev.pleat.marketing.audience.Condition.Join;
import dev.pleat.marketing.audience.Condition.Rule;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Countries;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Refusal;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one condition from JSON. Whatever it accepts can be compiled. */
final class ConditionReader {
  static final int MOST_PARTS = 200;
  private static final int MOST_VALUES = 1_000;
  private static final int DEEPEST = 10;
  private static final int LONGEST_DAYS = 36_500;
  private static final BigDecimal LARGEST = BigDecimal.TEN.pow(12);
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,13}(\\.\\d{1,12})?");
  private static final Set<String> RULE_KEYS =
      Set.of("field", "op", "value", "of", "within_days", "from", "to", "where");
  private static final String SHAPE =
      "Write {\"field\": \"net_spend\", \"op\": \">=\", \"value\": 1000}, or a list of such rules under all, any or none.";

  private static final int MOST_FILTERS = 10;
  private static final Set<String> FILTER_KEYS = Set.of("property", "op", "value");
  private static final String FILTER_SHAPE =
      "Write [{\"property\": \"total\", \"op\": \">\", \"value\": 50}].";

  private int partCount;
  private int valueCount;
  private int depth;

  Condition read(JsonNode json, String place) {
    if (!json.isObject() || json.isEmpty()) {
      throw wrong(place, "is not a condition. " + SHAPE);
    }
    if (++partCount > MOST_PARTS || ++depth > DEEPEST) {
      throw Refusal.invalid(
          "A condition may have %d parts, nested %d deep. Use the op in for a list of values."
              .formatted(MOST_PARTS, DEEPEST));
    }
    Condition condition = json.has("field") ? rule(json, place) : groups(json, place);
    depth--;
    return condition;
  }

  /** Several of all, any and none in one object must all hold. */
  private Condition groups(JsonNode json, String place) {
    List<Condition> groups = new ArrayList<>();
    for (var entry : json.properties()) {
      Join join =
          Stream.of(Join.values())
              .filter(each -> each.key().equals(entry.getKey()))
              .findFirst()
              .orElseThrow(
                  () ->
                      wrong(
                          place, "has the unknown key '%s'. %s".formatted(entry.getKey(), SHAPE)));
      String inside = place + "." + join.key();
      if (!entry.getValue().isArray()) {
        throw wrong(inside, "must be a list of conditions.");
      }
      List<Condition> parts = new ArrayList<>();
      for (JsonNode part : entry.getValue()) {
        parts.add(read(part, inside + "[" + parts.size() + "]"));
      }
      groups.add(new Group(join, List.copyOf(parts)));
    }
    return groups.size() == 1 ? groups.get(0) : new Group(Join.ALL, List.copyOf(groups));
  }

  private Rule rule(JsonNode json, String place) {
    for (var entry : json.properties()) {
      if (!RULE_KEYS.contains(entry.getKey())
          && !(entry.getKey().equals("except")
              && json.path("field").asText().equals(Field.IN_CAMPAIGN.key()))) {
        throw wrong(
            place,
            "has the unknown key '%s'. A rule takes field, op, value, of, within_days, from, to and where."
                .formatted(entry.getKey()));
      }
    }
    String key = json.path("field").asText();
    Field field =
        Field.of(key)
            .orElseThrow(
                () ->
                    wrong(
                        place,
                        "names the unknown field '%s'. Use one of: %s."
                            .formatted(key, Field.keys(any -> true))));
    Operator operator = operator(json.path("op").asText(), field, place);
    return new Rule(
        field,
        operator,
        values(json.path("value"), field, operator, place),
        name(json, field, place),
        window(json, field, place),
        where(json, field, place));
  }

  private @Nullable EventFilter where(JsonNode json, Field field, String place) {
    if (!json.hasNonNull("where")) {
      return null;
    }
    if (!field.isAboutEvents()) {
      throw wrong(place, "cannot take where. These do: " + Field.keys(Field::isAboutEvents));
    }
    return filter(json.path("where"), place + ".where");
  }

  EventFilter filter(JsonNode json, String place) {
    List<JsonNode> given = json.isArray() ? json.valueStream().toList() : List.of(json);
    if (given.isEmpty() || given.size() > MOST_FILTERS) {
      throw wrong(place, "needs 1 to " + MOST_FILTERS + " tests. " + FILTER_SHAPE);
    }
    List<Rule> tests = new ArrayList<>();
    for (JsonNode test : given) {
      String at = place + "[" + tests.size() + "]";
      if (!test.hasNonNull("property")
          || test.propertyStream().anyMatch(entry -> !FILTER_KEYS.contains(entry.getKey()))) {
        throw wrong(at, "is not a test of a property. " + FILTER_SHAPE);
      }
      Operator operator = operator(test.path("op").asText(), Field.ATTRIBUTE, at);
      List<JsonNode> values = values(test.path("value"), Field.ATTRIBUTE, operator, at);
      String property = text(test.path("property"), Field.ATTRIBUTE, at + ".property").asText();
      tests.add(new Rule(Field.ATTRIBUTE, operator, values, property, Window.EVER, null));
    }
    return new EventFilter(List.copyOf(tests));
  }

  private static Operator operator(String symbol, Field field, String place) {
    Optional<Operator> operator = Operator.of(symbol).filter(field.type::allows);
    if (operator.isEmpty()) {
      String allowed =
          Stream.of(Operator.values())
              .filter(field.type::allows)
              .map(Operator::symbol)
              .collect(joining(" "));
      throw wrong(
          place, "has the op '%s'. For %s use one of: %s".formatted(symbol, field.key(), allowed));
    }
    return operator.get();
  }

  private List<JsonNode> values(JsonNode given, Field field, Operator operator, String place) {
    if (operator.positive() == Operator.IS_SET) {
      if (!given.isMissingNode() && !given.isNull() && !given.asText().equals("true")) {
        throw wrong(place, "takes no value. Use the op is_set or is_not_set by itself.");
      }
      return List.of();
    }
    boolean list = operator.positive() == Operator.IN;
    if (given.isArray() != list || (list && given.isEmpty())) {
      throw wrong(
          place,
          list
              ? "needs a list of values."
              : "needs one value. For a list use the op in or not_in.");
    }
    List<JsonNode> values = new ArrayList<>();
    for (JsonNode value : list ? given : List.of(given)) {
      if (++valueCount > MOST_VALUES) {
        throw Refusal.invalid("A condition may have " + MOST_VALUES + " values in all.");
      }
      boolean numeric = field.type.numeric() || operator.orders();
      values.add(numeric ? number(value, field, place) : text(value, field, place));
    }
    return List.copyOf(values);
  }

  private static JsonNode number(JsonNode value, Field field, String place) {
    if (!value.isNumber() && !NUMBER.matcher(value.asText()).matches()) {
      throw wrong(place, "needs a plain number as its value, such as 1000.");
    }
    BigDecimal number = new BigDecimal(value.asText());
    if (number.abs().compareTo(LARGEST) > 0 || number.scale() > 20) {
      throw wrong(place, "has a value out of range. Use at most 12 digits, and 20 decimals.");
    }
    if (field.type == Field.Type.DAYS && !isDays(number)) {
      throw wrong(place, "needs a whole number of days, from 0 to " + LONGEST_DAYS + ".");
    }
    return Json.read(number.stripTrailingZeros().toPlainString(), JsonNode.class);
  }

  private static JsonNode text(JsonNode value, Field field, String place) {
    String text = value.isValueNode() && !value.isNull() ? value.asText().strip() : "";
    if (text.isEmpty() || text.length() > 500 || text.indexOf('\0') >= 0) {
      throw wrong(place, "needs a value of 1 to 500 characters. To find blanks use is_not_set.");
    }
    return TextNode.valueOf(
        switch (field) {
          case SEGMENT, IN_CAMPAIGN -> Pointer.idOf(text);
          case REACHABLE -> Channel.of(text).key();
          case COUNTRY -> Countries.name(text);
          default -> text;
        });
  }

  private static @Nullable String name(JsonNode json, Field field, String place) {
    if (json.hasNonNull("except") && !json.has("of")) {
      return text(json.path("except"), field, place + ".except").asText();
    }
    if (!json.hasNonNull("of")) {
      if (field == Field.ATTRIBUTE) {
        throw wrong(place, "needs the attribute's name, as in \"of\": \"city\".");
      }
      return null;
    }
    if (!field.scope.takesName()) {
      throw wrong(place, "cannot take of. These do: " + Field.keys(each -> each.scope.takesName()));
    }
    return text(json.path("of"), field, place + ".of").asText();
  }

  private static Window window(JsonNode json, Field field, String place) {
    Optional<String> key =
        Stream.of("within_days", "from", "to").filter(json::hasNonNull).findFirst();
    if (key.isPresent() && !field.scope.takesWindow()) {
      throw wrong(
          place,
          "cannot take %s. These do: %s"
              .formatted(key.get(), Field.keys(each -> each.scope.takesWindow())));
    }
    Integer days = days(json, place);
    LocalDate from = date(json, "from", place);
    LocalDate to = date(json, "to", place);
    if (days != null && (from != null || to != null)) {
      throw wrong(place, "takes within_days or dates, but not both.");
    }
    if (from != null && to != null && to.isBefore(from)) {
      throw wrong(place, "has a to that is before its from.");
    }
    return new Window(days, from, to);
  }

  private static @Nullable LocalDate date(JsonNode json, String key, String place) {
    try {
      return json.hasNonNull(key) ? LocalDate.parse(json.path(key).asText()) : null;
    } catch (DateTimeParseException e) {
      throw wrong(place, "needs " + key + " to be a date, such as 2025-11-28.");
    }
  }

  private static @Nullable Integer days(JsonNode json, String place) {
    if (!json.hasNonNull("within_days")) {
      return null;
    }
    String days = json.path("within_days").asText();
    if (!NUMBER.matcher(days).matches() || !isDays(new BigDecimal(days))) {
      throw wrong(place, "needs within_days to be a whole number from 0 to " + LONGEST_DAYS + ".");
    }
    return new BigDecimal(days).intValue();
  }

  private static boolean isDays(BigDecimal number) {
    return number.signum() >= 0
        && number.stripTrailingZeros().scale() <= 0
        && number.longValue() <= LONGEST_DAYS;
  }

  private static Refusal wrong(String place, String what) {
    return Refusal.invalid(place + " " + what);
  }
}
