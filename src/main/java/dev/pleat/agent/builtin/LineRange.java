package dev.pleat.agent.builtin;

import dev.pleat.tool.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lines of a text, counted from 1, with both ends included. */
record LineRange(int first, int last) {
  private static final Pattern FORM =
      Pattern.compile("\\s*(\\d{1,9})\\s*(?:([-–:])\\s*(\\d{1,9})?)?\\s*");

  /** Reads "120-180", "120" or "120-". A range that runs past the text's last line ends there. */
  static LineRange of(String given, int lines) {
    Matcher parts = FORM.matcher(given);
    if (!parts.matches()) {
      throw Refusal.invalid("lines is one range, such as \"120-180\".");
    }
    int first = Math.max(1, Integer.parseInt(parts.group(1)));
    int open = parts.group(2) == null ? first : lines;
    int last = Math.min(lines, parts.group(3) == null ? open : Integer.parseInt(parts.group(3)));
    if (first > last) {
      throw Refusal.invalid(
          "There is no line in the range %s: the text has lines 1-%d."
              .formatted(given.strip(), lines));
    }
    return new LineRange(first, last);
  }
}
