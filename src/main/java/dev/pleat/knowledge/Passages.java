package dev.pleat.knowledge;

import java.util.ArrayList;
import java.util.List;

/** Cuts a text into the pieces that are indexed, and picks the piece of one to show for a hit. */
final class Passages {
  static final int LONGEST = 1_500;
  private static final int LONGEST_SNIPPET = 320;
  private static final List<String> BREAKS =
      List.of("\n#", "\n\n", "\r\n\r\n", "\n", ". ", "。", " ");

  private Passages() {}

  /** The stretch of a passage that holds most of the words, on one line. */
  static String snippet(String passage, List<String> words) {
    List<String> stems = words.stream().map(Passages::stem).toList();
    List<String> halves = cut(passage, LONGEST_SNIPPET / 2);
    String best = "";
    long most = -1;
    for (int i = 0; i < halves.size(); i++) {
      String stretch = halves.get(i) + (i + 1 < halves.size() ? halves.get(i + 1) : "");
      long held = stems.stream().filter(Words.plain(stretch)::contains).count();
      if (held > most) {
        most = held;
        best = (i > 0 ? "…" : "") + stretch.strip() + (i + 2 < halves.size() ? "…" : "");
      }
    }
    return best.replaceAll("\\s+", " ");
  }

  /**
   * Splits a text into pieces, losing nothing. Each ends at the strongest break in its second half.
   */
  static List<String> cut(String text, int longest) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    while (text.length() - start > longest) {
      int end = start + end(text.substring(start, start + longest));
      pieces.add(text.substring(start, end));
      start = end;
    }
    pieces.add(text.substring(start));
    return pieces;
  }

  /** The index matches stems. A word's first letters are close enough for choosing a snippet. */
  private static String stem(String word) {
    return word.length() > 4 ? word.substring(0, Math.max(4, word.length() - 3)) : word;
  }

  private static int end(String window) {
    for (String mark : BREAKS) {
      int at = window.lastIndexOf(mark);
      if (at >= window.length() / 2) {
        return at + 1;
      }
    }
    int last = window.length() - 1;
    return Character.isHighSurrogate(window.charAt(last)) ? last : window.length();
  }
}
