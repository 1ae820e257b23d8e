package dev.pleat.agent.builtin;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.context.Rows;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.text.Lines;
import dev.pleat.text.TimedText;
import dev.pleat.tool.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;

/** Finds a word or a regular expression, whatever its case, within a time limit. */
final class Grep {
  private static final Duration TIME = Duration.ofSeconds(3);
  private static final int MOST_MATCHES = 10_000;
  private static final int AROUND = 120;

  private static final int CONTEXT_LINES = 2;
  private static final int LONGEST_ROW = 400;

  private final Pattern pattern;
  private final TimedText timed = new TimedText(TIME, Grep::tooCostly);

  Grep(String wanted) {
    this.pattern = compile(wanted);
  }

  /**
   * The path of each match in a JSON value, with the text around it, or with its whole row if that
   * is small.
   */
  List<String> inJson(JsonNode json, String path) {
    List<String> found = new ArrayList<>();
    search(json, path, "", found);
    return found;
  }

  private void search(JsonNode node, String path, String key, List<String> found) {
    boolean flat = node.valueStream().noneMatch(JsonNode::isContainerNode);
    String row = node.isContainerNode() && flat && path.endsWith("]") ? node.toString() : "";
    if (!row.isEmpty() && row.length() <= LONGEST_ROW) {
      if (matches(row) || node.valueStream().anyMatch(value -> matches(value.asText()))) {
        add(path + " " + row, found);
      }
    } else if (node.isContainerNode()) {
      if (matches(key)) {
        add(path + " " + Excerpt.of(node.toString(), 2 * AROUND), found);
      }
      node.forEachEntry((name, value) -> search(value, path + Rows.step(name), name, found));
      for (int i = 0; node.isArray() && i < node.size(); i++) {
        search(node.get(i), path + "[" + i + "]", "", found);
      }
    } else {
      searchValue(node, path, key, found);
    }
  }

  private void searchValue(JsonNode value, String path, String key, List<String> found) {
    int before = found.size();
    int offset = 0;
    List<String> lines = Lines.of(value.asText());
    for (int line = 0; line < lines.size(); line++) {
      String place = lines.size() == 1 ? path + " " : path + ", line " + (line + 1) + ": ";
      passages(lines.get(line), offset).forEach(passage -> add(place + passage, found));
      offset += lines.get(line).length() + 1;
    }
    if (found.size() == before && matches(Json.write(key) + ":" + value)) {
      add(path + " " + Excerpt.of(value.asText(), 2 * AROUND), found);
    }
  }

  /**
   * Each matching line after its number and a colon, among the lines around it, which have a hyphen
   * instead. That is how grep prints them.
   *
   * @param firstLine the number of the text's first line
   */
  List<String> inText(String text, int firstLine) {
    List<String> lines = Lines.of(text);
    List<Integer> matching =
        IntStream.range(0, lines.size())
            .filter(line -> matches(lines.get(line)))
            .limit(MOST_MATCHES + 1)
            .boxed()
            .toList();
    List<String> found = new ArrayList<>();
    int shown = 0;
    int offset = 0;
    int counted = 0;
    for (int i = 0; i < matching.size(); i++) {
      int line = matching.get(i);
      for (; counted < line; counted++) {
        offset += lines.get(counted).length() + 1;
      }
      int from = Math.max(shown, line - CONTEXT_LINES);
      String before = (i > 0 && from > shown ? "--\n" : "") + context(lines, from, line, firstLine);
      shown =
          Math.min(
              line + 1 + CONTEXT_LINES,
              i + 1 < matching.size() ? matching.get(i + 1) : lines.size());
      List<String> passages = passages(lines.get(line), offset);
      for (int n = 0; n < passages.size(); n++) {
        String after = n == passages.size() - 1 ? context(lines, line + 1, shown, firstLine) : "";
        String entry =
            (n == 0 ? before : "") + (line + firstLine) + ":" + passages.get(n) + "\n" + after;
        add(entry.substring(0, entry.length() - 1), found);
      }
    }
    return found;
  }

  private static String context(List<String> lines, int from, int to, int firstLine) {
    return IntStream.range(from, to)
        .mapToObj(
            line ->
                (line + firstLine)
                    + "-"
                    + Excerpt.prefix(lines.get(line), LONGEST_ROW)
                    + (lines.get(line).length() > LONGEST_ROW ? "…\n" : "\n"))
        .collect(joining());
  }

  /**
   * A short line that matches, whole. For a long one, the text around each match, after its offset.
   */
  private List<String> passages(String line, int offset) {
    if (line.length() <= LONGEST_ROW) {
      return matches(line) ? List.of(line) : List.of();
    }
    List<String> found = new ArrayList<>();
    Matcher match = matcher(line);
    for (int from = 0; from < line.length() && find(match, from); ) {
      int start = Excerpt.boundary(line, match.start() - AROUND);
      int end = Excerpt.boundary(line, Math.min(match.end(), match.start() + AROUND) + AROUND);
      add("[at " + (offset + start) + "] " + line.substring(start, end), found);
      from = Math.max(end, match.start() + 1);
    }
    return found;
  }

  private static void add(String match, List<String> found) {
    if (found.size() == MOST_MATCHES) {
      throw Refusal.invalid(
          "There are over " + MOST_MATCHES + " matches. Make the pattern narrower.");
    }
    found.add(match);
  }

  private boolean matches(String text) {
    return !text.isEmpty() && find(matcher(text), 0);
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

  private Matcher matcher(String text) {
    return pattern.matcher(timed.of(text));
  }
}
