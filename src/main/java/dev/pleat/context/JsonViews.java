package dev.pleat.context;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.json.Tables;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Views of a JSON result: all of it in fewer tokens, or as much as fits. */
final class JsonViews {
  /** A result keeps the form that its tool gave it unless another saves this much, and a tenth. */
  private static final int LEAST_SAVING = 25;

  /** Past this many characters for each token allowed, no table is tried: it could hardly fit. */
  private static final int MOST_CHARS_PER_TOKEN = 100;

  /** Fields that are longer than this on average are dropped, the longest first. */
  private static final List<Integer> FIELD_LENGTHS = List.of(1_000, 300, 120, 60, 30);

  private static final int OUTLINE = 800;

  private JsonViews() {}

  /** The value without spacing and with its lists as tables, if that fits and is worth it. */
  static Optional<String> packed(JsonNode json, String original, int limit) {
    if (original.length() > (long) limit * MOST_CHARS_PER_TOKEN || Json.repeatsAKey(original)) {
      return Optional.empty();
    }
    String packed = Tables.pack(json).toString();
    if (packed.equals(original) || !Tokens.fits(packed, limit)) {
      return Optional.empty();
    }
    int tokens = Tokens.count(packed);
    return Tokens.fits(original, Math.min(limit, tokens + Math.max(LEAST_SAVING, tokens / 9)))
        ? Optional.empty()
        : Optional.of(packed);
  }

  /**
   * For a value that is too large: every row without its long fields, or failing that an outline.
   */
  static String reduced(JsonNode json, String handle, int length, int tokens) {
    String heading =
        "[Too large to show (%d characters); %s. Stored whole as %s: use query_result, with sql, path or grep.]";
    Optional<Rows> table =
        Rows.in(json).filter(rows -> rows.rows().size() > 1 && rows.rows().size() < tokens / 3);
    if (table.isPresent()) {
      Map<String, Double> lengths = FieldPaths.averageLengths(json, table.get());
      Set<String> tried = Set.of();
      for (int longest : FIELD_LENGTHS) {
        Set<String> dropped =
            lengths.keySet().stream()
                .filter(path -> requireNonNull(lengths.get(path)) > longest)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (!dropped.equals(tried) && dropped.size() < lengths.size()) {
          String what =
              "all "
                  + table.get().rows().size()
                  + " rows are here, without "
                  + FieldPaths.list(dropped);
          String view =
              heading.formatted(length, what, handle)
                  + "\n"
                  + Tables.pack(FieldPaths.without(json, dropped));
          if (Tokens.fits(view, tokens)) {
            return view;
          }
        }
        tried = dropped;
      }
    }
    return outline(
        json, heading.formatted(length, "this is an outline", handle), Math.min(tokens, OUTLINE));
  }

  private static String outline(JsonNode json, String heading, int tokens) {
    StringBuilder view = new StringBuilder(heading);
    int left = tokens - Tokens.count(heading) - Tokens.FRAMING;
    for (Iterator<String> lines = Outline.lines(json).iterator(); lines.hasNext() && left > 20; ) {
      String line = lines.next();
      int most = Math.min(left, tokens / 2) - 3;
      String part = Tokens.fits(line, most) ? line : Tokens.head(line, most) + " …";
      view.append('\n').append(part);
      left -= Tokens.count(part) + 1;
    }
    return view.toString();
  }
}
