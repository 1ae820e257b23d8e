package dev.pleat.context;

import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import java.util.List;

/**
 * The fixed shares of a budget's regions. {@link Room} has the limits that depend on what the
 * prompt holds.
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

  /** A message of the user's may always take this much. */
  public int request() {
    return budget.conversation() / 4;
  }

  /** A reply, with its calls, may always take this much. */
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

  /**
   * The most that the instructions may take. They can borrow a third of what the transcript lends.
   */
  public int instructions() {
    int lent = Room.TRANSCRIPT.stream().filter(budget::lends).mapToInt(budget::of).sum();
    return budget.system() + (budget.lends(Budget.Region.SYSTEM) ? lent / 3 : 0);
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

  /** Notes are capped in bytes too: 2 KB at the default budget. */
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
