package dev.pleat.thread;

import dev.pleat.model.ToolSpec;
import java.util.List;

/**
 * What a prompt takes from the agent's definition, in one phase.
 *
 * @param digest changes whenever the other fields or the budget change
 */
public record PhasePrompt(
    String digest, PromptText instructions, List<ToolSpec> tools, int toolTokens, int replyTokens) {
  static final PhasePrompt NONE = new PhasePrompt("", PromptText.NOTHING, List.of(), 0, 0);
}
