package dev.pleat.model;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failed attempt at a reply. Its message is fit to show to the user, and holds no secret. */
public final class ModelFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What can be done about a failure. */
  public enum Kind {
    /** The same request may succeed later: a cut stream, a rate limit, an overloaded server. */
    TEMPORARY,
    /** The prompt is too large for the model. */
    OVERFLOW,
    /** Trying again is useless: a wrong key, an exhausted quota, a refused request. */
    PERMANENT
  }

  private final Kind kind;
  private final @Nullable Duration retryAfter;
  private final int status;

  public ModelFailure(Kind kind, String message) {
    this(kind, message, null);
  }

  public ModelFailure(Kind kind, String message, @Nullable Duration retryAfter) {
    this(kind, message, retryAfter, 0);
  }

  public ModelFailure(Kind kind, String message, @Nullable Duration retryAfter, int status) {
    super(message);
    this.status = status;
    this.kind = kind;
    this.retryAfter = retryAfter;
  }

  public Kind kind() {
    return kind;
  }

  /** The HTTP status that the provider gave or implied, or 0 if there was none. */
  public int status() {
    return status;
  }

  /** Whether the provider is up but has no capacity for now, which is worth a long wait. */
  public boolean busy() {
    return kind == Kind.TEMPORARY
        && (retryAfter != null || status == 429 || status == 503 || status == 529);
  }

  /** How long the provider asked us to wait. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }
}
