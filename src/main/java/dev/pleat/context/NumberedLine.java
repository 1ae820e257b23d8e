package dev.pleat.context;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line, split into the line number that a tool put before it, if any, and its text. */
record NumberedLine(String prefix, String text) {
  /** As cat -n and the usual file viewers print it. */
  private static final Pattern NUMBER = Pattern.compile("( {0,8}\\d{1,8})(\\t|→|: | \\| |\\|)");

  static NumberedLine of(String line) {
    Matcher number = NUMBER.matcher(line);
    int end = number.lookingAt() ? number.end() : 0;
    return new NumberedLine(line.substring(0, end), line.substring(end));
  }

  /** The prefix that the line so many further down would have. */
  String prefixAfter(int lines) {
    Matcher number = NUMBER.matcher(prefix);
    if (!number.matches()) {
      return "";
    }
    String next = String.valueOf(Integer.parseInt(number.group(1).strip()) + lines);
    return " ".repeat(Math.max(0, number.group(1).length() - next.length()))
        + next
        + number.group(2);
  }

  @Override
  public String toString() {
    return prefix + text;
  }
}
