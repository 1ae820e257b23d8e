package dev.pleat.connector.http;

import org.jspecify.annotations.Nullable;

/** A request that got no whole response. The message is written for the model. */
public final class ExchangeFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean sent;

  ExchangeFailure(String message, @Nullable Throwable cause, boolean sent) {
    super(message, cause, false, false);
    this.sent = sent;
  }

  /** Whether the request may have reached the server. */
  public boolean sent() {
    return sent;
  }
}
