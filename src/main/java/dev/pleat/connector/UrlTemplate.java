package dev.pleat.connector;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.tool.Refusal;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A URL whose host is settled at start-up, and whose path and query may hold placeholders. */
final class UrlTemplate {
  /** Group 1 is the name of a placeholder; a variable matches without one. */
  static final Pattern PLACEHOLDER = Pattern.compile(Variables.REFERENCE + "|\\{([\\w.-]+)}");

  private static final Pattern PARTS =
      Pattern.compile("(?i)(https?://(?:[\\w.-]+|\\[[\\da-f:.]+])(?::(\\d{1,5}))?)([/?].*)?");
  private static final Pattern UNTIL_QUERY = Pattern.compile("(?:\\$\\{[^}]*}|[^?])*+");

  private final String origin;
  private final List<String> segments;
  private final List<String> pairs;
  private final Set<String> placeholders = new LinkedHashSet<>();

  UrlTemplate(Entry entry, Variables variables) {
    Matcher beforeQuery = UNTIL_QUERY.matcher(entry.text());
    int query = beforeQuery.lookingAt() ? beforeQuery.end() : 0;
    String url =
        variables.fill(entry.text().substring(0, query), entry, UrlTemplate::withoutBraces)
            + variables.fill(entry.text().substring(query), entry, Percent::value);
    Matcher parts = PARTS.matcher(url);
    if (!parts.matches() || Integer.parseInt(requireNonNullElse(parts.group(2), "0")) > 65_535) {
      throw entry.mistake(
          "Write http://HOST[:PORT]/PATH or https://... Placeholders belong in the path and the query, never in the host, and a password belongs in a header.");
    }
    origin = parts.group(1);
    String[] rest =
        escapeAroundPlaceholders(requireNonNullElse(parts.group(3), "")).split("\\?", 2);
    segments = List.of((rest[0].isEmpty() ? "/" : rest[0]).split("/", -1));
    pairs = rest.length == 1 || rest[1].isEmpty() ? List.of() : List.of(rest[1].split("&"));
    try {
      fill(name -> TextNode.valueOf("x"), Json.object());
    } catch (IllegalArgumentException | Refusal e) {
      throw entry.mistake("This is not a valid URL. Write a plain % as %25.");
    }
  }

  Set<String> placeholders() {
    return placeholders;
  }

  /** The URL, for one that has no placeholders. */
  URI fixed() {
    return fill(name -> Json.object(), Json.object());
  }

  /**
   * A query parameter is left out if its placeholder has no value, and repeated for a list.
   *
   * @param more further query parameters, which cannot replace one that the file sets
   */
  URI fill(Function<String, JsonNode> values, JsonNode more) {
    String path = segments.stream().map(each -> segment(each, values)).collect(joining("/"));
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    pairs.stream().flatMap(pair -> pair(pair, values)).forEach(query::add);
    for (Map.Entry<String, JsonNode> argument : more.properties()) {
      String name = Percent.value(argument.getKey());
      if (pairs.stream().anyMatch(pair -> pair.split("=", 2)[0].equalsIgnoreCase(name))) {
        throw Refusal.invalid(
            "The argument " + argument.getKey() + " cannot be set. Leave it out.");
      }
    }
    if (!form(more).isEmpty()) {
      query.add(form(more));
    }
    return URI.create(origin + path + query);
  }

  /** Arguments as {@code name=value} pairs, with one for each item of a list. */
  static String form(JsonNode arguments) {
    return arguments.properties().stream()
        .flatMap(
            each ->
                texts(each.getValue())
                    .map(text -> Percent.value(each.getKey()) + "=" + Percent.value(text)))
        .collect(joining("&"));
  }

  private static String segment(String template, Function<String, JsonNode> values) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found -> {
              String value = joined(values.apply(found.group(1)));
              if (value.matches("\\.{0,2}")) {
                throw Refusal.invalid(
                    "The argument %s is needed, and cannot be empty, \".\" or \"..\"."
                        .formatted(found.group(1)));
              }
              return value;
            });
  }

  private static Stream<String> pair(String template, Function<String, JsonNode> values) {
    List<String> names =
        PLACEHOLDER.matcher(template).results().map(each -> each.group(1)).toList();
    if (names.stream().anyMatch(name -> texts(values.apply(name)).findAny().isEmpty())) {
      return Stream.empty();
    }
    if (names.size() == 1) {
      return texts(values.apply(names.get(0)))
          .map(text -> PLACEHOLDER.matcher(template).replaceAll(Percent.value(text)));
    }
    return Stream.of(
        PLACEHOLDER.matcher(template).replaceAll(found -> joined(values.apply(found.group(1)))));
  }

  private static String joined(JsonNode value) {
    return texts(value).map(Percent::value).collect(joining(","));
  }

  private static Stream<String> texts(JsonNode value) {
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .filter(each -> !each.isNull() && !each.isMissingNode())
        .map(each -> each.isContainerNode() ? each.toString() : each.asText());
  }

  private String escapeAroundPlaceholders(String typed) {
    StringBuilder escaped = new StringBuilder();
    Matcher found = PLACEHOLDER.matcher(typed);
    int from = 0;
    while (found.find()) {
      if (found.group(1) != null) {
        placeholders.add(found.group(1));
        escaped.append(Percent.typed(typed.substring(from, found.start()))).append(found.group());
        from = found.end();
      }
    }
    return escaped + Percent.typed(typed.substring(from));
  }

  private static String withoutBraces(String value) {
    return value.replace("{", "%7B").replace("}", "%7D");
  }
}
