package dev.pleat.connector.config;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Suggests what to write in place of an unknown name. */
public final class Suggestion {
  private static final int MAX_LISTED = 20;

  private Suggestion() {}

  /** A sentence with the nearest name if one is near, and otherwise with all of them. */
  public static String among(String wrong, Collection<String> names) {
    if (names.isEmpty()) {
      return "There are none to choose from.";
    }
    String typed = wrong.toLowerCase(Locale.ROOT);
    ToIntFunction<String> distance = name -> edits(typed, name.toLowerCase(Locale.ROOT));
    String nearest = Collections.min(names, Comparator.comparingInt(distance));
    return distance.applyAsInt(nearest) <= Math.max(2, wrong.length() / 4)
        ? "Did you mean \"" + nearest + "\"?"
        : names.stream()
            .limit(MAX_LISTED)
            .collect(joining(", ", "Choose from: ", names.size() > MAX_LISTED ? ", ..." : "."));
  }

  /** Levenshtein's distance. */
  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
