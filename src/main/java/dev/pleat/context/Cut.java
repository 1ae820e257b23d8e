package dev.pleat.context;

import static java.util.stream.Collectors.toSet;

import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Transcript;
import dev.pleat.tool.Budget.Region;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What leaves the prompt before the next call. Any edit voids the provider's cache from there on,
 * so cuts are rare and deep: one is made when a cap is passed, or earlier if it pays.
 *
 * @param leaving whole items, oldest first
 * @param views new views for what stays, by handle
 * @param deep false if only transient results become stubs, and the rest of the prompt stays cached
 * @param reasoning old reasoning, which leaves in a cut of its own before anything else does
 */
public record Cut(
    List<Item> leaving,
    Map<String, PromptText> views,
    boolean deep,
    Event.@Nullable ReasoningDropped reasoning) {
  /** A cut is considered once this share of a cap is in use. */
  private static final double HIGH = 0.8;

  /** The share of a lent cap that a cut leaves in use. A fixed cap is left half full. */
  private static final double LOW = 0.4;

  /** Of what a cut leaves under a shared cap, results can keep this share from the conversation. */
  private static final double RESULTS = 0.4;

  /** The price of a cached token, against that of a fresh one. */
  private static final double CACHED = 0.1;

  private Cut(List<Item> leaving, Map<String, PromptText> views, boolean deep) {
    this(leaving, views, deep, null);
  }

  /** The next cut, or none if the prompt should stay as it is. */
  public static Optional<Cut> plan(ThreadState state, Shares shares) {
    Room room = new Room(state, shares);
    Optional<Event.ReasoningDropped> old =
        isHigh(Region.CONVERSATION, room) ? Reasoning.old(state, room) : Optional.empty();
    if (old.isPresent()) {
      return Optional.of(new Cut(List.of(), Map.of(), false, old.get()));
    }
    boolean over =
        Room.TRANSCRIPT.stream().anyMatch(region -> room.used(region) > room.cap(region));
    boolean high = Room.TRANSCRIPT.stream().anyMatch(region -> isHigh(region, room));
    Optional<Cut> cut = Optional.empty();
    if (high) {
      cut =
          Optional.of(deep(state, room, shares))
              .filter(each -> each.shrinks(state) && (over || each.pays(state)));
    }
    if (over && cut.isEmpty()) {
      cut = Optional.of(forced(state, room, shares)).filter(each -> each.shrinks(state));
    }
    return cut.or(
        () ->
            Optional.of(new Cut(List.of(), Shrinking.transientStubs(state.transcript()), false))
                .filter(each -> each.shrinks(state)));
  }

  /** The deepest cut, for a provider that found the prompt too large. It halves unseen results. */
  public static Cut afterOverflow(ThreadState state, Shares shares) {
    Room room = new Room(state, shares);
    return everything(
        state, shares, region -> Math.min(room.live(region), shares.budget().of(region)) / 2);
  }

  private static boolean isHigh(Region region, Room room) {
    return room.used(region) > room.cap(region) * HIGH;
  }

  /** Brings each cap that is nearly full down to its low mark. The latest step stays as it is. */
  private static Cut deep(ThreadState state, Room room, Shares shares) {
    int talk = target(Region.CONVERSATION, room, shares);
    int results = room.used(Region.CONVERSATION) - room.held(Region.CONVERSATION);
    int allowance = talk - Math.min(results, (int) (talk * RESULTS));
    List<Item> leaving = Eviction.plan(state, shares, room, allowance);
    Shrinking shrinking = new Shrinking(state.transcript(), leaving);
    if (isHigh(Region.CONVERSATION, room)) {
      shrinking.cutRequests(shares.request(), state.counts().turns());
    }
    for (boolean document : List.of(false, true)) {
      Region region = Room.regionOf(document);
      int talking = room.together(region, Region.CONVERSATION) ? shrinking.seenConversation() : 0;
      shrinking.clearTo(
          target(region, room, shares) - talking,
          each -> room.together(region, Room.regionOf(each.document())));
    }
    return new Cut(leaving, shrinking.views(), true);
  }

  /** How much of a cap may stay in use, the latest step aside. */
  private static int target(Region region, Room room, Shares shares) {
    int cap = room.cap(region);
    if (!isHigh(region, room)) {
      return cap - room.live(region);
    }
    double low = shares.budget().lends(region) ? LOW : 0.5;
    return (int) Math.max(0, Math.min(cap * low, cap * HIGH - room.live(region)));
  }

  /** For a prompt that is over a cap even so: what the model has yet to see is cut too. */
  private static Cut forced(ThreadState state, Room room, Shares shares) {
    boolean halves =
        shares.readsDocuments() && room.together(Region.TOOL_RESULTS, Region.DOCUMENTS);
    return everything(
        state,
        shares,
        region -> {
          int talk =
              room.together(region, Region.CONVERSATION) ? room.held(Region.CONVERSATION) : 0;
          int left = (int) Math.min(room.cap(region) - talk, room.cap(region) * HIGH);
          return halves ? left / 2 : left;
        });
  }

  /** Takes out all that may leave, and cuts the unseen results of each region to a total. */
  private static Cut everything(ThreadState state, Shares shares, ToIntFunction<Region> unseen) {
    List<Item> leaving = Eviction.all(state, shares);
    Shrinking shrinking = new Shrinking(state.transcript(), leaving);
    shrinking.cutRequests(shares.request(), Integer.MAX_VALUE);
    for (boolean document : List.of(false, true)) {
      shrinking.cutUnseen(unseen.applyAsInt(Room.regionOf(document)), document);
    }
    return new Cut(leaving, shrinking.views(), true);
  }

  private Transcript after(ThreadState state) {
    return state
        .transcript()
        .withViews(views)
        .without(leaving.stream().map(Item::position).collect(toSet()));
  }

  /** Every cut must make progress, or the loop would plan the same one for ever. */
  private boolean shrinks(ThreadState state) {
    return !leaving.isEmpty() || tokens(after(state)) < tokens(state.transcript());
  }

  /**
   * Whether carrying what would leave has already cost as much as the cut would. Nobody knows how
   * long a thread will go on, and this rule never pays more than about twice the best choice.
   */
  private boolean pays(ThreadState state) {
    Transcript after = after(state);
    Map<Long, Integer> staying =
        after.items().stream().collect(Collectors.toMap(Item::position, Cut::tokens));
    int later = state.transcript().steps().size();
    double carried = 0;
    for (Item item : state.transcript().items()) {
      later -= item instanceof Item.Step ? 1 : 0;
      carried += CACHED * later * (tokens(item) - staying.getOrDefault(item.position(), 0));
    }
    int summary = leaving.stream().mapToInt(Item::tokens).sum();
    return carried
        >= summary
            + (1 - CACHED)
                * (Projection.regions(state).total() - tokens(state.transcript()) + tokens(after));
  }

  private static int tokens(Transcript transcript) {
    return transcript.items().stream().mapToInt(Cut::tokens).sum();
  }

  private static int tokens(Item item) {
    return item.tokens()
        + (item instanceof Item.Step step
            ? step.results().stream().mapToInt(each -> each.view().tokens()).sum()
            : 0);
  }
}
