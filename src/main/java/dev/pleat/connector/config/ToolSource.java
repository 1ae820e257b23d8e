package dev.pleat.connector.config;

import dev.pleat.tool.Tool;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** An entry under {@code mcp} or {@code openapi}, whose tools a phase names as SOURCE:TOOL. */
public interface ToolSource {
  /**
   * The tools as last listed, or empty if there has been no list yet. It is the same object until
   * the list changes. Blocks during start-up, for a few seconds at most.
   */
  Optional<Listing> listing();

  /** Sets what to run, on a thread that may block, whenever the listing changes. */
  default void onChange(Runnable action) {}

  /**
   * What a source offers.
   *
   * @param tools by the source's own names for them
   * @param instructions how to use the tools, for the model; may be empty
   */
  record Listing(Map<String, ListedTool> tools, String instructions) {}

  /**
   * A tool that is built only if the agent uses it.
   *
   * @param build takes the tool's name in the prompt, and throws an {@link AgentFileError} if the
   *     tool cannot be offered
   */
  record ListedTool(boolean destructive, Function<String, Tool> build) {}
}
