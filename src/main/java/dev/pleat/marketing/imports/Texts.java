package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.shop.Channel;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tidies the text of a cell or a JSON value. */
final class Texts {
  /** Stands for a line break in a workbook's cell, so that each row keeps to one line. */
  static final char LINE_BREAK = '\u2028';

  private static final int LONGEST_KEY = 255;
  private static final Set<String> NOTHING =
      Set.of("nan", "null", "n/a", "#n/a", "na", "none", "-", "\\n");
  private static final Set<String> YES = Set.of("yes", "y", "true", "t", "1", "1.0");
  private static final Set<String> NO = Set.of("no", "n", "false", "f", "0", "0.0", "[]");
  private static final Pattern NOT_A_LETTER = Pattern.compile("[^\\p{L}\\p{N}]");
  private static final Pattern WHOLE_NUMBER = Pattern.compile("(\\d+)[.,]0+");
  private static final Pattern ROUNDED = Pattern.compile("\\d([.,]\\d+)?[eE]\\+\\d+");
  private static final Pattern EMAIL =
      Pattern.compile("[^\\s\\p{Cntrl}@,;<>\"]+@[^\\s\\p{Cntrl}@,;<>\"]+");

  private Texts() {}

  /** The text without the space around it, composed, and without the NULs that SQL cannot hold. */
  static String clean(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == 0 || c > 127) {
        String spaced = text.replace("\0", "").replace('\u00a0', ' ').replace(LINE_BREAK, '\n');
        return Normalizer.normalize(spaced, Normalizer.Form.NFC).strip();
      }
    }
    return text.strip();
  }

  /** Whether this is empty, or one of the ways in which programs write "no value". */
  static boolean isNothing(String text) {
    return text.isEmpty()
        || (text.length() <= 4 && NOTHING.contains(text.toLowerCase(Locale.ROOT)));
  }

  static boolean isYes(String text) {
    return text.length() <= 5 && YES.contains(keyword(text));
  }

  static boolean isNo(String text) {
    return text.length() <= 6 && NO.contains(keyword(text));
  }

  /** A word in lower case, without a full stop after it. */
  private static String keyword(String text) {
    String word = plain(text).toLowerCase(Locale.ROOT);
    return word.endsWith(".") ? word.substring(0, word.length() - 1) : word;
  }

  /** The text with ordinary letters, digits and brackets in place of full-width ones. */
  static String plain(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC);
  }

  /** The letters and digits alone, in lower case. */
  static String letters(String text) {
    return NOT_A_LETTER.matcher(plain(text)).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /** A header as words in lower case: {@code OptedOut_At} is {@code opted out at}. */
  static String words(String header) {
    return Person.attributeName(plain(header)).replace('_', ' ');
  }

  static String counted(long number, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", number, thing, number == 1 ? "" : "s");
  }

  /** Values as a message may show them. */
  static String listed(List<String> values) {
    return values.stream().limit(40).map(BadRow::quote).collect(joining(", "));
  }

  /** Text that identifies something, and so is indexed. */
  static String key(String text) {
    if (text.length() > LONGEST_KEY) {
      throw new BadRow(BadRow.quote(text) + " is over " + LONGEST_KEY + " characters long.");
    }
    return text;
  }

  /** An id without what spreadsheets add: {@code '17850} and {@code 17850.0} are {@code 17850}. */
  static @Nullable String id(String text) {
    String id = key(text.startsWith("'") ? text.substring(1) : text);
    if (id.indexOf('+') > 0 && ROUNDED.matcher(id).matches()) {
      throw new BadRow(
          "A spreadsheet has rounded the id %s. Format its column as text and export again."
              .formatted(BadRow.quote(id)));
    }
    Matcher whole = WHOLE_NUMBER.matcher(id);
    return isNothing(id) ? null : whole.matches() ? whole.group(1) : id;
  }

  /** The address as it is stored, or null if the text is not one. */
  static @Nullable String email(String text) {
    boolean valid = text.length() <= LONGEST_KEY && EMAIL.matcher(text).matches();
    return valid ? Channel.EMAIL.normalise(text) : null;
  }

  /** The number as it is stored, or null if the text is not one. */
  static @Nullable String phone(String text) {
    String number = Channel.SMS.normalise(text.replaceFirst("\\.0$", "").replace("(0)", ""));
    boolean valid = number.matches("\\+?\\d{7,15}") && text.chars().noneMatch(Character::isLetter);
    return valid ? number : null;
  }
}
