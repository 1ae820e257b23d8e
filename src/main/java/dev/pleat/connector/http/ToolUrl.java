package dev.pleat.connector.http;

import static io.vertx.uritemplate.Variables.variables;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.regex.Matcher.quoteReplacement;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.json.Json;
import dev.pleat.tool.Refusal;
import io.vertx.uritemplate.UriTemplate;
import io.vertx.uritemplate.Variables;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A URL whose host is fixed at start-up, and whose path and query may hold placeholders. */
public final class ToolUrl {
  public static final String FORM_TYPE = "application/x-www-form-urlencoded";

  /** Group 1 is the name of a placeholder; a variable matches without one. */
  static final Pattern PLACEHOLDER = Pattern.compile(EnvVariables.REFERENCE + "|\\{([\\w.-]+)}");

  private static final Pattern UNSAFE = Pattern.compile("[^\\w.~/?&=%:@!$'()*+,;-]");
  private static final Pattern PLACEHOLDER_OR_UNSAFE = Pattern.compile(PLACEHOLDER + "|" + UNSAFE);
  private static final UriTemplate VALUE = UriTemplate.of("{value}");
  private static final Pattern PARTS =
      Pattern.compile("(?i)(https?://(?:[\\w.-]+|\\[[\\da-f:.]+])(?::(\\d{1,5}))?)([/?].*)?");
  private static final Pattern UNTIL_QUERY = Pattern.compile("(?:\\$\\{[^}]*}|[^?])*+");

  private final String origin;
  private final String path;
  private final List<String> query;

  public ToolUrl(FileEntry entry, EnvVariables variables) {
    this(withVariables(entry, variables), entry);
  }

  private ToolUrl(String url, FileEntry entry) {
    Matcher parts = PARTS.matcher(url);
    if (!parts.matches() || Integer.parseInt(requireNonNullElse(parts.group(2), "0")) > 65_535) {
      throw entry.mistake(
          "Write http://HOST[:PORT]/PATH or https://... Placeholders belong in the path and the query, never in the host, and a password belongs in a header.");
    }
    origin = parts.group(1);
    String typed = requireNonNullElse(parts.group(3), "");
    String[] rest =
        PLACEHOLDER_OR_UNSAFE.matcher(typed).replaceAll(ToolUrl::escape).split("\\?", 2);
    path = rest[0].isEmpty() ? "/" : rest[0];
    query = rest.length == 1 || rest[1].isEmpty() ? List.of() : List.of(rest[1].split("&"));
    try {
      fill(name -> TextNode.valueOf("x"), Json.object());
    } catch (IllegalArgumentException e) {
      throw entry.mistake("This is not a valid URL. Write a plain % as %25.");
    }
  }

  private static String withVariables(FileEntry entry, EnvVariables variables) {
    Matcher beforeQuery = UNTIL_QUERY.matcher(entry.text());
    int split = beforeQuery.lookingAt() ? beforeQuery.end() : 0;
    return variables.fill(entry.text().substring(0, split), entry, ToolUrl::withoutBraces)
        + variables.fill(entry.text().substring(split), entry, ToolUrl::encode);
  }

  /**
   * This URL with more added to its path, and to its query if the text has one. No variable is
   * filled in.
   *
   * @param place where a mistake in the text is reported
   */
  public ToolUrl extendedBy(String text, FileEntry place) {
    String base = origin + path.replaceFirst("/$", "") + (text.startsWith("/") ? "" : "/");
    return new ToolUrl(
        base
            + text
            + (query.isEmpty() ? "" : text.contains("?") ? "&" : "?")
            + String.join("&", query),
        place);
  }

  /** Whether the URL itself has this query parameter. */
  public boolean sets(String parameter) {
    return query.stream()
        .anyMatch(pair -> pair.split("=", 2)[0].equalsIgnoreCase(encode(parameter)));
  }

  public List<String> placeholders() {
    return namesIn(path + String.join("&", query));
  }

  /**
   * Throws unless each placeholder is an argument or one of the {@link UserValues}.
   *
   * @param otherwise what is said of any other placeholder
   */
  public void checkPlaceholders(Predicate<String> isArgument, FileEntry place, String otherwise) {
    for (String name : placeholders().stream().filter(isArgument.negate()).toList()) {
      if (name.equals(UserValues.TOKEN)) {
        throw place.mistake("Servers log URLs, so {token} belongs in a header.");
      }
      if (!UserValues.isName(name)) {
        throw place.mistake("{" + name + "} " + otherwise);
      }
    }
  }

  /** The same, for a URL that takes no arguments. */
  public void checkPlaceholders(FileEntry place) {
    checkPlaceholders(
        name -> false,
        place,
        "is not known. This URL can hold {user}, {context.NAME} and {claims.NAME}.");
  }

  /** This URL with its placeholders filled in, ready to be extended. */
  public ToolUrl filledBy(UserValues user, FileEntry place) {
    return placeholders().isEmpty()
        ? this
        : new ToolUrl(fill(user::get, Json.object()).toString(), place);
  }

  /**
   * A query parameter is left out if its placeholder has no value, and repeated for a list.
   *
   * @param more further query parameters, which cannot replace one that the file sets
   */
  public URI fill(Function<String, JsonNode> arguments, JsonNode more) {
    Function<String, List<String>> values = arguments.andThen(ToolUrl::texts);
    for (String name : namesIn(path)) {
      if (String.join(",", values.apply(name)).matches("\\.{0,2}")) {
        throw Refusal.invalid(
            "The argument %s is needed, and cannot be empty, \".\" or \"..\".".formatted(name));
      }
    }
    for (String name : more.propertyStream().map(Map.Entry::getKey).toList()) {
      if (sets(name)) {
        throw Refusal.invalid("The argument " + name + " cannot be set. Leave it out.");
      }
    }
    StringJoiner pairs = new StringJoiner("&", "?", "").setEmptyValue("");
    query.stream().flatMap(pair -> expandPair(pair, values)).forEach(pairs::add);
    pairs(more).forEach(pairs::add);
    return URI.create(origin + expand(path, values) + pairs);
  }

  /** Arguments as the body of a form, with a pair for each item of a list. */
  public static String form(JsonNode arguments) {
    return String.join("&", pairs(arguments));
  }

  private static List<String> pairs(JsonNode arguments) {
    List<String> pairs = new ArrayList<>();
    arguments.forEachEntry(
        (name, value) ->
            texts(value).forEach(text -> pairs.add(encode(name) + "=" + encode(text))));
    return pairs;
  }

  /** Percent-encodes text so that it stays one value wherever it is put in a URL. */
  public static String encode(String text) {
    return encode(List.of(text));
  }

  /**
   * Joins the items with commas. Half a surrogate pair, which the library fails on, becomes "?".
   */
  private static String encode(List<String> items) {
    List<String> whole =
        items.stream().map(item -> new String(item.getBytes(UTF_8), UTF_8)).toList();
    return VALUE.expandToString(Variables.variables().set("value", whole));
  }

  /** Keeps a placeholder, and encodes any other text that a URL cannot hold. */
  private static String escape(MatchResult found) {
    return found.group(1) != null
        ? found.group()
        : quoteReplacement(UNSAFE.matcher(found.group()).replaceAll(c -> encode(c.group())));
  }

  private static String expand(String template, Function<String, List<String>> values) {
    return PLACEHOLDER.matcher(template).replaceAll(found -> encode(values.apply(found.group(1))));
  }

  private static Stream<String> expandPair(String pair, Function<String, List<String>> values) {
    List<List<String>> lists = namesIn(pair).stream().map(values).toList();
    if (lists.size() == 1) {
      return lists.get(0).stream().map(item -> expand(pair, name -> List.of(item)));
    }
    return lists.contains(List.of()) ? Stream.of() : Stream.of(expand(pair, values));
  }

  private static List<String> namesIn(String template) {
    return PLACEHOLDER.matcher(template).results().map(found -> found.group(1)).toList();
  }

  /** The items of a list, or a single value, as text. A null gives none. */
  public static List<String> texts(JsonNode value) {
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .filter(each -> !each.isNull() && !each.isMissingNode())
        .map(each -> each.isContainerNode() ? each.toString() : each.asText())
        .toList();
  }

  private static String withoutBraces(String value) {
    return value.replace("{", "%7B").replace("}", "%7D");
  }
}
