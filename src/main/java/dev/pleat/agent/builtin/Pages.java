package dev.pleat.agent.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.context.Tokens;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** Cuts an answer to a number of tokens, and says where the next page starts. */
final class Pages {
  /** Kept free for that marker. */
  private static final int MARKER = 45;

  private Pages() {}

  /** A page of a text, from a character offset. */
  static String ofText(String text, int offset, int tokens) {
    if (offset > 0 && offset >= text.length()) {
      throw Refusal.invalid(
          "The offset is past the end: there are " + text.length() + " characters.");
    }
    int start = Excerpt.boundary(text, offset);
    String rest = text.substring(start);
    if (Tokens.fits(rest, tokens)) {
      return rest;
    }
    String page = Tokens.head(rest, tokens - MARKER);
    int next = start + page.length();
    return page
        + "\n[Characters %d to %d of %d. For more, repeat with offset %d.]"
            .formatted(start, next, text.length(), next);
  }

  /** A range of a text's lines, exactly as they are, and where they stand in it. */
  static String ofRange(List<String> lines, LineRange range, int tokens) {
    int left = tokens - MARKER;
    int next = range.first() - 1;
    for (; next < range.last() && Tokens.fits(lines.get(next), left - 1); next++) {
      left -= Tokens.count(lines.get(next)) + 1;
    }
    if (next < range.first()) {
      int offset = lines.subList(0, next).stream().mapToInt(line -> line.length() + 1).sum();
      throw Refusal.invalid(
          "Line %d is too long for one page. Read it with offset %d, and no lines."
              .formatted(range.first(), offset));
    }
    String more =
        next < range.last()
            ? " For more, repeat with lines \"%d-%d\".".formatted(next + 1, range.last())
            : "";
    return String.join("\n", lines.subList(range.first() - 1, next))
        + "\n[Lines %d-%d of %d.%s]".formatted(range.first(), next, lines.size(), more);
  }

  /** A page of a JSON array, from an index. It is an array itself. */
  static String ofRows(List<JsonNode> rows, int offset, int tokens) {
    return page(
        rows.size(),
        index -> rows.get(index).toString(),
        offset,
        tokens,
        new StringJoiner(",\n", "[", "]"));
  }

  /** A page of matches, from an index. */
  static String ofMatches(List<String> matches, int offset, int tokens) {
    return page(
        matches.size(),
        matches::get,
        offset,
        tokens,
        new StringJoiner("\n").setEmptyValue("No matches."));
  }

  private static String page(
      int size, IntFunction<String> item, int offset, int tokens, StringJoiner page) {
    if (offset > 0 && offset >= size) {
      throw Refusal.invalid("The offset is past the end: there are " + size + " items, from 0.");
    }
    int left = tokens - MARKER;
    int next = offset;
    for (; next < size && left > 0; next++) {
      String text = item.apply(next);
      if (Tokens.fits(text, left - 2)) {
        page.add(text);
        left -= Tokens.count(text) + 2;
      } else if (next == offset) {
        page.add(
            Tokens.clip(
                text, left - 2, "[… cut: select this one item with path, and page through it …]"));
        left = 0;
      } else {
        break;
      }
    }
    return next == size
        ? page.toString()
        : page
            + "\n[Items %d to %d of %d. For more, repeat with offset %d.]"
                .formatted(offset, next - 1, size, next);
  }
}
