package dev.pleat.eval.scenario;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ids, codes and figures in a text: words of three characters or more that hold a digit. */
final class Facts {
  private static final Pattern WORD =
      Pattern.compile("[\\p{L}\\p{N}]++(?:[.@_-][\\p{L}\\p{N}]++)*+");

  private Facts() {}

  static Stream<String> in(String text) {
    return WORD.matcher(text)
        .results()
        .map(match -> match.group())
        .filter(word -> word.length() >= 3 && word.chars().anyMatch(Character::isDigit))
        .distinct();
  }
}
