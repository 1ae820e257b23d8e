package dev.pleat.connector.mcp;

/** The server answered a request with a JSON-RPC error, or an HTTP status of 4xx. */
final class McpRejection extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean sessionLost;

  McpRejection(String message, boolean sessionLost) {
    super(message, null, false, false);
    this.sessionLost = sessionLost;
  }

  /** Whether the request was not read because its session or protocol version is unknown there. */
  boolean sessionLost() {
    return sessionLost;
  }
}
