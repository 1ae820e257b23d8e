package dev.pleat.connector.openapi;

/** Why an operation cannot be a tool, in a sentence for the agent's author. */
final class UnusableOperation extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnusableOperation(String reason) {
    super(reason, null, false, false);
  }
}
