package dev.pleat.marketing.sending;

import dev.pleat.text.FailureReason;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/** What came of giving one message to a provider. */
public record Handover(Result result, String detail) {
  static final Handover ACCEPTED = new Handover(Result.ACCEPTED, "");

  /** Only a message that certainly did not leave may be tried again. */
  public enum Result {
    ACCEPTED,
    /** Not taken, for a reason that may pass or be put right. */
    DEFERRED,
    /** Not taken, which may be the fault of this message or of the sender. */
    REFUSED,
    /** Not taken, because of the sender or the account. */
    SENDER_REFUSED,
    /** The provider says that the address is dead, so it is suppressed. */
    BOUNCED,
    /** The owner of the address has opted out at the provider, so it is suppressed. */
    OPTED_OUT,
    /** The provider may have it. */
    UNKNOWN
  }

  /** The outcome, once there will be no other attempt. */
  Status status() {
    return switch (result) {
      case ACCEPTED -> Status.SENT;
      case DEFERRED, REFUSED, SENDER_REFUSED -> Status.FAILED;
      case BOUNCED, OPTED_OUT -> Status.BOUNCED;
      case UNKNOWN -> Status.UNKNOWN;
    };
  }

  boolean suggestsAnOutage() {
    return result == Result.DEFERRED || result == Result.UNKNOWN;
  }

  /** A failure is harmless only if it came before there was a connection to write to. */
  static Handover after(Throwable failure) {
    boolean unconnected =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
            .anyMatch(
                cause ->
                    cause instanceof ConnectException
                        || cause instanceof NoRouteToHostException
                        || cause instanceof UnknownHostException
                        || cause instanceof HttpConnectTimeoutException
                        || cause instanceof SSLHandshakeException);
    return unconnected
        ? new Handover(
            Result.DEFERRED, "The provider could not be reached: " + FailureReason.of(failure))
        : new Handover(Result.UNKNOWN, "The provider did not answer: " + FailureReason.of(failure));
  }

  /** The usual meaning of an HTTP status. */
  static Handover ofStatus(int status, String detail) {
    if (status / 100 == 2) {
      return ACCEPTED;
    }
    Result result =
        switch (status) {
          case 401, 403 -> Result.SENDER_REFUSED;
          case 404, 408, 429, 503 -> Result.DEFERRED;
          default -> status >= 500 ? Result.UNKNOWN : Result.REFUSED;
        };
    return new Handover(result, ("The provider answered " + status + ". " + detail).strip());
  }
}
