package dev.pleat.context;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pleat.thread.Item;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Result;
import dev.pleat.thread.Transcript;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plans new views for the items that stay in a cut. It starts from every reference written out, and
 * makes references again at the end, so that none points at text that has left.
 */
final class Shrinking {
  /** A shorter argument, such as a flag, does not tell what a call is about. */
  private static final int SHORTEST_SUBJECT = 6;

  /** Roughly what a repeated text still costs as references, as a share of its tokens. */
  private static final double REFERENCE_SHARE = 0.1;

  private final Transcript staying;
  private final Map<String, PromptText> plain = new HashMap<>();
  private final Set<String> cleared = new HashSet<>();

  Shrinking(Transcript transcript, List<Item> leaving) {
    this.staying = transcript.without(leaving.stream().map(Item::position).collect(toSet()));
    staying.requests().forEach(each -> plain.put(each.handle(), each.shown()));
    staying.results().forEach(each -> plain.put(each.handle(), each.view()));
    Repeats.expanded(transcript).forEach(plain::replace);
  }

  /** Stubs for the transient results that the model has seen. No reference points at those. */
  static Map<String, PromptText> transientStubs(Transcript transcript) {
    return transcript.results().stream()
        .filter(
            each ->
                each.step().seen()
                    && each.result().isTransient()
                    && Views.stub(each).tokens() < each.view().tokens())
        .collect(Collectors.toMap(Transcript.Answered::handle, Views::stub));
  }

  /** Cuts the long messages of turns before the given one. */
  void cutRequests(int tokens, int beforeTurn) {
    staying.requests().stream()
        .filter(each -> each.turn() < beforeTurn)
        .forEach(each -> cut(each.handle(), tokens));
  }

  /** What the requests and the replies take, but for the latest step. */
  int seenConversation() {
    return staying.withViews(plain).items().stream()
            .filter(item -> !(item instanceof Item.Step step) || step.seen())
            .mapToInt(Item::tokens)
            .sum()
        + staying.absent().tokens();
  }

  /**
   * Keeps the seen results that are most likely to be needed, up to a total, and clears the others.
   */
  void clearTo(int tokens, Predicate<Result> inRegion) {
    List<Transcript.Answered> seen =
        byLatestUse().stream()
            .filter(each -> each.step().seen() && inRegion.test(each.result()))
            .toList();
    int left = tokens - seen.stream().mapToInt(this::leastTokens).sum();
    Set<String> keptLines = new HashSet<>();
    for (Transcript.Answered each : seen) {
      PromptText view = view(each.handle());
      List<String> lines = view.text().lines().toList();
      // Lines that are kept elsewhere will mostly become references, and cost little.
      long fresh =
          lines.stream()
              .filter(line -> !keptLines.contains(line))
              .mapToLong(line -> line.length() + 1)
              .sum();
      int extra =
          (int)
                  (view.tokens()
                      * Math.min(1, REFERENCE_SHARE + (double) fresh / (view.text().length() + 1)))
              - leastTokens(each);
      if (view.tokens() <= leastTokens(each) || (extra <= left && !each.result().isTransient())) {
        left -= Math.max(0, extra);
        keptLines.addAll(lines);
      } else {
        plain.put(each.handle(), Views.stub(each));
        cleared.add(each.handle());
      }
    }
  }

  /** Cuts the largest unseen results of a region, until they all fit a total. */
  void cutUnseen(int tokens, boolean document) {
    List<String> unseen =
        staying.results().stream()
            .filter(each -> !each.step().seen() && each.result().document() == document)
            .map(Transcript.Answered::handle)
            .toList();
    int each =
        Shares.fairCap(unseen.stream().map(handle -> view(handle).tokens()).toList(), tokens);
    unseen.forEach(handle -> cut(handle, Math.max(Views.SMALLEST / 2, each)));
  }

  /** The views that differ from those in the prompt now. */
  Map<String, PromptText> views() {
    Map<String, PromptText> views = new LinkedHashMap<>();
    for (Item.Request request : staying.requests()) {
      if (!view(request.handle()).equals(request.shown())) {
        views.put(request.handle(), view(request.handle()));
      }
    }
    Repeats repeats = new Repeats();
    for (Item.Step step : staying.steps()) {
      repeats.add(step);
      for (Result result : step.results()) {
        PromptText view = view(result.handle());
        if (!cleared.contains(result.handle())
            && view.media().isEmpty()
            && Views.mayRefer(step.callOf(result).name(), result.isTransient())) {
          view = repeats.shorten(view.text());
        }
        repeats.add(result, view);
        if (!view.equals(result.view())) {
          views.put(result.handle(), view);
        }
      }
    }
    return views;
  }

  /**
   * The results, the most recently used first. A result counts as used by any later call with one
   * of the same arguments, as a file's text is by an edit of that path.
   */
  private List<Transcript.Answered> byLatestUse() {
    Map<String, Long> latest = new HashMap<>();
    staying
        .results()
        .forEach(
            each -> subjects(each).forEach(subject -> latest.put(subject, each.step().position())));
    Map<String, Long> used =
        staying.results().stream()
            .collect(
                Collectors.toMap(
                    Transcript.Answered::handle,
                    each ->
                        subjects(each)
                            .mapToLong(subject -> requireNonNull(latest.get(subject)))
                            .max()
                            .orElse(each.step().position())));
    return staying.results().stream()
        .sorted(
            Comparator.<Transcript.Answered>comparingLong(
                    each -> requireNonNull(used.get(each.handle())))
                .thenComparingLong(each -> each.step().position())
                .reversed())
        .toList();
  }

  private static Stream<String> subjects(Transcript.Answered answered) {
    return CallLabel.values(answered.call()).filter(value -> value.length() >= SHORTEST_SUBJECT);
  }

  private int leastTokens(Transcript.Answered answered) {
    return Math.min(view(answered.handle()).tokens(), Views.stub(answered).tokens());
  }

  private void cut(String handle, int tokens) {
    if (view(handle).tokens() > tokens) {
      plain.put(handle, Views.cut(view(handle), handle, tokens));
    }
  }

  private PromptText view(String handle) {
    return requireNonNull(plain.get(handle));
  }
}
