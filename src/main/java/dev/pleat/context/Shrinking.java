package dev.pleat.context;

import dev.pleat.thread.Item;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Result;
import dev.pleat.thread.Transcript;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Plans smaller views, to bring results back within their caps. It clears down to half of a cap at
 * once, so that the prompt then grows only at its end for a good while.
 */
public final class Shrinking {
  private Shrinking() {}

  /** Stubs for the transient results that the model has seen. */
  public static Map<String, PromptText> transientStubs(Transcript transcript) {
    Map<String, PromptText> views = new LinkedHashMap<>();
    results(transcript, true).filter(Result::isTransient).forEach(result -> clear(result, views));
    return views;
  }

  /** The views to replace, by handle; none if all is within its cap. */
  public static Map<String, PromptText> toFit(Transcript transcript, Shares shares) {
    Map<String, PromptText> views = new LinkedHashMap<>();
    for (boolean document : List.of(false, true)) {
      fit(transcript, document, shares.results(document), views);
    }
    // Only after the agent's budget has been lowered.
    for (Item.Request request : transcript.requests()) {
      if (request.tokens() > shares.request()) {
        views.put(
            request.handle(), Views.ofRequest(request.shown().text(), request.handle(), shares));
      }
    }
    return views;
  }

  /**
   * For a provider that found the prompt too large: clears all that was seen, and halves the rest.
   */
  public static Map<String, PromptText> hard(Transcript transcript) {
    Map<String, PromptText> views = new LinkedHashMap<>();
    results(transcript, true).forEach(result -> clear(result, views));
    results(transcript, false)
        .forEach(result -> cut(result, Math.max(100, result.view().tokens() / 2), views));
    return views;
  }

  private static void fit(
      Transcript transcript, boolean document, int cap, Map<String, PromptText> views) {
    List<Result> seen =
        results(transcript, true).filter(result -> result.document() == document).toList();
    List<Result> live =
        results(transcript, false).filter(result -> result.document() == document).toList();
    List<Integer> liveSizes = live.stream().map(result -> result.view().tokens()).toList();
    int liveTokens = liveSizes.stream().mapToInt(Integer::intValue).sum();
    int seenTokens = seen.stream().mapToInt(result -> result.view().tokens()).sum();
    if (seenTokens + liveTokens <= cap) {
      return;
    }
    for (Result result : seen) {
      if (seenTokens + liveTokens > cap / 2) {
        seenTokens -= clear(result, views);
      }
    }
    int each = Shares.fairCap(liveSizes, cap - seenTokens);
    live.forEach(result -> cut(result, each, views));
  }

  /** Stubs a result if that makes it smaller, and gives the saving. */
  private static int clear(Result result, Map<String, PromptText> views) {
    PromptText stub = Views.stub(result.handle());
    int saving = Math.max(0, result.view().tokens() - stub.tokens());
    if (saving > 0) {
      views.put(result.handle(), stub);
    }
    return saving;
  }

  private static void cut(Result result, int tokens, Map<String, PromptText> views) {
    if (result.view().tokens() > tokens) {
      views.put(result.handle(), Views.cut(result.view().text(), result.handle(), tokens));
    }
  }

  private static Stream<Result> results(Transcript transcript, boolean seen) {
    return transcript.steps().stream()
        .filter(step -> step.seen() == seen)
        .flatMap(step -> step.results().stream());
  }
}
