package dev.pleat.connector.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.smallrye.mutiny.Uni;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Carries the JSON-RPC messages of one session. */
interface McpTransport {
  /**
   * Starts to receive.
   *
   * @param inbound gets the server's requests and notifications
   */
  void start(Consumer<JsonNode> inbound);

  /**
   * Sends a message. For a request, the item is the server's response. Cancelling stops the wait.
   *
   * @param headers used only over HTTP
   */
  Uni<JsonNode> send(JsonNode message, Map<String, String> headers);

  /** Receives a legacy server's notifications, until it stops sending them. */
  Uni<?> listen(Map<String, String> headers);

  /** Whether the session is lost, so that a new transport is needed. */
  boolean isOver();

  /** Completes within a few seconds, and never fails. */
  CompletableFuture<?> close(Map<String, String> headers);

  static boolean isRequest(JsonNode message) {
    return message.has("id") && message.has("method");
  }
}
