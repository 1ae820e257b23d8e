package dev.pleat.agent.builtin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.context.PhasePrompts;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Event;
import dev.pleat.thread.PhasePrompt;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Schemas;
import io.smallrye.mutiny.Uni;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code find_tools}: loads the tools that match a query, in a phase that has too many to list. */
public final class FindTools implements Action {
  private static final int MOST_FOUND = 5;
  private static final int NAME_WEIGHT = 3;
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");

  private static final Pattern ENDING = Pattern.compile("(?<=...)(ing|ed|[eisy]){1,8}$");

  private final Function<ThreadState, PhasePrompts> phases;

  /** Takes the way to a thread's current phase. */
  public FindTools(Function<ThreadState, PhasePrompts> phases) {
    this.phases = phases;
  }

  record Arguments(
      @JsonPropertyDescription("What you want to do, in a few words, or a tool's name")
          String query) {}

  @Override
  public ToolSpec spec() {
    return new ToolSpec(
        "find_tools",
        "You have many more tools than are listed. Searches them, and lets you call the matches from your next step. Try it before you say that you cannot do something.",
        Schemas.of(Arguments.class));
  }

  @Override
  public Timing timing() {
    return Timing.LAST;
  }

  @Override
  public Uni<Done> run(JsonNode arguments, CallingThread thread) {
    String query = Excerpt.prefix(Schemas.bind(arguments, Arguments.class).query(), 500);
    PhasePrompts phase = phases.apply(thread.state());
    List<ToolSpec> matches = search(query, phase.tools());
    if (matches.isEmpty()) {
      throw Refusal.notFound(
          "None of the %d tools matches. Try other words. The commonest in their names are: %s."
              .formatted(phase.tools().size(), commonWords(phase.tools())));
    }
    PhasePrompt loaded =
        phase.loading(matches.stream().map(ToolSpec::name).toList(), thread.state());
    String names =
        matches.stream()
            .filter(loaded.tools()::contains)
            .map(ToolSpec::name)
            .collect(joining(", "));
    return Uni.createFrom()
        .item(
            new Done(
                Outcome.text(
                    "You can now call: " + names + ". If none fits, search with other words."),
                new Event.Equipped(loaded)));
  }

  /** The best matches first. A rare word counts for more than a common one, and most in a name. */
  private static List<ToolSpec> search(String query, List<ToolSpec> tools) {
    Set<String> wanted = words(query).collect(toSet());
    Set<String> named = Set.copyOf(List.of(query.split("[^\\w-]+", -1)));
    List<Map<String, Integer>> found = tools.stream().map(tool -> weights(tool, wanted)).toList();
    Map<String, Long> spread =
        found.stream()
            .flatMap(each -> each.keySet().stream())
            .collect(Collectors.groupingBy(word -> word, Collectors.counting()));
    double[] scores =
        found.stream()
            .mapToDouble(
                each ->
                    each.entrySet().stream()
                        .mapToDouble(
                            word ->
                                word.getValue()
                                    * Math.log(
                                        1
                                            + (double) tools.size()
                                                / requireNonNull(spread.get(word.getKey()))))
                        .sum())
            .toArray();
    return IntStream.range(0, tools.size())
        .filter(i -> scores[i] > 0)
        .boxed()
        .sorted(
            Comparator.comparing((Integer i) -> !named.contains(tools.get(i).name()))
                .thenComparingDouble(i -> -scores[i])
                .thenComparingInt(i -> tools.get(i).name().length()))
        .limit(MOST_FOUND)
        .map(tools::get)
        .toList();
  }

  /** How much each of the wanted words counts in a tool that has it. */
  private static Map<String, Integer> weights(ToolSpec tool, Set<String> wanted) {
    Map<String, Integer> weights = new HashMap<>();
    String arguments =
        tool.parameters()
            .path("properties")
            .propertyStream()
            .map(Map.Entry::getKey)
            .collect(joining(" "));
    words(tool.description() + " " + arguments).forEach(word -> weights.put(word, 1));
    words(tool.name()).forEach(word -> weights.put(word, NAME_WEIGHT));
    weights.keySet().retainAll(wanted);
    return weights;
  }

  private static String commonWords(List<ToolSpec> tools) {
    return tools.stream()
        .flatMap(tool -> BETWEEN_WORDS.splitAsStream(tool.name()))
        .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(40)
        .map(Map.Entry::getKey)
        .collect(joining(", "));
  }

  /**
   * In lower case and without the usual English endings, so that "creates issues" finds
   * create_issue.
   */
  private static Stream<String> words(String text) {
    return BETWEEN_WORDS
        .splitAsStream(text)
        .filter(word -> !word.isEmpty())
        .map(word -> ENDING.matcher(word.toLowerCase(Locale.ROOT)).replaceFirst(""));
  }
}
