package dev.pleat.agent.builtin;

import dev.pleat.text.Excerpt;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The stretch of a text that holds most of a query's words.
 *
 * @param score the lengths of the words it holds, added up: a longer word is better evidence
 */
record Passage(String text, int score) {
  private static final Pattern WORD =
      Pattern.compile("[\\p{L}\\p{N}](?:[\\p{L}\\p{M}\\p{N}_.@-]*[\\p{L}\\p{M}\\p{N}])?");
  private static final int MOST_WORDS = 12;
  private static final int SPAN = 240;
  private static final int AROUND = 100;

  static List<String> words(String query) {
    return WORD.matcher(lower(Excerpt.prefix(query, 500)))
        .results()
        .map(match -> match.group())
        .distinct()
        .limit(MOST_WORDS)
        .toList();
  }

  /** One pass over the occurrences of all the words, in the order in which they stand. */
  static Optional<Passage> best(String text, List<String> words) {
    String lower = lower(text);
    int[] next = words.stream().mapToInt(lower::indexOf).toArray();
    int[] last = new int[words.size()];
    Arrays.fill(last, -SPAN - 1);
    int bestScore = 0;
    int bestStart = 0;
    int bestEnd = 0;
    for (int word = earliest(next); word >= 0; word = earliest(next)) {
      int at = next[word];
      last[word] = at;
      next[word] = lower.indexOf(words.get(word), at + 1);
      int score = 0;
      int start = at;
      for (int other = 0; other < last.length; other++) {
        if (at - last[other] <= SPAN) {
          score += words.get(other).length();
          start = Math.min(start, last[other]);
        }
      }
      if (score > bestScore) {
        bestScore = score;
        bestStart = start;
        bestEnd = at + words.get(word).length();
      }
    }
    return bestScore == 0
        ? Optional.empty()
        : Optional.of(new Passage(around(text, bestStart, bestEnd), bestScore));
  }

  private static int earliest(int[] positions) {
    int earliest = -1;
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] >= 0 && (earliest < 0 || positions[i] < positions[earliest])) {
        earliest = i;
      }
    }
    return earliest;
  }

  private static String around(String text, int from, int to) {
    int start = Excerpt.boundary(text, from - AROUND);
    int end = Excerpt.boundary(text, to + 2 * AROUND);
    return (start > 0 ? "…" : "")
        + Excerpt.of(text.substring(start, end), end - start)
        + (end < text.length() ? "…" : "");
  }

  /** Char by char, so that an index means the same in both texts. */
  private static String lower(String text) {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = Character.toLowerCase(letters[i]);
    }
    return new String(letters);
  }
}
