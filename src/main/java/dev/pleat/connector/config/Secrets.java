package dev.pleat.connector.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import dev.pleat.tool.Outcome;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The values that came from the environment. All text from a server passes through {@link #hide}
 * before it goes anywhere, because servers quote requests back, above all in their errors.
 */
public final class Secrets {
  /** Anything shorter is a port, a flag or a version, and hiding it would spoil results. */
  private static final int MIN_LENGTH = 6;

  /** A part of a value, such as the token after "Bearer", is hidden from this length. */
  private static final int MIN_PART_LENGTH = 10;

  private static final Pattern ORIGIN = Pattern.compile("^https?://[^/?#@]+(?:/|$)");
  private static final Pattern BETWEEN_PARTS = Pattern.compile("[\\s/?&=:@;,\"]+");
  private static final Pattern PASSWORD = Pattern.compile("://[^/:@]*:([^/@]+)@");
  private static final Map<Integer, String> OTHER_SPELLINGS =
      Map.of(
          (int) ' ', "|\\+",
          (int) '\n', "|\\\\{1,4}n",
          (int) '\r', "|\\\\{1,4}r",
          (int) '\t', "|\\\\{1,4}t",
          (int) '&', "|&amp;",
          (int) '<', "|&lt;",
          (int) '>', "|&gt;",
          (int) '"', "|&quot;");

  private record Secret(String variable, Pattern spellings) {}

  /** By value, the longest first, so that a secret that contains another is hidden whole. */
  private final Map<String, Secret> known =
      new ConcurrentSkipListMap<>(
          comparingInt(String::length).reversed().thenComparing(String::compareTo));

  /**
   * Registers a secret. A URL with only a host and a short path is not hidden, so links to it still
   * work.
   */
  void add(String variable, String value) {
    if (!isHidden(value)) {
      return;
    }
    String hidden = ORIGIN.matcher(value).replaceFirst("");
    note(variable, value);
    Stream.concat(hidden.lines(), BETWEEN_PARTS.splitAsStream(hidden))
        .filter(part -> part.length() >= MIN_PART_LENGTH)
        .forEach(part -> note(variable, part));
    PASSWORD
        .matcher(value)
        .results()
        .map(found -> found.group(1))
        .filter(password -> password.length() >= MIN_LENGTH)
        .forEach(password -> note(variable, password));
  }

  /** Hides one user's JWT, and its signature where a server quotes only that. */
  public static Secrets ofToken(String token) {
    Secrets secrets = new Secrets();
    secrets.add("token", token);
    secrets.add("token", token.substring(token.lastIndexOf('.') + 1));
    return secrets;
  }

  static boolean isHidden(String value) {
    return ORIGIN.matcher(value).replaceFirst("").length() >= MIN_LENGTH;
  }

  /** Puts {@code [hidden NAME]} in the place of each secret. */
  public String hide(String text) {
    String safe = text;
    for (Secret secret : known.values()) {
      safe = secret.spellings().matcher(safe).replaceAll("[hidden " + secret.variable() + "]");
    }
    return safe;
  }

  public Outcome hide(Outcome outcome) {
    return outcome.saying(hide(outcome.text()));
  }

  private void note(String variable, String value) {
    String spellings = value.codePoints().mapToObj(Secrets::spellings).collect(joining());
    known.putIfAbsent(value, new Secret(variable, Pattern.compile(spellings)));
  }

  /** A character as it is, or as JSON, a URL or HTML would escape it. */
  private static String spellings(int character) {
    String plain = Character.toString(character);
    if (character < 128 && Character.isLetterOrDigit(character)) {
      return plain;
    }
    String json = plain.chars().mapToObj("\\\\{1,4}u%04x"::formatted).collect(joining());
    String url = "%" + HexFormat.ofDelimiter("%").formatHex(plain.getBytes(UTF_8));
    String html = "&#0*%d;|&#x0*%x;".formatted(character, character);
    String other = OTHER_SPELLINGS.getOrDefault(character, "");
    return "(?:(?i:%s|%s|%s)%s|\\\\{0,3}%s)"
        .formatted(json, url, html, other, Pattern.quote(plain));
  }
}
