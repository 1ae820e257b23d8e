package dev.pleat.thread;

import dev.pleat.model.ToolCall;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The part of the conversation that is still in the prompt.
 *
 * @param absent the text that replaces the items that compaction took out
 */
public record Transcript(List<Item> items, Summary summary, PromptText absent) {
  static final Transcript EMPTY = new Transcript(List.of(), Summary.NONE, PromptText.NOTHING);

  public List<Item.Step> steps() {
    return itemsOf(Item.Step.class);
  }

  public List<Item.Request> requests() {
    return itemsOf(Item.Request.class);
  }

  /** Every result in the prompt, in order, with the call that it answers. */
  public List<Answered> results() {
    return steps().stream()
        .flatMap(step -> step.results().stream().map(result -> new Answered(step, result)))
        .toList();
  }

  /** A result, and the step whose call it answers. */
  public record Answered(Item.Step step, Result result) {
    public ToolCall call() {
      return step.callOf(result);
    }

    public String handle() {
      return result.handle();
    }

    public PromptText view() {
      return result.view();
    }
  }

  /** The transcript without the items at these positions. */
  public Transcript without(Set<Long> positions) {
    return with(Lists.without(items, item -> positions.contains(item.position())));
  }

  /** The transcript with new views for some results or requests, by handle. */
  public Transcript withViews(Map<String, PromptText> views) {
    return with(Lists.map(items, item -> shrink(item, views)));
  }

  Transcript after(Entry entry, int turn) {
    Event event = entry.event();
    long position = entry.position();
    if (event instanceof Event.TurnStarted started) {
      return with(
          Lists.plus(items, new Item.Request(position, turn, started.handle(), started.shown())));
    }
    if (event instanceof Event.Replied reply) {
      List<String> handles = reply.calls().stream().map(LoggedToolCall::handle).toList();
      Item step =
          new Item.Step(
              position, turn, reply.shown(), reply.tokens(), handles, List.of(), handles.isEmpty());
      return with(Lists.plus(eachStep(Item.Step::asSeen), step));
    }
    if (event instanceof Event.ToolFinished finished) {
      return with(eachStep(step -> answered(step, finished.result())));
    }
    if (event instanceof Event.Folded) {
      return with(Lists.without(items, item -> item instanceof Item.Step step && step.usesTools()));
    }
    if (event instanceof Event.ReasoningDropped dropped) {
      return with(
          eachStep(
              step ->
                  Optional.ofNullable(dropped.tokens().get(step.position()))
                      .map(step::withoutReasoning)
                      .orElse(step)));
    }
    if (event instanceof Event.Shrunk shrunk) {
      return withViews(shrunk.views());
    }
    if (event instanceof Event.Compacted compacted) {
      return new Transcript(
          without(Set.copyOf(compacted.items())).items(), compacted.summary(), compacted.shown());
    }
    if (event instanceof Event.Corrected corrected) {
      return with(Lists.plus(items, new Item.Correction(position, turn, corrected.request())));
    }
    if (event instanceof Event.TurnEnded ended && ended.remark() != null) {
      return with(Lists.plus(items, new Item.Remark(position, turn, ended.remark())));
    }
    return this;
  }

  private static Item.Step answered(Item.Step step, Result result) {
    return step.handles().contains(result.handle())
        ? step.with(Lists.plus(step.results(), result))
        : step;
  }

  private static Item shrink(Item item, Map<String, PromptText> views) {
    if (item instanceof Item.Request request) {
      PromptText shown = views.getOrDefault(request.handle(), request.shown());
      return new Item.Request(request.position(), request.turn(), request.handle(), shown);
    }
    if (item instanceof Item.Step step) {
      return step.with(
          Lists.map(
              step.results(),
              result ->
                  Optional.ofNullable(views.get(result.handle()))
                      .map(view -> result.shownAs(view, step.seen()))
                      .orElse(result)));
    }
    return item;
  }

  private List<Item> eachStep(UnaryOperator<Item.Step> change) {
    return Lists.map(items, item -> item instanceof Item.Step step ? change.apply(step) : item);
  }

  private <T extends Item> List<T> itemsOf(Class<T> kind) {
    return items.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private Transcript with(List<Item> changed) {
    return new Transcript(changed, summary, absent);
  }
}
