package dev.pleat.context;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Constraints;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Summary;
import dev.pleat.thread.ThreadState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Checks what a summariser wrote, and renders the text that replaces the turns that have left. A
 * model is never trusted with the user's words: the goal and each constraint must be found in a
 * real message.
 */
public final class Summaries {
  private static final List<String> LISTS =
      List.of("constraints", "decisions", "actions", "open_questions");
  private static final String HEADING =
      "[From Pleat, not the user: earlier parts of this conversation are left out here. recall finds them.]";
  private static final int MOST_LINES = 20;
  private static final int LINE_LENGTH = 300;

  private Summaries() {}

  /** A summary that passed, and the constraints with the rules that it found pinned. */
  public record Checked(Summary summary, Constraints constraints) {}

  /** Empty unless the reply has the form that was asked for, and says something. */
  public static Optional<Checked> check(String reply, ThreadState state, Shares shares) {
    return objectIn(reply)
        .filter(Summaries::hasTheForm)
        .map(json -> trace(json, state, shares))
        .filter(checked -> says(checked, state));
  }

  /**
   * The summary as a message within its share. The oldest lines of the longest list give way first.
   */
  public static Rendered render(Summary summary, Constraints constraints, Shares shares) {
    List<String> rules = new ArrayList<>(summary.constraints());
    rules.removeIf(rule -> constraints.covering(rule).isPresent());
    List<String> decisions = new ArrayList<>(summary.decisions());
    List<String> actions = new ArrayList<>(summary.actions());
    List<String> questions = new ArrayList<>(summary.openQuestions());
    String goal = summary.goal();
    while (true) {
      Summary fitted =
          new Summary(
              goal,
              List.copyOf(rules),
              List.copyOf(decisions),
              List.copyOf(actions),
              List.copyOf(questions));
      PromptText shown = Tokens.message(text(fitted));
      if (shown.tokens() <= shares.summary() || fitted.equals(Summary.NONE)) {
        return new Rendered(fitted, shown);
      }
      List<String> longest =
          Collections.max(
              List.of(actions, decisions, questions), Comparator.comparingInt(List::size));
      if (!longest.isEmpty()) {
        longest.remove(0);
      } else if (!goal.isEmpty()) {
        goal = "";
      } else {
        rules.remove(Collections.max(rules, Comparator.comparingInt(String::length)));
      }
    }
  }

  /** A summary cut to fit, and its text. */
  public record Rendered(Summary summary, PromptText shown) {}

  /** A summary in the form that the summariser is asked for. */
  static JsonNode asAsked(Summary summary) {
    ObjectNode json = Json.object().put("goal", summary.goal());
    List<List<String>> values =
        List.of(
            summary.constraints(), summary.decisions(), summary.actions(), summary.openQuestions());
    for (int i = 0; i < LISTS.size(); i++) {
      json.set(LISTS.get(i), Json.tree(values.get(i)));
    }
    return json;
  }

  /** Models wrap JSON in a code fence or a sentence, whatever they are told. */
  private static Optional<JsonNode> objectIn(String reply) {
    int start = reply.indexOf('{');
    int end = reply.lastIndexOf('}');
    return start < 0 || end < start
        ? Optional.empty()
        : Json.parse(reply.substring(start, end + 1));
  }

  private static boolean hasTheForm(JsonNode json) {
    return json.path("goal").isTextual()
        && LISTS.stream()
            .map(json::path)
            .allMatch(list -> list.isArray() && list.valueStream().allMatch(JsonNode::isTextual));
  }

  private static boolean says(Checked checked, ThreadState state) {
    return !checked.summary().equals(Summary.NONE)
        || !checked.constraints().equals(state.root().constraints());
  }

  private static Checked trace(JsonNode json, ThreadState state, Shares shares) {
    Summary earlier = state.transcript().summary();
    Constraints constraints = state.root().constraints();
    // Code carries the earlier rules forward, so a summariser that forgets one does not lose it.
    Set<String> unpinned = new LinkedHashSet<>(earlier.constraints());
    for (String quote :
        json.path("constraints").valueStream().limit(MOST_LINES).map(JsonNode::asText).toList()) {
      Said said = said(quote, state).orElse(null);
      if (said == null
          || constraints.covering(said.words()).isPresent()
          || constraints.withdrawn(said.words(), said.turn())) {
        continue;
      }
      Constraints more =
          constraints.with(said.words(), said.turn(), Constraint.PinnedBy.COMPACTION, null);
      // Half of the block stays free for what the user and the agent choose.
      if (MemoryBlock.fits(more, shares.constraints() / 2)) {
        constraints = more;
      } else {
        unpinned.add(said.words());
      }
    }
    String goal =
        said(json.path("goal").asText(), state)
            .map(said -> Excerpt.of(said.words(), LINE_LENGTH))
            .orElse(earlier.goal());
    Summary summary =
        new Summary(
            goal,
            List.copyOf(unpinned),
            lines(json, "decisions"),
            lines(json, "actions"),
            lines(json, "open_questions"));
    return new Checked(summary, constraints);
  }

  private record Said(String words, int turn) {}

  private static Optional<Said> said(String quote, ThreadState state) {
    return state.transcript().requests().stream()
        .flatMap(
            request ->
                Quotes.sentences(quote, request.shown().text())
                    .map(words -> new Said(words, request.turn()))
                    .stream())
        .reduce((first, later) -> later);
  }

  private static List<String> lines(JsonNode json, String list) {
    JsonNode all = json.path(list);
    return all.valueStream()
        .skip(Math.max(0, all.size() - MOST_LINES))
        .map(line -> Excerpt.of(line.asText(), LINE_LENGTH))
        .filter(line -> !line.isEmpty())
        .toList();
  }

  private static String text(Summary summary) {
    return HEADING
        + (summary.goal().isEmpty() ? "" : "\nGoal: " + summary.goal())
        + list("The user also said", summary.constraints())
        + list("Decided", summary.decisions())
        + list("Done", summary.actions())
        + list("Still open", summary.openQuestions());
  }

  private static String list(String heading, List<String> lines) {
    return lines.isEmpty() ? "" : "\n" + heading + ":\n- " + String.join("\n- ", lines);
  }
}
