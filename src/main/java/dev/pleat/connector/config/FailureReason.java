package dev.pleat.connector.config;

import java.util.Objects;
import java.util.stream.Stream;

/** Why something failed, in a few words and with no stack trace. */
public final class FailureReason {
  private FailureReason() {}

  /** The innermost message, or the failure's kind where there is none. */
  public static String of(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(20)
        .map(Throwable::getMessage)
        .filter(Objects::nonNull)
        .reduce((outer, inner) -> inner)
        .orElse(failure.getClass().getSimpleName());
  }
}
