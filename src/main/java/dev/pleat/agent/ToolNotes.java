package dev.pleat.agent;

import dev.pleat.context.PhasePrompts;
import dev.pleat.context.Shares;
import dev.pleat.context.Tokens;
import dev.pleat.rule.Rule;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Adds each phase's rules and {@link Phase#toolNotes} to its instructions. They get only the room
 * that the agent's own instructions leave, and can never make it miss its budget.
 */
final class ToolNotes {
  private static final Logger LOG = Logger.getLogger(ToolNotes.class);
  private static final int MAX_TOKENS = 1_000;
  private static final int MIN_TOKENS = 20;
  private static final String CUT = " [cut]";

  /** Allows for the line breaks before a note, and for the mark of a cut. */
  private static final int MARGIN = 10;

  private ToolNotes() {}

  static Agent addedTo(Agent agent) {
    return agent.withPhases(agent.phases().stream().map(phase -> addedTo(phase, agent)).toList());
  }

  private static Phase addedTo(Phase phase, Agent agent) {
    List<String> notes =
        Stream.concat(rules(phase, agent).stream(), phase.toolNotes().stream()).toList();
    if (notes.isEmpty()) {
      return phase;
    }
    int used = PhasePrompts.instructions(agent, phase).tokens();
    int room = Shares.of(agent).instructions() - used;
    int share = Math.min(MAX_TOKENS, room / notes.size() - MARGIN);
    StringBuilder text = new StringBuilder(phase.instructions());
    for (String note : notes) {
      boolean fits = share > 0 && Tokens.fits(note, share);
      if (fits || share >= MIN_TOKENS) {
        text.append("\n\n").append(fits ? note : Tokens.head(note, share) + CUT);
      }
      if (!fits) {
        LOG.warnf(
            "Agent %s has %d tokens in phase %s for its rules and for each MCP server's instructions, so it cuts \"%s\".%s",
            agent.id(),
            Math.max(0, share),
            phase.name(),
            Excerpt.of(note, 60),
            share < MAX_TOKENS ? " Raise budget.system for more." : "");
      }
    }
    return phase.withInstructions(text.toString());
  }

  /**
   * The words of the rules about a phase's tools, so that the model need not find them by trial.
   */
  private static Optional<String> rules(Phase phase, Agent agent) {
    List<String> lines = new ArrayList<>();
    for (Rule rule : agent.rules()) {
      List<String> tools = agent.toolsIn(phase).stream().filter(rule.tools()::contains).toList();
      if (!tools.isEmpty() && !rule.say().isEmpty()) {
        boolean asks =
            rule.then() instanceof Rule.Fixed fixed
                && fixed.verdict().effect() == Verdict.Effect.ASK;
        lines.add(
            "- "
                + Excerpt.of(String.join(", ", tools), 100)
                + ": "
                + rule.say()
                + (asks ? " (Just make the call: it then waits for the approval.)" : ""));
      }
    }
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of("# Rules that are checked on each call\n" + String.join("\n", lines));
  }
}
