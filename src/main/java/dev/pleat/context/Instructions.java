package dev.pleat.context;

import dev.pleat.thread.PromptText;
import dev.pleat.thread.Sender;
import dev.pleat.tool.Agent;
import dev.pleat.tool.CallerValues;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts a caller's values in an agent's instructions. */
public final class Instructions {
  private static final int LONGEST_VALUE = 2_000;
  private static final Pattern LINE_BREAKS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");

  private Instructions() {}

  /** Refuses a message that lacks a value which any phase needs, or whose values would not fit. */
  public static void check(Agent agent, Sender sender) {
    for (Phase phase : agent.phases()) {
      List<String> names =
          CallerValues.PLACEHOLDER
              .matcher(agent.instructions() + "\n" + phase.instructions())
              .results()
              .map(found -> found.group(1))
              .toList();
      if (names.isEmpty()) {
        continue;
      }
      boolean tooLong =
          names.stream()
              .map(name -> CallerValues.text(CallerValues.get(name, sender)))
              .toList()
              .stream()
              .anyMatch(value -> value.length() > LONGEST_VALUE);
      if (tooLong
          || fill(PhasePrompts.instructions(agent, phase), sender).tokens()
              > Shares.of(agent).instructions()) {
        throw new Refusal(
            Refusal.Kind.TOO_LARGE,
            "The values of %s are too long for this agent's instructions. Shorten them."
                .formatted(String.join(", ", names)));
      }
    }
  }

  /**
   * Each value stays on its line, and is not searched for further placeholders. One can be missing
   * only if the agent's file changed after the message was checked.
   */
  static PromptText fill(PromptText instructions, Sender sender) {
    String filled =
        CallerValues.PLACEHOLDER
            .matcher(instructions.text())
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        CallerValues.find(found.group(1), sender)
                            .map(
                                value ->
                                    LINE_BREAKS.matcher(CallerValues.text(value)).replaceAll(" "))
                            .orElse("(not given)")));
    return filled.equals(instructions.text()) ? instructions : Tokens.message(filled);
  }
}
