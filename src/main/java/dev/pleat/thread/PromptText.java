package dev.pleat.thread;

/** Text as the model sees it, with what it costs in a prompt. Counted once, when it is logged. */
public record PromptText(String text, int tokens) {
  public static final PromptText NOTHING = new PromptText("", 0);
}
