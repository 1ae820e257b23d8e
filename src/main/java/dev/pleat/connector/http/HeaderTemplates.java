package dev.pleat.connector.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.json.Json;
import dev.pleat.tool.CallerValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The headers that a file sets, with placeholders for {@link UserValues}. */
public final class HeaderTemplates {

  private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern VALUE = Pattern.compile("[\\t -~]*");
  private static final Pattern UNSAFE = Pattern.compile("[^!-~]|%");

  private static final Set<String> OF_THE_CONNECTION =
      Set.of("host", "content-length", "transfer-encoding", "connection", "upgrade", "expect");

  /** A value: one more text than names, which go between the texts. */
  private record Template(List<String> texts, List<String> names) {
    String fill(Function<String, JsonNode> values) {
      StringBuilder filled = new StringBuilder(texts.get(0));
      for (int i = 0; i < names.size(); i++) {
        filled
            .append(encode(CallerValues.text(values.apply(names.get(i)))))
            .append(texts.get(i + 1));
      }
      return filled.toString();
    }
  }

  private final Map<String, Template> templates = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public HeaderTemplates(List<FileEntry> entries, EnvVariables variables) {
    for (FileEntry header : entries) {
      check(header);
      Template value = template(header, variables);
      if (!value.texts().stream().allMatch(HeaderTemplates::isValue)) {
        throw header.mistake(
            "A header holds one line of ASCII. Check this text and its variables.");
      }
      if (templates.put(header.key(), value) != null) {
        throw header.mistake("This header is set twice. Keep only one.");
      }
    }
  }

  /** Whether they differ from user to user. */
  public boolean arePersonal() {
    return templates.values().stream().anyMatch(value -> !value.names().isEmpty());
  }

  boolean holdsToken() {
    return templates.values().stream().anyMatch(value -> value.names().contains(UserValues.TOKEN));
  }

  public Map<String, String> of(UserValues values) {
    return fill(value -> true, values::get);
  }

  /** The same, less any that holds the token, which changes while its user stays the same. */
  public Map<String, String> withoutToken(UserValues values) {
    return fill(value -> !value.names().contains(UserValues.TOKEN), values::get);
  }

  /** Those that are the same for every user. */
  public Map<String, String> shared() {
    return fill(value -> value.names().isEmpty(), name -> Json.object());
  }

  private Map<String, String> fill(Predicate<Template> wanted, Function<String, JsonNode> values) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    templates.forEach(
        (name, value) -> {
          if (wanted.test(value)) {
            headers.put(name, value.fill(values));
          }
        });
    return headers;
  }

  private static Template template(FileEntry header, EnvVariables variables) {
    List<String> texts = new ArrayList<>();
    List<String> names = new ArrayList<>();
    int from = 0;
    for (MatchResult found : ToolUrl.PLACEHOLDER.matcher(header.text()).results().toList()) {
      if (found.group(1) != null) {
        texts.add(header.text().substring(from, found.start()));
        names.add(found.group(1));
        from = found.end();
      }
    }
    texts.add(header.text().substring(from));
    if (!names.stream().allMatch(UserValues::isName)) {
      throw header.mistake(
          "A header can hold {user}, {token}, {context.NAME}, {claims.NAME} and ${VARIABLES}. Arguments go in the URL or the body.");
    }
    return new Template(
        texts.stream().map(text -> variables.fill(text, header, UnaryOperator.identity())).toList(),
        names);
  }

  /** Percent-encodes all but visible ASCII, which is all that is safe in a header. */
  static String encode(String text) {
    return UNSAFE.matcher(text).replaceAll(found -> ToolUrl.encode(found.group()));
  }

  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  public static boolean isValue(String text) {
    return VALUE.matcher(text).matches();
  }

  /** Whether the file or the connection decides this header, so that an argument cannot. */
  public boolean decides(String name) {
    return templates.containsKey(name) || OF_THE_CONNECTION.contains(name.toLowerCase(Locale.ROOT));
  }

  private static void check(FileEntry header) {
    if (!isName(header.key())) {
      throw header.mistake("This is not a header's name. Use letters, digits and -.");
    }
    if (OF_THE_CONNECTION.contains(header.key().toLowerCase(Locale.ROOT))) {
      throw header.mistake("Pleat sets this header itself. Remove it.");
    }
  }
}
