package dev.pleat.context;

import static java.util.stream.Collectors.toSet;

import dev.pleat.model.ToolCall;
import dev.pleat.thread.PromptText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A text in the prompt that a reference can point into: a result's view, or a long argument of a
 * call.
 *
 * @param key the result's handle; for an argument, with a slash and the argument's number
 * @param name how a reference names it to the model
 * @param references its own lines that are references
 */
record Source(
    String key,
    String name,
    List<NumberedLine> lines,
    Set<Integer> references,
    boolean isArgument) {
  private static final int SHORTEST_COPIED = 20;

  static Source ofResult(String handle, String call, PromptText view) {
    Set<Integer> references =
        view.references().stream().map(PromptText.Reference::line).collect(toSet());
    return new Source(handle, "the result of " + call, linesOf(view.text()), references, false);
  }

  /** The arguments of a call that span lines. */
  static List<Source> ofArguments(String handle, String name, ToolCall call) {
    List<Source> sources = new ArrayList<>();
    for (String value : CallLabel.values(call).filter(text -> text.contains("\n")).toList()) {
      sources.add(
          new Source(
              handle + "/" + sources.size(),
              "the arguments of " + name,
              linesOf(value),
              Set.of(),
              true));
    }
    return sources;
  }

  /**
   * Whether the prompt holds this line just as the model would have to copy it. Arguments are JSON
   * there, so a line of some length that JSON escapes does not count.
   */
  boolean isExact(int line) {
    return !references.contains(line) && !(isArgument && isEscaped(lines.get(line).text().strip()));
  }

  private static boolean isEscaped(String text) {
    return text.length() >= SHORTEST_COPIED
        && text.chars()
            .anyMatch(letter -> letter == '"' || letter == '\\' || letter < ' ' || letter > '~');
  }

  static List<NumberedLine> linesOf(String text) {
    return Stream.of(text.split("\n", -1)).map(NumberedLine::of).toList();
  }

  /** One line of a passage that starts after {@code anchor}, as the referring text had it. */
  String line(int index, NumberedLine anchor, int distance, boolean renumbered) {
    NumberedLine line = lines.get(index);
    return renumbered ? anchor.prefixAfter(distance) + line.text() : line.toString();
  }
}
