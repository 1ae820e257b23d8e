package dev.pleat.tool;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.thread.Sender;
import java.util.Optional;
import java.util.regex.Pattern;

/** The names by which an agent file asks for a value of the user who sent the turn's message. */
public final class CallerValues {
  private static final String NAME = "(?:context|claims)\\.[\\w.-]+";

  /** Such a name in braces. Group 1 is the name. */
  public static final Pattern PLACEHOLDER = Pattern.compile("\\{(" + NAME + ")}");

  private CallerValues() {}

  public static boolean isName(String name) {
    return name.matches(NAME);
  }

  /**
   * The value at a key, or else at a dotted path. Null, blank text and an empty list are no value.
   */
  public static Optional<JsonNode> find(String name, Sender sender) {
    String[] parts = name.split("\\.", 2);
    JsonNode source = parts[0].equals("context") ? sender.context() : sender.claims();
    JsonNode value =
        source.has(parts[1]) ? source.get(parts[1]) : source.at("/" + parts[1].replace('.', '/'));
    return Optional.of(value).filter(found -> !text(found).isBlank());
  }

  /** The same, or a refusal that says where the value should have come from. */
  public static JsonNode get(String name, Sender sender) {
    String key = name.substring(name.indexOf('.') + 1);
    String lack =
        name.startsWith("context")
            ? "the message came with no forwardedProps." + key
            : "the user's token has no claim " + key;
    return find(name, sender)
        .orElseThrow(() -> Refusal.invalid("This agent needs {%s}, but %s.".formatted(name, lack)));
  }

  /** A list's items are joined with commas, and an object is JSON. */
  public static String text(JsonNode value) {
    if (value.isArray()) {
      return value
          .valueStream()
          .map(CallerValues::text)
          .filter(item -> !item.isEmpty())
          .collect(joining(","));
    }
    return value.isObject() ? value.toString() : value.asText("");
  }
}
