package dev.pleat.async;

import org.jspecify.annotations.Nullable;

/** A store could not do the work now, as when it is away or full. The work may have been done. */
public class Unavailable extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public Unavailable(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
