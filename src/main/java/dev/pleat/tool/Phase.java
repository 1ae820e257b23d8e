package dev.pleat.tool;

import java.util.List;

/**
 * A stretch of work with one tool set.
 *
 * @param purpose one line, which every prompt carries
 * @param instructions in the prompt only while the phase is active
 * @param tools keys of {@link Agent#tools()}
 * @param requires the gates: tools that must have succeeded in this turn before a handoff to here
 * @param models the names of the models to try, in order; empty for those of the agent
 * @param toolNotes text that goes with the tools, such as an MCP server's instructions
 */
public record Phase(
    String name,
    String purpose,
    String instructions,
    List<String> tools,
    List<String> requires,
    List<String> models,
    List<String> toolNotes) {

  /** A phase that uses the agent's models and has no notes. */
  public Phase(
      String name, String purpose, String instructions, List<String> tools, List<String> requires) {
    this(name, purpose, instructions, tools, requires, List.of(), List.of());
  }

  public Phase withInstructions(String text) {
    return new Phase(name, purpose, text, tools, requires, models, toolNotes);
  }
}
