package dev.pleat.agent;

import dev.pleat.context.PhasePrompts;
import dev.pleat.context.Shares;
import dev.pleat.context.Tokens;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Phase;
import org.jboss.logging.Logger;

/**
 * Adds each phase's {@link Phase#toolNotes} to its instructions. Servers write the notes, so they
 * get only the room that the agent's own instructions leave, and can never make it miss its budget.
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
    if (phase.toolNotes().isEmpty()) {
      return phase;
    }
    int used = PhasePrompts.instructions(agent, phase).tokens();
    int room = Shares.of(agent).instructions() - used;
    int share = Math.min(MAX_TOKENS, room / phase.toolNotes().size() - MARGIN);
    StringBuilder text = new StringBuilder(phase.instructions());
    for (String note : phase.toolNotes()) {
      boolean fits = share > 0 && Tokens.fits(note, share);
      if (fits || share >= MIN_TOKENS) {
        text.append("\n\n").append(fits ? note : Tokens.head(note, share) + CUT);
      }
      if (!fits) {
        LOG.warnf(
            "Agent %s has %d tokens in phase %s for the instructions of each MCP server, so it cuts \"%s\".%s",
            agent.id(),
            Math.max(0, share),
            phase.name(),
            Excerpt.of(note, 60),
            share < MAX_TOKENS ? " Raise budget.system for more." : "");
      }
    }
    return phase.withInstructions(text.toString());
  }
}
