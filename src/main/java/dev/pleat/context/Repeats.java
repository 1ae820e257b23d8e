package dev.pleat.context;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pleat.model.ToolCall;
import dev.pleat.thread.Item;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Result;
import dev.pleat.thread.Transcript;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a passage that is already in the prompt by a one-line reference to it.
 *
 * <p>The passage's first line stays, so that the model can find the rest. A reference points only
 * at lines that are written out, never at another reference. It names its source only if a
 * different version of the passage has been shown since.
 */
final class Repeats {
  /** A reference must save this many tokens, as the model has to look elsewhere for the text. */
  private static final int LEAST_SAVING = 10;

  /** A whole result is replaced only if it is longer than this. */
  private static final int SHORTEST_WHOLE = 80;

  /** A longer passage without line numbers keeps its last line too, to show where it ends. */
  private static final int EASY_TO_COUNT = 10;

  private static final int SHORTEST_ANCHOR = 8;
  private static final int MOST_PLACES_TRIED = 32;

  private record Place(Source source, int line) {}

  /** So many lines after an anchor are those after a place. */
  private record Match(Place place, int count, boolean renumbered) {}

  private final Map<String, Integer> calls = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, Source> sources = new HashMap<>();
  private final Map<String, Source> wholes = new HashMap<>();
  private final Map<String, List<Place>> anchors = new HashMap<>();

  /**
   * Whether a result further up has yet to arrive, which could hold another version of a passage.
   */
  private boolean gap;

  /** With all that stands above a result of the latest step as sources. */
  static Repeats above(String handle, Transcript transcript) {
    Repeats repeats = new Repeats();
    for (Item.Step step : transcript.steps()) {
      repeats.add(step);
      int own = step.handles().indexOf(handle);
      List<Result> earlier =
          step.results().stream()
              .filter(result -> own < 0 || step.handles().indexOf(result.handle()) < own)
              .toList();
      earlier.forEach(result -> repeats.add(result, result.view()));
      repeats.gap |= earlier.size() < own;
    }
    return repeats;
  }

  /** The text of each result that has references, with those written out, by handle. */
  static Map<String, PromptText> expanded(Transcript transcript) {
    Repeats all = above("", transcript);
    return transcript.results().stream()
        .filter(each -> !each.view().references().isEmpty())
        .collect(
            Collectors.toMap(
                Transcript.Answered::handle, each -> Tokens.message(all.expand(each.view()))));
  }

  private String expand(PromptText view) {
    List<NumberedLine> shown = Source.linesOf(view.text());
    List<String> lines = new ArrayList<>(shown.stream().map(NumberedLine::toString).toList());
    for (PromptText.Reference reference : view.references()) {
      Source source = requireNonNull(sources.get(reference.source()));
      NumberedLine anchor = shown.get(Math.max(0, reference.line() - 1));
      lines.set(
          reference.line(),
          IntStream.range(0, reference.count())
              .mapToObj(
                  n -> source.line(reference.from() + n, anchor, n + 1, reference.renumbered()))
              .collect(joining("\n")));
    }
    return String.join("\n", lines);
  }

  /** Takes in a step's calls. Steps and results must be added in the order of the prompt. */
  void add(Item.Step step) {
    for (int i = 0; i < step.handles().size(); i++) {
      ToolCall call = step.message().calls().get(i);
      String label = CallLabel.of(call);
      int count = calls.merge(label, 1, Integer::sum);
      String name = count == 1 ? "the first " + label : label + " no. " + count;
      names.put(step.handles().get(i), name);
      Source.ofArguments(step.handles().get(i), name, call).forEach(this::add);
    }
  }

  /** Makes a view a source for later ones. A transient result is none, as it is about to leave. */
  void add(Result result, PromptText view) {
    if (!result.isTransient()) {
      Source source =
          Source.ofResult(result.handle(), requireNonNull(names.get(result.handle())), view);
      add(source);
      if (view.references().isEmpty()) {
        wholes.putIfAbsent(view.text(), source);
      }
    }
  }

  private void add(Source source) {
    sources.put(source.key(), source);
    for (int line = 0; line < source.lines().size(); line++) {
      if (isAnchor(source.lines().get(line)) && !source.references().contains(line)) {
        anchors
            .computeIfAbsent(source.lines().get(line).text(), any -> new ArrayList<>())
            .add(new Place(source, line));
      }
    }
  }

  /** The text, with references in place of the passages that a source holds. */
  PromptText shorten(String text) {
    List<NumberedLine> lines = Source.linesOf(text);
    Source same = wholes.get(text);
    if (same != null && !Tokens.fits(text, SHORTEST_WHOLE)) {
      return view(
          List.of("[Exactly the same as " + same.name() + ".]"),
          List.of(new PromptText.Reference(0, same.key(), 0, lines.size(), false)));
    }
    List<String> shown = new ArrayList<>();
    List<PromptText.Reference> references = new ArrayList<>();
    int at = 0;
    while (at < lines.size()) {
      shown.add(lines.get(at).toString());
      Match match = longestMatch(lines, at);
      String marker = match == null ? null : marker(match, lines, at);
      if (match != null && marker != null) {
        references.add(
            new PromptText.Reference(
                shown.size(),
                match.place().source().key(),
                match.place().line() + 1,
                match.count(),
                match.renumbered()));
        shown.add(marker);
        at += match.count();
      }
      at++;
    }
    return view(shown, references);
  }

  /** The latest of the longest matches for the lines after this one. */
  private @Nullable Match longestMatch(List<NumberedLine> lines, int at) {
    List<Place> places = anchors.getOrDefault(lines.get(at).text(), List.of());
    Match best = null;
    for (Place place : places.size() > MOST_PLACES_TRIED ? List.<Place>of() : places) {
      for (boolean renumbered : List.of(true, false)) {
        int count = matching(lines, at, place, renumbered);
        if (count > 0 && (best == null || count >= best.count())) {
          best = new Match(place, count, renumbered);
        }
      }
    }
    if (best == null
        || best.count() <= EASY_TO_COUNT
        || !best.place().source().lines().get(best.place().line()).prefix().isEmpty()) {
      return best;
    }
    int last = best.count();
    while (last > 1 && !isAnchor(lines.get(at + last))) {
      last--;
    }
    return last > 1 ? new Match(best.place(), last - 1, best.renumbered()) : null;
  }

  private static int matching(List<NumberedLine> lines, int at, Place place, boolean renumbered) {
    Source source = place.source();
    int most = Math.min(lines.size() - at, source.lines().size() - place.line());
    int next = 1;
    while (next < most
        && source.isExact(place.line() + next)
        && lines
            .get(at + next)
            .toString()
            .equals(source.line(place.line() + next, lines.get(at), next, renumbered))) {
      next++;
    }
    return next - 1;
  }

  /** The reference's text; none if it would be ambiguous, or would save too little. */
  private @Nullable String marker(Match match, List<NumberedLine> lines, int at) {
    List<Place> places = requireNonNull(anchors.get(lines.get(at).text()));
    List<NumberedLine> passage = lines.subList(at + 1, at + 1 + match.count());
    boolean latest =
        !gap
            && places.stream()
                .dropWhile(place -> !isSame(place, match.place()))
                .noneMatch(place -> differs(place, passage));
    String key = match.place().source().key();
    if (!latest
        && places.stream()
            .anyMatch(place -> place.source().key().equals(key) && differs(place, passage))) {
      return null;
    }
    String marker =
        "[next "
            + match.count()
            + " lines as "
            + (latest ? "last shown above" : "in " + match.place().source().name())
            + "]";
    String text = passage.stream().map(NumberedLine::toString).collect(joining("\n"));
    return Tokens.fits(text, Tokens.count(marker) + LEAST_SAVING) ? null : marker;
  }

  private static boolean isSame(Place one, Place other) {
    return one.line() == other.line() && one.source().key().equals(other.source().key());
  }

  /** Whether other lines than these follow a place, as far as it is written out. */
  private static boolean differs(Place place, List<NumberedLine> passage) {
    Source source = place.source();
    return IntStream.range(0, Math.min(passage.size(), source.lines().size() - place.line() - 1))
        .takeWhile(n -> !source.references().contains(place.line() + 1 + n))
        .anyMatch(
            n -> !source.lines().get(place.line() + 1 + n).text().equals(passage.get(n).text()));
  }

  private static boolean isAnchor(NumberedLine line) {
    return line.text().strip().length() >= SHORTEST_ANCHOR;
  }

  private static PromptText view(List<String> lines, List<PromptText.Reference> references) {
    PromptText counted = Tokens.message(String.join("\n", lines));
    return new PromptText(counted.text(), counted.tokens(), List.copyOf(references), List.of());
  }
}
