package dev.pleat.context;

import dev.pleat.thread.Item;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Budget.Region;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Chooses the whole items that leave the prompt in a cut. */
final class Eviction {
  /** About what a stub costs. */
  private static final int STUB = 40;

  private Eviction() {}

  /**
   * The items to take out, oldest first, to bring the conversation down to an allowance. None, if
   * it is so near to that already that a summary would not be worth its call.
   */
  static List<Item> plan(ThreadState state, Shares shares, Room room, int allowance) {
    List<Item> candidates = candidates(state, shares);
    int used =
        room.held(Region.CONVERSATION)
            - state.transcript().steps().stream()
                .filter(step -> !step.seen())
                .mapToInt(Item::tokens)
                .sum();
    int stubCap =
        Math.min(
            room.cap(Region.TOOL_RESULTS),
            shares.readsDocuments() ? room.cap(Region.DOCUMENTS) : Integer.MAX_VALUE);
    int stubs = candidates.stream().mapToInt(Eviction::stubs).sum();
    boolean fits = room.held(Region.CONVERSATION) <= room.cap(Region.CONVERSATION);
    if (fits && used <= allowance * 5L / 4 && stubs <= stubCap / 4) {
      return List.of();
    }
    int left = used - state.transcript().absent().tokens() + shares.summary();
    List<Item> leaving = new ArrayList<>();
    for (Item item : candidates) {
      // An answer never stays without its request.
      boolean canStop =
          item instanceof Item.Request
              || (usesTools(item) && item.turn() >= state.counts().turns() - 1);
      if (canStop && left <= allowance && stubs <= stubCap / 8) {
        break;
      }
      leaving.add(item);
      left -= item.tokens();
      stubs -= stubs(item);
    }
    return inOrder(leaving);
  }

  /** Everything that may leave. */
  static List<Item> all(ThreadState state, Shares shares) {
    return inOrder(candidates(state, shares));
  }

  /** All but the first request, the current one and unseen results; the least needed first. */
  private static List<Item> candidates(ThreadState state, Shares shares) {
    int turn = state.counts().turns();
    List<Item> items = state.transcript().items();
    int lastExchange =
        items.stream()
            .skip(1)
            .filter(item -> item.turn() == turn - 1 && !usesTools(item))
            .mapToInt(Item::tokens)
            .sum();
    boolean brief = lastExchange <= shares.budget().conversation() / 5;
    return items.stream()
        .skip(1)
        .filter(item -> !(item instanceof Item.Request && item.turn() == turn))
        .filter(item -> !(item instanceof Item.Step step && !step.seen()))
        .sorted(Comparator.comparingInt(item -> need(item, turn, brief)))
        .toList();
  }

  /** The last exchange is what the current request answers, so it goes last unless it is long. */
  private static int need(Item item, int turn, boolean brief) {
    if (item.turn() < turn - 1) {
      return 0;
    }
    if (item.turn() == turn) {
      return 3;
    }
    if (usesTools(item)) {
      return 1;
    }
    return brief ? 4 : 2;
  }

  private static boolean usesTools(Item item) {
    return item instanceof Item.Step step && step.usesTools();
  }

  private static int stubs(Item item) {
    if (!(item instanceof Item.Step step)) {
      return 0;
    }
    return step.results().stream().mapToInt(result -> Math.min(STUB, result.view().tokens())).sum();
  }

  private static List<Item> inOrder(List<Item> items) {
    return items.stream().sorted(Comparator.comparingLong(Item::position)).toList();
  }
}
