package dev.pleat.api.gateway;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An object of a request. Its fields are taken one by one, so that none is overlooked. */
final class Fields {
  private final ObjectNode left = Json.object();
  private final String place;

  /**
   * The place names the object in a refusal, such as {@code messages[2]}. It is empty for the body.
   */
  Fields(JsonNode object, String place) {
    if (!(object instanceof ObjectNode fields)) {
      throw Refusal.invalid(place + " must be an object.");
    }
    this.place = place;
    left.setAll(fields);
    left.removeNulls();
  }

  String placeOf(String name) {
    return place.isEmpty() ? name : place + "." + name;
  }

  JsonNode peek(String name) {
    return left.path(name);
  }

  JsonNode take(String name) {
    return requireNonNullElse(left.remove(name), MissingNode.getInstance());
  }

  /** Takes fields that say nothing to a model, such as the ids and hints that a provider added. */
  void skip(String... names) {
    left.remove(List.of(names));
  }

  /** Empty if it is absent. */
  String text(String name) {
    JsonNode value = take(name);
    if (!value.isMissingNode() && !value.isTextual()) {
      throw mustBe(name, "a string");
    }
    return value.asText();
  }

  String requiredText(String name) {
    String text = text(name);
    if (text.isBlank()) {
      throw Refusal.invalid(placeOf(name) + " is required.");
    }
    return text;
  }

  boolean flag(String name) {
    JsonNode value = take(name);
    if (!value.isMissingNode() && !value.isBoolean()) {
      throw mustBe(name, "true or false");
    }
    return value.asBoolean();
  }

  @Nullable Integer count(String name) {
    JsonNode value = take(name);
    if (!value.isMissingNode() && (!value.isInt() || value.asInt() < 1)) {
      throw mustBe(name, "a whole number, 1 or more");
    }
    return value.isMissingNode() ? null : value.asInt();
  }

  Fields object(String name) {
    return new Fields(take(name), placeOf(name));
  }

  /** Empty if it is absent. */
  List<Fields> objects(String name) {
    JsonNode list = take(name);
    if (!list.isMissingNode() && !list.isArray()) {
      throw mustBe(name, "a list");
    }
    return IntStream.range(0, list.size())
        .mapToObj(i -> new Fields(list.get(i), placeOf(name) + "[" + i + "]"))
        .toList();
  }

  /** Refuses fields that ask for something which the gateway cannot give back. */
  void refuse(String... names) {
    for (String name : names) {
      if (saysSomething(take(name))) {
        throw Refusal.invalid("Pleat does not support " + placeOf(name) + ". Leave it out.");
      }
    }
  }

  /** Refuses any field that has not been taken. */
  void done() {
    refuse(left.propertyStream().map(Map.Entry::getKey).toArray(String[]::new));
  }

  /** The fields that have not been taken. */
  ObjectNode rest() {
    return left;
  }

  Refusal unsupported(String name, String value) {
    return Refusal.invalid(
        "Pleat does not support \"%s\" as %s.".formatted(Excerpt.of(value, 60), placeOf(name)));
  }

  private Refusal mustBe(String name, String kind) {
    return Refusal.invalid(placeOf(name) + " must be " + kind + ".");
  }

  private static boolean saysSomething(JsonNode value) {
    return value.isContainerNode()
        ? !value.isEmpty()
        : !List.of("", "false", "0").contains(value.asText());
  }
}
