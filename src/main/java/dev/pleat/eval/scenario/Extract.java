package dev.pleat.eval.scenario;

import static java.util.stream.Collectors.joining;

import dev.pleat.json.Json;
import dev.pleat.model.Prompt;
import dev.pleat.text.Excerpt;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The stand-in's summaries. For prose and for Pleat alike it copies the user's rules and the latest
 * tool lines. It never paraphrases, so it shows none of the drift of a real summariser.
 */
final class Extract {
  private static final Pattern RULE =
      Pattern.compile("(?i)\\b(never|always|must|only|do not|don't)\\b");
  private static final int MOST_ACTIONS = 10;

  private Extract() {}

  static String of(Prompt request) {
    List<String> lines = request.messages().get(0).text().lines().toList();
    List<String> rules =
        starting("USER: ", lines)
            .flatMap(Pattern.compile("(?<=[.!?])\\s+")::splitAsStream)
            .filter(RULE.asPredicate())
            .distinct()
            .toList();
    List<String> done = starting("TOOL ", lines).map(line -> Excerpt.of(line, 300)).toList();
    List<String> actions = done.subList(Math.max(0, done.size() - MOST_ACTIONS), done.size());
    if (request.system().contains("open_questions")) {
      return Json.write(
          new TreeMap<>(
              Map.of(
                  "goal",
                  "",
                  "constraints",
                  rules,
                  "decisions",
                  List.of(),
                  "actions",
                  actions,
                  "open_questions",
                  List.of())));
    }
    // In the transcript's own form, so that the next summary picks these lines up again.
    return Stream.concat(
            rules.stream().map("USER: "::concat), actions.stream().map("TOOL "::concat))
        .collect(joining("\n", "Earlier:\n", ""));
  }

  private static Stream<String> starting(String prefix, List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()));
  }
}
