package dev.pleat.context;

import static java.util.stream.Collectors.joining;

import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Bundled;
import dev.pleat.thread.PhasePrompt;
import dev.pleat.thread.PromptText;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import java.util.ArrayList;
import java.util.List;

/** Renders the part of a prompt that comes from the agent's definition. */
public final class PhasePrompts {
  private static final String PHASES = Bundled.text("prompts/phases.md").strip();

  private PhasePrompts() {}

  /**
   * The kit for one phase.
   *
   * @throws IllegalArgumentException if the agent cannot fit its budget, naming the setting to
   *     raise
   */
  public static PhasePrompt of(Agent agent, Phase phase, List<ToolSpec> tools) {
    Budget budget = agent.policy().budget();
    PromptText instructions = Tokens.message(instructions(agent, phase));
    int toolTokens = tools.stream().mapToInt(Tokens::of).sum();
    String where = agent.phases().size() > 1 ? " in phase " + phase.name() : "";
    require(
        agent,
        "system",
        budget.system(),
        instructions.tokens(),
        "its instructions" + where + " need");
    boolean compacts = agent.policy().history() == Policy.History.COMPACT;
    require(
        agent,
        "system",
        budget.system(),
        compacts ? SummaryRequest.system().tokens() : 0,
        "its summary calls need");
    require(agent, "tools", budget.tools(), toolTokens, "its tool schemas" + where + " need");
    require(agent, "memory", budget.memory(), 350, "its memory needs");
    require(agent, "conversation", budget.conversation(), 800, "its conversation needs");
    require(agent, "tool_results", budget.toolResults(), 400, "its tool results need");
    require(
        agent,
        "documents",
        budget.documents(),
        Shares.of(agent).readsDocuments() ? 300 : 0,
        "its documents need");
    require(agent, "reply", budget.reply(), 1, "its reply needs");
    String digest = Long.toHexString(Digest.of(Json.write(List.of(instructions, tools, budget))));
    return new PhasePrompt(digest, instructions, tools, toolTokens, budget.reply());
  }

  private static void require(Agent agent, String setting, int cap, int needed, String what) {
    if (needed > cap) {
      throw new IllegalArgumentException(
          "Agent %s does not fit its budget: %s %d tokens, and budget.%s is %d. Raise budget.%s to at least %d in its file."
              .formatted(agent.id(), what, needed, setting, cap, setting, needed));
    }
  }

  private static String instructions(Agent agent, Phase current) {
    List<String> parts = new ArrayList<>(List.of(agent.instructions().strip()));
    if (agent.phases().size() > 1) {
      parts.add(
          "# Phases\n"
              + PHASES
              + "\n"
              + agent.phases().stream().map(PhasePrompts::line).collect(joining("\n")));
      parts.add(("# Current phase: " + current.name() + "\n" + current.instructions()).strip());
    } else {
      parts.add(current.instructions().strip());
    }
    return parts.stream().filter(part -> !part.isEmpty()).collect(joining("\n\n"));
  }

  private static String line(Phase phase) {
    String gates =
        phase.requires().isEmpty()
            ? ""
            : " (requires: " + String.join(", ", phase.requires()) + ")";
    return "- " + phase.name() + ": " + phase.purpose() + gates;
  }
}
