package dev.pleat.store.redis;

import dev.pleat.async.Unavailable;
import dev.pleat.text.FailureReason;

/** Redis could not be reached, or refused a command. */
final class RedisFailure extends Unavailable {
  private static final long serialVersionUID = 1;
  private static final String PREFIX = "Redis failed: ";

  private final boolean harmless;

  /** Keeps only the words of the cause, less the passwords that the client quotes in URLs. */
  RedisFailure(Throwable cause, boolean harmless) {
    super(
        reasonOf(String.valueOf(cause.getMessage())),
        PREFIX + FailureReason.of(cause).replaceAll("://\\S*@", "://"),
        null);
    this.harmless = harmless;
  }

  /** Whether the command is known not to have run, and may succeed if sent again. */
  boolean harmless() {
    return harmless;
  }

  static boolean isUnknownScript(Throwable failure) {
    return String.valueOf(failure.getMessage()).startsWith(PREFIX + "NOSCRIPT");
  }

  /** Redis begins an error with its kind, but quotes it further on if a script met it. */
  private static Reason reasonOf(String error) {
    if (error.contains("OOM command not allowed")) {
      return Reason.MEMORY_FULL;
    }
    if (error.contains("MISCONF")) {
      return Reason.DISK_FULL;
    }
    return error.contains("READONLY") ? Reason.READ_ONLY : Reason.AWAY;
  }
}
