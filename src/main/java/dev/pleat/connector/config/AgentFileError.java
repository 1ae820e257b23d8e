package dev.pleat.connector.config;

import static java.util.Objects.requireNonNull;

import org.jboss.logging.Logger;

/** Something wrong with an agent file. The message names the file, the place and the fix. */
public final class AgentFileError extends RuntimeException {
  private static final long serialVersionUID = 1;

  public AgentFileError(String message) {
    super(message, null, false, false);
  }

  public static AgentFileError at(String file, int line, String problem) {
    return new AgentFileError(file + ":" + line + ": " + problem);
  }

  /** Logs this, for a problem that does not stop Pleat. */
  public void warn() {
    Logger.getLogger(AgentFileError.class).warn(getMessage());
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
