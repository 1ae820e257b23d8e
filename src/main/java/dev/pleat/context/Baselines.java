package dev.pleat.context;

import dev.pleat.text.Bundled;
import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Result;
import dev.pleat.thread.Summary;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Transcript;
import dev.pleat.tool.Baseline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Plans what leaves the prompt under a {@link Baseline}. As under Pleat's own rules, the first
 * request, the current one and unseen results always stay.
 */
public final class Baselines {
  private static final String PROSE = Bundled.text("prompts/prose-summary.md").strip();
  private static final String HEADING = "Summary of the earlier conversation:\n";
  private static final String MASK = "[An old result, left out.]";

  /** How much of each reply and result the summariser is shown. */
  private static final int DETAIL = 2_000;

  private Baselines() {}

  /** The results to mask, by handle. */
  public static Map<String, PromptText> masks(Baseline baseline, Transcript transcript) {
    if (!(baseline instanceof Baseline.Mask mask)) {
      return Map.of();
    }
    PromptText masked = Tokens.message(MASK);
    List<Item.Step> steps = transcript.steps().stream().filter(Item.Step::usesTools).toList();
    return steps.stream()
        .limit(Math.max(0, steps.size() - mask.steps()))
        .flatMap(step -> step.results().stream())
        .filter(result -> result.view().tokens() > masked.tokens())
        .collect(Collectors.toMap(Result::handle, result -> masked));
  }

  /** The items to take out, oldest first. */
  public static List<Item> leaving(Baseline baseline, ThreadState state) {
    int used = Projection.regions(state).total();
    if (baseline instanceof Baseline.Trim trim) {
      return oldest(state, used - trim.window());
    }
    return baseline instanceof Baseline.Prose prose && used > prose.window()
        ? oldest(state, used - prose.window() / 2)
        : List.of();
  }

  public static SummaryRequest proseRequest(ThreadState state, List<Item> leaving) {
    String earlier = state.transcript().absent().text();
    PromptText system = Tokens.message(PROSE);
    PromptText user =
        Tokens.message(earlier + "\n\nTranscript:\n" + SummaryRequest.lines(leaving, DETAIL));
    return SummaryRequest.of(system, user, state.phasePrompt().replyTokens());
  }

  /** Prose is taken on trust. With none, whatever stood for the absent items still does. */
  public static Event.Compacted compacted(
      ThreadState before, List<Item> leaving, Optional<String> prose, int tokensAfter) {
    return new Event.Compacted(
        leaving.stream().map(Item::position).toList(),
        prose.isPresent(),
        Summary.NONE,
        prose.map(text -> Tokens.message(HEADING + text)).orElse(before.transcript().absent()),
        Projection.regions(before).total(),
        tokensAfter);
  }

  /** Enough to save so many tokens, if there are enough. An earlier turn leaves whole. */
  private static List<Item> oldest(ThreadState state, int tokens) {
    List<Item> items = state.transcript().items();
    List<Item> leaving = new ArrayList<>();
    int wanted = tokens;
    for (Item item : items.subList(1, items.size())) {
      boolean current = item.turn() == state.counts().turns();
      if (wanted <= 0 && (leaving.isEmpty() || current || item instanceof Item.Request)) {
        break;
      }
      if (item instanceof Item.Step step && (step.seen() || !current)) {
        leaving.add(step);
        wanted -=
            step.tokens() + step.results().stream().mapToInt(each -> each.view().tokens()).sum();
      } else if (!current) {
        leaving.add(item);
        wanted -= item.tokens();
      }
    }
    return leaving;
  }
}
