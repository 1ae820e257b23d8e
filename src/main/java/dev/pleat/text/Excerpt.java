package dev.pleat.text;

import java.util.regex.Pattern;

/** The start of a text, on one line. */
public final class Excerpt {
  private static final Pattern SPACE = Pattern.compile("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+");

  private Excerpt() {}

  public static String of(String text, int characters) {
    String start = prefix(text.strip(), characters * 4);
    String line = SPACE.matcher(start).replaceAll(" ");
    boolean whole = line.length() <= characters && start.length() == text.strip().length();
    return whole ? line : prefix(line, characters - 1) + "…";
  }

  /** At most this many chars from the start, never half of a surrogate pair. */
  public static String prefix(String text, int length) {
    return text.substring(0, boundary(text, length));
  }

  /** The nearest index at or before this one at which the text can be cut. */
  public static int boundary(String text, int index) {
    if (index >= text.length()) {
      return text.length();
    }
    return index <= 0 ? 0 : index - (Character.isLowSurrogate(text.charAt(index)) ? 1 : 0);
  }
}
