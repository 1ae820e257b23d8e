package dev.pleat.connector.http;

import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The headers that a file sets, in which {@code {user}} stands for the thread's owner. */
public final class HeaderTemplates {
  static final String USER = "user";

  private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern VALUE = Pattern.compile("[\\t -~]*");
  private static final Pattern UNSAFE = Pattern.compile("[^!-~]|%");
  private static final Pattern AT_USER = Pattern.compile("(?<!\\$)\\{" + USER + "}");
  private static final Set<String> OF_THE_CONNECTION =
      Set.of("host", "content-length", "transfer-encoding", "connection", "upgrade", "expect");

  /** Each value, split at {@code {user}}. */
  private final Map<String, List<String>> pieces = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public HeaderTemplates(List<FileEntry> entries, EnvVariables variables) {
    for (FileEntry header : entries) {
      check(header);
      List<String> value =
          Stream.of(AT_USER.split(header.text(), -1))
              .map(piece -> variables.fill(piece, header, UnaryOperator.identity()))
              .toList();
      if (!value.stream().allMatch(HeaderTemplates::isValue)) {
        throw header.mistake(
            "A header holds one line of ASCII. Check this text and its variables.");
      }
      if (pieces.put(header.key(), value) != null) {
        throw header.mistake("This header is set twice. Keep only one.");
      }
    }
  }

  public boolean namesTheUser() {
    return pieces.values().stream().anyMatch(value -> value.size() > 1);
  }

  public Map<String, String> of(String user) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    pieces.forEach((name, value) -> headers.put(name, String.join(encode(user), value)));
    return headers;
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
    return pieces.containsKey(name) || OF_THE_CONNECTION.contains(name.toLowerCase(Locale.ROOT));
  }

  private static void check(FileEntry header) {
    if (!isName(header.key())) {
      throw header.mistake("This is not a header's name. Use letters, digits and -.");
    }
    if (OF_THE_CONNECTION.contains(header.key().toLowerCase(Locale.ROOT))) {
      throw header.mistake("Pleat sets this header itself. Remove it.");
    }
    if (ToolUrl.PLACEHOLDER
        .matcher(header.text())
        .results()
        .anyMatch(found -> found.group(1) != null && !found.group(1).equals(USER))) {
      throw header.mistake(
          "A header can hold {user}, the id of the thread's owner, and ${VARIABLES}. Arguments go in the URL or the body.");
    }
  }
}
