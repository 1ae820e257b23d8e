package dev.pleat.context;

import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Budget;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Chooses the reasoning that leaves the prompt, so that the budget stops paying for it. */
public final class Reasoning {
  /** Dropping less than this share of the conversation's cap is not worth losing the cache. */
  private static final double WORTH_DROPPING = 0.25;

  private Reasoning() {}

  /** Drops what this model would leave out of its request, if there is any. */
  public static Optional<Event.ReasoningDropped> unsent(ThreadState state, Model model) {
    List<Item.Step> steps = withReasoning(state);
    if (steps.isEmpty()) {
      return Optional.empty();
    }
    Prompt prompt = Projection.of(state);
    List<Message.Assistant> unsent = model.unsentReasoning(prompt);
    // A file may yet be replaced by a note, which changes the answer. The latest step is not
    // risked.
    boolean certain = prompt.messages().stream().allMatch(message -> message.media().isEmpty());
    return dropping(
        steps.stream()
            .filter(step -> (certain || step.seen()) && unsent.contains(step.message()))
            .toList());
  }

  /** Drops all but the latest step's, if that makes enough room. */
  static Optional<Event.ReasoningDropped> old(ThreadState state, Room room) {
    List<Item.Step> old = withReasoning(state).stream().filter(Item.Step::seen).toList();
    int freed = old.stream().mapToInt(step -> step.tokens() - Tokens.of(step.message())).sum();
    return freed < room.cap(Budget.Region.CONVERSATION) * WORTH_DROPPING
        ? Optional.empty()
        : dropping(old);
  }

  private static List<Item.Step> withReasoning(ThreadState state) {
    return state.transcript().steps().stream()
        .filter(step -> step.message().opaque() != null)
        .toList();
  }

  private static Optional<Event.ReasoningDropped> dropping(List<Item.Step> steps) {
    Map<Long, Integer> tokens = new TreeMap<>();
    steps.forEach(step -> tokens.put(step.position(), Tokens.of(step.message())));
    return tokens.isEmpty() ? Optional.empty() : Optional.of(new Event.ReasoningDropped(tokens));
  }
}
