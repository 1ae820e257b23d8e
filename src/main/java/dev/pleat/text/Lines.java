package dev.pleat.text;

import java.util.List;

/** Lines as editors number them: each ends at a line feed, and a final one starts no new line. */
public final class Lines {
  private Lines() {}

  public static int count(String text) {
    int feeds = (int) text.chars().filter(letter -> letter == '\n').count();
    return text.isEmpty() || text.endsWith("\n") ? feeds : feeds + 1;
  }

  public static List<String> of(String text) {
    return List.of(text.split("\n", -1)).subList(0, count(text));
  }
}
