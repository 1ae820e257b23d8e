package dev.pleat.text;

import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Why something failed, in a few words and with no stack trace. */
public final class FailureReason {
  /** How Netty's epoll transport begins a message, as in {@code connect(..) failed: }. */
  private static final Pattern SYSTEM_CALL = Pattern.compile("^\\w+\\(\\.\\.\\) failed[^:]*: ");

  private FailureReason() {}

  /** The innermost message, or the failure's kind where there is none. */
  public static String of(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(20)
        .map(Throwable::getMessage)
        .filter(Objects::nonNull)
        .reduce((outer, inner) -> inner)
        .map(message -> SYSTEM_CALL.matcher(message).replaceFirst(""))
        .orElse(failure.getClass().getSimpleName());
  }
}
