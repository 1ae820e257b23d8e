package dev.pleat.context;

import dev.pleat.thread.Item;
import dev.pleat.thread.Regions;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Budget.Region;
import java.util.List;
import java.util.stream.Stream;

/**
 * The space that a budget leaves for the transcript, given what the prompt holds now. A fixed
 * region has its own cap. The other regions of the transcript share all that is left of the total.
 */
public final class Room {
  static final List<Region> TRANSCRIPT =
      List.of(Region.CONVERSATION, Region.TOOL_RESULTS, Region.DOCUMENTS);

  /**
   * Kept free for the schemas of query_result and recall, which join the prompt at its first cut.
   */
  private static final int RESERVE = 400;

  private final ThreadState state;
  private final Shares shares;
  private final Budget budget;
  private final Regions tokens;

  public Room(ThreadState state, Shares shares) {
    this.state = state;
    this.shares = shares;
    this.budget = shares.budget();
    this.tokens = Projection.regions(state);
  }

  static Region regionOf(boolean document) {
    return document ? Region.DOCUMENTS : Region.TOOL_RESULTS;
  }

  /** Whether two regions draw on the same cap. */
  boolean together(Region one, Region other) {
    return one == other || (budget.lends(one) && budget.lends(other));
  }

  /** The cap of a region of the transcript, which it may share with others. */
  int cap(Region region) {
    if (!budget.lends(region)) {
      return budget.of(region);
    }
    return Stream.of(Region.values())
        .filter(budget::lends)
        .mapToInt(each -> budget.of(each) - (TRANSCRIPT.contains(each) ? 0 : held(each)))
        .sum();
  }

  /** How much of that cap is in use. */
  int used(Region region) {
    return TRANSCRIPT.stream().filter(each -> together(region, each)).mapToInt(this::held).sum();
  }

  int held(Region region) {
    return switch (region) {
      case SYSTEM -> tokens.system();
      case TOOLS -> tokens.tools();
      case MEMORY -> tokens.memory();
      case CONVERSATION -> tokens.conversation();
      case TOOL_RESULTS -> tokens.toolResults();
      case DOCUMENTS -> tokens.documents();
    };
  }

  /** The part of a cap that is taken by the latest step, whose results the model has yet to see. */
  int live(Region region) {
    int step =
        state.transcript().steps().stream()
            .filter(each -> !each.seen())
            .mapToInt(Item::tokens)
            .sum();
    return liveResults(region) + (together(region, Region.CONVERSATION) ? step : 0);
  }

  /** The largest message of the user's that passes whole. */
  public int request() {
    boolean borrows = budget.lends(Region.CONVERSATION);
    return Math.max(shares.request(), borrows ? lasting(Region.CONVERSATION) / 3 : 0);
  }

  /** The largest message with images or PDFs, which cannot be cut to fit. */
  int requestWithMedia() {
    return budget.lends(Region.CONVERSATION)
        ? Math.max(request(), lasting(Region.CONVERSATION) / 2)
        : cap(Region.CONVERSATION) * 2 / 5;
  }

  /** The largest reply that later prompts carry whole. */
  int reply() {
    boolean borrows = budget.lends(Region.CONVERSATION);
    return Math.max(shares.step(), borrows ? lasting(Region.CONVERSATION) / 3 : 0);
  }

  /**
   * The largest view for a result that arrives now. Its batch may fill the free space, or else take
   * up to half of the cap from older text. Each call still to answer keeps half of an equal share.
   */
  int result(boolean document) {
    Region region = regionOf(document);
    List<Item.Step> steps = state.transcript().steps();
    Item.Step step = steps.get(steps.size() - 1);
    int others = step.handles().size() - step.results().size() - 1;
    int halfShare = batch(region) / (2 * step.handles().size());
    return Math.max(
        Math.max(halfShare, Views.SMALLEST),
        batch(region) - liveResults(region) - others * halfShare);
  }

  /** The size of one page of a stored text, and of the part shown of a text that is too large. */
  public int page() {
    int calls =
        state.transcript().steps().stream()
            .filter(step -> !step.seen())
            .mapToInt(step -> step.handles().size())
            .sum();
    int share = batch(Region.TOOL_RESULTS) / Math.max(1, calls);
    return Math.max(2 * Views.SMALLEST, Math.min(share, cap(Region.TOOL_RESULTS) / 4));
  }

  /** The room for all the results of the open batch. */
  private int batch(Region region) {
    int free = cap(region) - (used(region) - liveResults(region));
    if (!budget.lends(region)) {
      return Math.max(free, cap(region) * 3 / 4);
    }
    return Math.max(free - RESERVE, Math.min(cap(region) / 2, lasting(region) - essential(region)));
  }

  /** The cap, less what memory and the built-in tools may yet take back. */
  private int lasting(Region region) {
    boolean lentByMemory = budget.lends(Region.MEMORY);
    return cap(region) - RESERVE - (lentByMemory ? budget.memory() - held(Region.MEMORY) : 0);
  }

  /** What no cut takes out of this region's cap: two requests, the summary and the latest reply. */
  private int essential(Region region) {
    if (!together(region, Region.CONVERSATION)) {
      return 0;
    }
    List<Item.Request> requests = state.transcript().requests();
    int first = requests.size() > 1 ? Math.min(shares.request(), requests.get(0).tokens()) : 0;
    return first
        + requests.get(requests.size() - 1).tokens()
        + shares.summary()
        + live(region)
        - liveResults(region);
  }

  private int liveResults(Region region) {
    return state.transcript().results().stream()
        .filter(each -> !each.step().seen() && together(region, regionOf(each.result().document())))
        .mapToInt(each -> each.view().tokens())
        .sum();
  }
}
