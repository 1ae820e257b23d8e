package dev.pleat.app.cli;

/** Why a command could not do its job. Its message is all that is printed. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Failure(String message) {
    super(message, null, false, false);
  }
}
