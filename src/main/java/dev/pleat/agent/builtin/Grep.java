package dev.pleat.agent.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Finds a word or a regular expression, whatever its case, within a time limit. */
final class Grep {
  private static final Duration TIME = Duration.ofSeconds(3);
  private static final int MOST_MATCHES = 10_000;
  private static final int AROUND = 120;

  private final Pattern pattern;
  private final long deadline = System.nanoTime() + TIME.toNanos();
  private int reads;

  Grep(String wanted) {
    this.pattern = compile(wanted);
  }

  /** The items that match, each after its index. */
  List<String> items(List<JsonNode> items) {
    List<String> found = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      String text = items.get(i).toString();
      if (find(matcher(text), 0)) {
        found.add("[" + i + "] " + text);
      }
    }
    return found;
  }

  /** The text around each match, within its line, after the offset at which to read on. */
  List<String> passages(String text) {
    List<String> found = new ArrayList<>();
    Matcher match = matcher(text);
    for (int from = 0; from < text.length() && find(match, from); ) {
      if (found.size() == MOST_MATCHES) {
        throw Refusal.invalid(
            "There are over " + MOST_MATCHES + " matches. Make the pattern narrower.");
      }
      int start = Excerpt.boundary(text, match.start() - AROUND);
      int end = Excerpt.boundary(text, Math.min(match.end(), match.start() + AROUND) + AROUND);
      start += text.substring(start, match.start()).lastIndexOf('\n') + 1;
      int lineEnd = text.substring(match.start(), end).indexOf('\n');
      end = lineEnd < 0 ? end : match.start() + lineEnd;
      found.add("[at " + start + "] " + text.substring(start, end));
      from = Math.max(end, match.start() + 1);
    }
    return found;
  }

  /** "price (GBP)" is meant as it stands, and "refund|return" is not, so both readings count. */
  private static Pattern compile(String wanted) {
    int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.MULTILINE;
    try {
      return Pattern.compile(Pattern.quote(wanted) + "|" + wanted, flags);
    } catch (PatternSyntaxException e) {
      return Pattern.compile(wanted, flags | Pattern.LITERAL);
    }
  }

  private static boolean find(Matcher matcher, int from) {
    try {
      return matcher.find(from);
    } catch (StackOverflowError e) {
      throw tooCostly();
    }
  }

  private static Refusal tooCostly() {
    return Refusal.invalid("That pattern is too costly to match. Use a plain word, or sql.");
  }

  /** A matcher cannot be interrupted, so the deadline is checked as it reads the text. */
  private Matcher matcher(String text) {
    return pattern.matcher(
        new CharSequence() {
          @Override
          public char charAt(int index) {
            if ((++reads & 0xFFFF) == 0 && System.nanoTime() - deadline > 0) {
              throw tooCostly();
            }
            return text.charAt(index);
          }

          @Override
          public int length() {
            return text.length();
          }

          @Override
          public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
          }

          @Override
          public String toString() {
            return text;
          }
        });
  }
}
