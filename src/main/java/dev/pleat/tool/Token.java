package dev.pleat.tool;

import java.time.Instant;

/** A user's bearer token. It is never logged, so its text form leaves the token out. */
public record Token(String text, Instant expires) {
  /** What stands in its place in any text that would have held it. */
  public static final String HIDDEN = "[hidden token]";

  @Override
  public String toString() {
    return HIDDEN;
  }
}
