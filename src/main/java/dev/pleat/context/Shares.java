package dev.pleat.context;

import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import java.util.List;

/**
 * How the regions of a budget are divided.
 *
 * <p>What must always be in the conversation (two requests, the summary and the live reply) comes
 * to fifteen sixteenths of its cap, which is why room can always be made.
 *
 * @param readsDocuments whether any of the agent's tools uses the documents region
 */
public record Shares(Budget budget, boolean readsDocuments) {
  private static final int MOST_CALLS = 16;

  /** The least that a call and a cut result need. */
  private static final int PER_CALL = 60;

  public static Shares of(Agent agent) {
    return new Shares(
        agent.policy().budget(),
        agent.tools().values().stream().anyMatch(tool -> tool.traits().document()));
  }

  /** One message of the user's. */
  public int request() {
    return budget.conversation() / 4;
  }

  /** One reply, with its calls and anything opaque. */
  public int step() {
    return budget.conversation() * 5 / 16;
  }

  public int summary() {
    return budget.conversation() / 8;
  }

  /** The most calls that run from one reply. */
  public int batch() {
    int room =
        Math.min(
            step(),
            readsDocuments ? Math.min(results(false), results(true)) / 2 : results(false) / 2);
    return Math.max(1, Math.min(MOST_CALLS, room / PER_CALL));
  }

  /** The cap of the documents region, or of the tool results region. */
  public int results(boolean document) {
    return document ? budget.documents() : budget.toolResults();
  }

  /** The largest result that passes whole. */
  public int whole(boolean document) {
    int cap = results(document);
    return document ? cap * 3 / 4 : Math.max(Math.min(2_000, cap / 2), cap / 5);
  }

  /** The view of a result that does not pass whole. */
  public int outline() {
    return Math.min(800, whole(false));
  }

  public int briefings() {
    return budget.memory() / 4;
  }

  public int constraints() {
    return budget.memory() / 5;
  }

  public int notes() {
    return budget.memory() * 23 / 100;
  }

  /** Artifacts are capped in bytes too: 2 KB at the default budget. */
  public int noteBytes() {
    return (int) (budget.memory() * 2_048L / Budget.DEFAULT.memory());
  }

  /** Gates, unseen results and pointers in play. The mission log gets all that the others leave. */
  public int turn() {
    return budget.memory() / 8;
  }

  /** The most that the mission log takes, even when there is room. */
  public int mission() {
    return budget.memory() / 4;
  }

  /**
   * The largest size at which items can all be capped and fit a total. Small items keep what they
   * have, and the large ones share the rest equally.
   */
  static int fairCap(List<Integer> sizes, int total) {
    List<Integer> ascending = sizes.stream().sorted().toList();
    int left = total;
    for (int i = 0; i < ascending.size(); i++) {
      int share = left / (ascending.size() - i);
      if (ascending.get(i) > share) {
        return share;
      }
      left -= ascending.get(i);
    }
    return Integer.MAX_VALUE;
  }
}
