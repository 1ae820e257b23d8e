package dev.pleat.context;

import dev.pleat.text.Lines;

/** Shows the start and the end of a text that is too large, around a marker. */
final class TextViews {
  /** Kept free for the marker. */
  private static final int MARKER = 70;

  private TextViews() {}

  /**
   * The text itself if it fits. Otherwise whole lines where they are short enough, else characters.
   */
  static String headAndTail(String text, String handle, int tokens) {
    if (Tokens.fits(text, tokens)) {
      return text;
    }
    String head = Tokens.head(text, (tokens - MARKER) * 3 / 4);
    String tail = Tokens.tail(text, (tokens - MARKER) / 4);
    int headEnd = head.lastIndexOf('\n');
    String view =
        headEnd > head.length() / 2
            ? byLines(
                text,
                head.substring(0, headEnd),
                tail.contains("\n") ? tail.substring(tail.indexOf('\n') + 1) : "",
                handle)
            : byCharacters(text, head, tail, handle);
    return !head.isEmpty() && Tokens.fits(view, tokens)
        ? view
        : Tokens.clip(text, tokens, Views.cutMarker(handle));
  }

  private static String byLines(String text, String head, String tail, String handle) {
    int all = Lines.count(text);
    int first = Lines.count(head + "\n");
    int last = all - Lines.count(tail);
    String shown = "1-" + first + (last < all ? " and " + (last + 1) + "-" + all : "");
    return "%s\n[… cut here. Stored whole as %s: %d lines, %d characters. Shown: lines %s. To read on, call query_result with lines \"%d-%d\". …]\n%s"
        .formatted(head, handle, all, text.length(), shown, first + 1, last, tail);
  }

  private static String byCharacters(String text, String head, String tail, String handle) {
    return "%s\n[… cut here. Stored whole as %s: %d characters. Shown: the first %d and the last %d. To read on, call query_result with offset %d. …]\n%s"
        .formatted(head, handle, text.length(), head.length(), tail.length(), head.length(), tail);
  }
}
