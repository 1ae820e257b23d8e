package dev.pleat.eval.strategy;

/** The port to a way of handling context. Scenarios and recordings both run through it. */
public interface Strategy {
  /** Its name in reports and on the command line. */
  String name();

  /**
   * Starts a conversation, which the caller must close.
   *
   * @throws Refusal if the agent cannot run under this strategy
   */
  Conversation open(Setup setup);

  /** Whether {@link ToolRun#cut()} is known. */
  default boolean reportsCuts() {
    return true;
  }
}
