package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.pleat.context.Shares;
import dev.pleat.context.Tokens;
import dev.pleat.model.Overrides;
import dev.pleat.model.Prices;
import dev.pleat.thread.ClientSetup;
import dev.pleat.thread.ThreadLog;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Refusal;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The agent of a caller that keeps its own loop. It has no instructions and no tools but the
 * caller's and those that read back what has left the prompt, and its model is the one asked for.
 */
public final class Relay {
  /** The most model calls for one request, of which all but the last only read back. */
  private static final int MOST_STEPS = 20;

  /** The schemas of the built-in tools take less than this. */
  private static final int BUILT_IN = 600;

  private static final String DEFAULT = "default";

  private Relay() {}

  /** The loop of every such thread. It does its work through one that has the caller's setup. */
  public static Loop loop(
      ThreadLog log,
      Function<String, Optional<NamedModel>> catalog,
      Limits limits,
      Oversight oversight) {
    Services services = new Services(log, catalog, List.of(DEFAULT), limits, oversight);
    return new Loop(PreparedAgent.of(agent(Budget.DEFAULT), services), services);
  }

  static Loop loop(ClientSetup setup, Services services) {
    Overrides overrides = setup.overrides();
    NamedModel model =
        services
            .catalog()
            .apply(requireNonNull(overrides.model()))
            .map(named -> named.with(overrides.withModel(null)))
            .orElseGet(() -> services.model(DEFAULT).with(overrides));
    if (services.oversight().limitsCost() && model.work().prices().equals(Prices.UNKNOWN)) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "This server limits cost, and has no prices for that model. Use one that its settings name.");
    }
    Services own = services.withCatalog(name -> Optional.of(model));
    return new Loop(PreparedAgent.of(agent(fitted(model.budget(), setup)), setup, own), own);
  }

  private static Agent agent(Budget budget) {
    Phase only = new Phase(Agent.ONLY_PHASE, "", "", List.of(), List.of());
    return new Agent(
        Agent.RELAY,
        "",
        "",
        only.name(),
        List.of(only),
        Map.of(),
        List.of(),
        List.of(),
        Optional.empty(),
        new Policy(budget, Policy.History.COMPACT, MOST_STEPS));
  }

  /**
   * Grows a budget until it holds the instructions, and the tools unless they are many: those are
   * loaded on demand, if the caller's request allows that.
   */
  private static Budget fitted(Budget budget, ClientSetup setup) {
    int instructions = Tokens.message(setup.instructions()).tokens() + Tokens.FRAMING;
    IntSummaryStatistics tools = setup.tools().stream().mapToInt(Tokens::of).summaryStatistics();
    boolean listed =
        tools.getSum() <= budget.total() / 4
            || setup.overrides().choosesTool()
            || setup.hasTool("find_tools");
    return new Budget(
        instructions <= new Shares(budget, false).instructions() ? budget.system() : instructions,
        Math.max(budget.tools(), BUILT_IN + (listed ? (int) tools.getSum() : tools.getMax())),
        budget.memory(),
        budget.conversation(),
        budget.toolResults(),
        budget.documents(),
        budget.reply(),
        budget.fixed());
  }
}
