package dev.pleat.context;

import dev.pleat.thread.Item;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Transcript;
import dev.pleat.tool.Baseline;
import dev.pleat.tool.Policy;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What must leave the prompt before the next call. */
public sealed interface Cut {
  /** Whole items leave the transcript. */
  record Evict(List<Item> leaving) implements Cut {}

  /**
   * Results or requests get smaller views, by handle.
   *
   * @param refreshesMemory false if the cached start of the prompt is to be left alone
   */
  record Shrink(Map<String, PromptText> views, boolean refreshesMemory) implements Cut {}

  /** The next cut, or none if the prompt fits. */
  static Optional<Cut> plan(ThreadState state, Policy policy, Shares shares) {
    Transcript transcript = state.transcript();
    Baseline baseline = policy.baseline().orElse(null);
    if (baseline != null) {
      return shrink(Baselines.masks(baseline, transcript), false)
          .or(() -> evict(Baselines.leaving(baseline, state)));
    }
    return evict(Eviction.plan(state, shares))
        .or(() -> shrink(Shrinking.transientStubs(transcript), false))
        .or(() -> shrink(Shrinking.toFit(transcript, shares), true));
  }

  private static Optional<Cut> evict(List<Item> leaving) {
    return leaving.isEmpty() ? Optional.empty() : Optional.of(new Evict(leaving));
  }

  private static Optional<Cut> shrink(Map<String, PromptText> views, boolean refreshesMemory) {
    return views.isEmpty() ? Optional.empty() : Optional.of(new Shrink(views, refreshesMemory));
  }
}
