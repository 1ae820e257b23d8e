package dev.pleat.marketing.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the person importing says about a file, where it cannot speak for itself.
 *
 * @param mapping a header for each column key; an empty header leaves the column out
 * @param completeTo the last day whose orders are all in the file, if later than its last order
 * @param consented the channels that everyone in the file agreed to, unless their row says
 *     otherwise
 * @param skipBadRows import the rest of a file that has rows that cannot be read
 * @param name the file's, for the history and for the status that Mailchimp puts in it
 * @param dryRun report what would change, and change nothing
 * @param fromPage advise on the Import page's choices, rather than on options
 */
public record ImportOptions(
    Map<String, String> mapping,
    @Nullable DateOrder dateOrder,
    @Nullable DecimalMark decimal,
    Charset encoding,
    @Nullable LocalDate completeTo,
    Set<Channel> consented,
    boolean skipBadRows,
    @Nullable String name,
    boolean dryRun,
    boolean fromPage) {

  public static final ImportOptions NONE = parse(Map.of());

  /** How to read 01/02/2024. */
  public enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST
  }

  /** How to read 1,234. */
  public enum DecimalMark {
    POINT,
    COMMA
  }

  /** Reads a request's query parameters, and refuses any that it does not know. */
  public static ImportOptions parse(Map<String, List<String>> query) {
    Set<String> known =
        Set.of(
            "id",
            "map",
            "dateOrder",
            "decimal",
            "encoding",
            "completeTo",
            "consent",
            "skipBadRows",
            "name",
            "dryRun",
            "fromPage");
    for (String name : query.keySet()) {
      if (!known.contains(name)) {
        throw Refusal.invalid(
            "'%s' is not an option. Use %s."
                .formatted(name, known.stream().sorted().collect(joining(", "))));
      }
    }
    Map<String, String> mapping = new HashMap<>();
    for (String pair : query.getOrDefault("map", List.of())) {
      int colon = pair.indexOf(':');
      if (colon < 0) {
        throw Refusal.invalid("Write each mapping as map=column:Header, as in map=date:Sold on.");
      }
      mapping.put(pair.substring(0, colon), pair.substring(colon + 1));
    }
    return new ImportOptions(
        mapping,
        option(
                query,
                "dateOrder",
                "day-first or month-first",
                text -> DateOrder.valueOf(constant(text)))
            .orElse(null),
        option(query, "decimal", "point or comma", text -> DecimalMark.valueOf(constant(text)))
            .orElse(null),
        option(query, "encoding", "a name such as windows-1252", Charset::forName).orElse(UTF_8),
        option(query, "completeTo", "a date such as 2025-10-31", LocalDate::parse).orElse(null),
        query.getOrDefault("consent", List.of()).stream().map(Channel::of).collect(toSet()),
        option(query, "skipBadRows", "true or false", Boolean::parseBoolean).orElse(false),
        option(query, "name", "a file's name", text -> Excerpt.of(Texts.clean(text), 255))
            .orElse(null),
        option(query, "dryRun", "true or false", ImportOptions::strictly).orElse(false),
        option(query, "fromPage", "true or false", ImportOptions::strictly).orElse(false));
  }

  /** A mistyped dry run must not become an import. */
  private static boolean strictly(String text) {
    if (!text.equals("true") && !text.equals("false")) {
      throw new IllegalArgumentException(text);
    }
    return text.equals("true");
  }

  private static String constant(String text) {
    return text.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  private static <T> Optional<T> option(
      Map<String, List<String>> query, String name, String expected, Function<String, T> parser) {
    try {
      return query.getOrDefault(name, List.of()).stream().findFirst().map(parser);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw Refusal.invalid(name + " must be " + expected + ".");
    }
  }
}
