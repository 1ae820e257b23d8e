package dev.pleat.async;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store could not do the work now, as when it is away or full. The work may have been done. */
public class Unavailable extends IllegalStateException {
  private static final long serialVersionUID = 1;

  /** Why, in words that anyone may read. The message can name hosts, so it is only for the log. */
  public enum Reason {
    AWAY("A store cannot be reached."),
    BUSY("The server is too busy."),
    DISK_FULL("A store's disk is full, or refuses writes."),
    MEMORY_FULL("A store's memory is full."),
    READ_ONLY("A store is read-only.");

    private final String sentence;

    Reason(String sentence) {
      this.sentence = sentence;
    }

    public String sentence() {
      return sentence;
    }
  }

  private final Reason reason;

  public Unavailable(String message, @Nullable Throwable cause) {
    this(Reason.AWAY, message, cause);
  }

  public Unavailable(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }

  /** What a client is told. */
  public String advice() {
    return reason.sentence() + " Try again shortly.";
  }

  /** The outage that a failure is, or was caused by. */
  public static Optional<Unavailable> behind(Throwable failure) {
    return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
        .filter(Unavailable.class::isInstance)
        .map(Unavailable.class::cast)
        .findFirst();
  }
}
