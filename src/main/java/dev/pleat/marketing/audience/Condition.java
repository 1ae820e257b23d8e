package dev.pleat.marketing.audience;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rule about customers. Jackson reads and writes it in the form that users do:
 *
 * <pre>{@code
 * {"all": [{"field": "net_spend", "op": ">=", "value": 1000},
 *          {"none": [{"field": "event", "op": "=", "value": "Signed In", "within_days": 30}]}]}
 * }</pre>
 */
public sealed interface Condition {
  Condition EVERYONE = new Group(Join.ALL, List.of());

  /** Reads a condition, or refuses with the place that is wrong and how to put it right. */
  @JsonCreator
  static Condition parse(JsonNode json) {
    return new ConditionReader().read(json, "condition");
  }

  static Condition all(Condition... parts) {
    return new Group(Join.ALL, List.of(parts));
  }

  static Condition none(Condition... parts) {
    return new Group(Join.NONE, List.of(parts));
  }

  static Rule where(Field field, Operator operator, Object value) {
    return new Rule(field, operator, List.of(Json.tree(value)), null, Window.EVER, null);
  }

  @JsonValue
  JsonNode toJson();

  /** The condition in plain words. */
  String describe();

  /** Every rule in it, at any depth. */
  Stream<Rule> rules();

  /**
   * The same for a campaign's own use, so that being in it does not count as being in a campaign.
   */
  Condition seenFrom(String campaign);

  /** How a group combines its parts. */
  enum Join {
    ALL,
    ANY,
    NONE;

    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Conditions combined. */
  record Group(Join join, List<Condition> parts) implements Condition {
    @Override
    public JsonNode toJson() {
      return Json.object()
          .set(join.key(), Json.array().addAll(parts.stream().map(Condition::toJson).toList()));
    }

    @Override
    public String describe() {
      if (parts.isEmpty()) {
        return join == Join.ANY ? "nobody" : "everyone";
      }
      String text =
          parts.stream().map(Group::asPart).collect(joining(join == Join.ALL ? " and " : " or "));
      return join == Join.NONE ? "not (" + text + ")" : text;
    }

    @Override
    public Condition seenFrom(String campaign) {
      return new Group(join, parts.stream().map(part -> part.seenFrom(campaign)).toList());
    }

    private static String asPart(Condition part) {
      boolean several =
          part instanceof Group group && group.join != Join.NONE && group.parts.size() > 1;
      return several ? "(" + part.describe() + ")" : part.describe();
    }

    @Override
    public Stream<Rule> rules() {
      return parts.stream().flatMap(Condition::rules);
    }
  }

  /**
   * One comparison.
   *
   * @param values one, except for {@code in} (any number) and {@code is_set} (none)
   * @param of the attribute, event or campaign meant; for {@code in_campaign}, one that does not
   *     count
   * @param where what an event's properties must be
   */
  record Rule(
      Field field,
      Operator operator,
      List<JsonNode> values,
      @Nullable String of,
      Window window,
      @Nullable EventFilter where)
      implements Condition {
    public Rule within(int days) {
      return new Rule(field, operator, values, of, new Window(days, null, null), where);
    }

    /** The same without its negation and its window, to ask whether it was ever true of anyone. */
    Rule ever() {
      return new Rule(field, operator.positive(), values, of, Window.EVER, where);
    }

    @Override
    public Condition seenFrom(String campaign) {
      return field == Field.IN_CAMPAIGN && values.isEmpty() && of == null ? about(campaign) : this;
    }

    public Rule with(@Nullable EventFilter filter) {
      return new Rule(field, operator, values, of, window, filter);
    }

    public Rule about(String name) {
      return new Rule(field, operator, values, name, window, where);
    }

    @Override
    public JsonNode toJson() {
      ObjectNode json = Json.object().put("field", field.key());
      if (of != null) {
        json.put(field.nameKey(), of);
      }
      json.put("op", operator.symbol());
      if (operator.positive() == Operator.IN) {
        json.putArray("value").addAll(values);
      } else if (!values.isEmpty()) {
        json.set("value", values.get(0));
      }
      window.writeTo(json);
      return where == null ? json : json.set("where", where.toJson());
    }

    @Override
    public String describe() {
      if (field == Field.IN_CAMPAIGN) {
        return describeMembership();
      }
      // "No product bought is X" says what "a product bought is not X" would leave in doubt.
      boolean none = operator != operator.positive() && field.words.matches("an? .*");
      StringJoiner text = new StringJoiner(" ");
      text.add(none ? field.words.replaceFirst("an?", "no") : field.words);
      if (of != null) {
        text.add("(" + of + ")");
      }
      window.describeTo(text);
      text.add(comparison(none ? operator.positive() : operator));
      return where == null ? text.toString() : text + " " + where.describe();
    }

    private String describeMembership() {
      StringJoiner text =
          new StringJoiner(" ").add(operator == operator.positive() ? "in" : "not in");
      text.add(
          values.isEmpty()
              ? (of == null ? "a campaign" : "another campaign")
              : values.stream().map(Rule::show).collect(joining(" or ", "campaign ", "")));
      text.add("now or");
      (window.equals(Window.EVER) ? new Window(Field.RECENT_CAMPAIGN_DAYS, null, null) : window)
          .describeTo(text);
      return text.toString();
    }

    String comparison(Operator shown) {
      return (shown.words() + " " + values.stream().map(Rule::show).collect(joining(", "))).strip();
    }

    static String show(JsonNode value) {
      return value.isNumber()
          ? value.decimalValue().stripTrailingZeros().toPlainString()
          : value.asText();
    }

    @Override
    public Stream<Rule> rules() {
      return Stream.of(this);
    }
  }
}
