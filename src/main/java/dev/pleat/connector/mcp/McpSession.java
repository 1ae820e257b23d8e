package dev.pleat.connector.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One conversation with an MCP server, in the revision that the server speaks. A legacy revision
 * begins with a handshake; in the modern one, each request says its version. Results are read as
 * plain JSON, so that a field or a kind of content from a later revision does no harm.
 */
final class McpSession {
  private static final String MODERN = "2026-07-28";
  private static final String LEGACY = "2025-11-25";
  private static final Duration HANDSHAKE = Duration.ofSeconds(60);
  private static final Duration DISCOVERY = Duration.ofSeconds(10);
  private static final Map<String, String> CLIENT = Map.of("name", "pleat", "version", "1");
  private static final Map<String, Object> META =
      Map.of(
          "io.modelcontextprotocol/protocolVersion", MODERN,
          "io.modelcontextprotocol/clientCapabilities", Map.of(),
          "io.modelcontextprotocol/clientInfo", CLIENT);

  /** After these, the tool list may differ from the last one that was read. */
  private static final Set<String> LIST_IS_STALE =
      Set.of("notifications/tools/list_changed", "notifications/subscriptions/acknowledged");

  private final McpTransport transport;
  private final Runnable onStaleList;
  private final AtomicInteger ids = new AtomicInteger();
  private volatile String version = LEGACY;
  private volatile JsonNode server = Json.object();
  private volatile Cancellable listening = () -> {};
  private volatile boolean lost;

  McpSession(McpTransport transport, Runnable onStaleList) {
    this.transport = transport;
    this.onStaleList = onStaleList;
  }

  /**
   * Over HTTP, the modern revision is tried first. A program gets the legacy handshake first,
   * because some exit on any other first message. If both fail, the handshake's error is reported:
   * a modern server names its versions in it.
   */
  Uni<McpSession> open() {
    transport.start(this::receive);
    Uni<?> agreed =
        isRemote()
            ? discover().onFailure().recoverWithUni(this::initialize)
            : initialize()
                .onFailure(McpRejection.class)
                .recoverWithUni(first -> discover().onFailure().transform(second -> first));
    return agreed.replaceWith(this);
  }

  String instructions() {
    return server.path("instructions").asText("");
  }

  boolean needsHeaders() {
    return isRemote() && version.equals(MODERN);
  }

  /** Gives the request's result. Cancelling this tells the server to stop. */
  Uni<JsonNode> request(String method, ObjectNode params, Map<String, String> headers) {
    return Uni.createFrom()
        .item(this::nextId)
        .chain(id -> send(id, method, params, headers).onCancellation().invoke(() -> cancel(id)))
        .onFailure(e -> e instanceof McpRejection rejection && rejection.sessionLost())
        .invoke(() -> lost = true);
  }

  boolean isOver() {
    return lost || transport.isOver();
  }

  CompletableFuture<?> close() {
    lost = true;
    listening.cancel();
    return transport.close(versionHeader());
  }

  private Uni<Void> discover() {
    version = MODERN;
    return send(nextId(), "server/discover", Json.object(), Map.of())
        .ifNoItem()
        .after(DISCOVERY)
        .fail()
        .invoke(
            result -> {
              if (result
                  .path("supportedVersions")
                  .valueStream()
                  .map(JsonNode::asText)
                  .noneMatch(MODERN::equals)) {
                throw new McpRejection("it does not speak revision " + MODERN, false);
              }
              server = result;
            })
        .replaceWithVoid();
  }

  private Uni<Void> initialize() {
    version = LEGACY;
    ObjectNode hello = Json.object().put("protocolVersion", LEGACY);
    hello.putPOJO("capabilities", Map.of()).putPOJO("clientInfo", CLIENT);
    return send(nextId(), "initialize", hello, Map.of())
        .invoke(result -> server = result)
        .invoke(result -> version = result.path("protocolVersion").asText(LEGACY))
        .chain(() -> transport.send(message("notifications/initialized"), versionHeader()))
        .ifNoItem()
        .after(HANDSHAKE)
        .failWith(() -> new IOException("it did not answer in a minute"))
        .replaceWithVoid();
  }

  /**
   * Keeps a stream of notifications open, if the server offers them and until it refuses one. A
   * stream that ends is the first sign that the server has restarted, perhaps with other tools.
   */
  void listen() {
    if (!server.at("/capabilities/tools/listChanged").asBoolean()) {
      return;
    }
    ObjectNode filter = Json.object().putPOJO("notifications", Map.of("toolsListChanged", true));
    listening =
        Uni.createFrom()
            .<Object>deferred(
                () ->
                    version.equals(MODERN)
                        ? request("subscriptions/listen", filter, Map.of())
                        : transport.listen(versionHeader()))
            .onItem()
            .failWith(() -> new EOFException())
            .onFailure()
            .invoke(() -> onStaleList.run())
            .onFailure(e -> !(e instanceof McpRejection) && !isOver())
            .retry()
            .withBackOff(Duration.ofSeconds(1), Duration.ofSeconds(30))
            .indefinitely()
            .subscribe()
            .with(never -> {}, refused -> {});
  }

  private Uni<JsonNode> send(
      String id, String method, ObjectNode params, Map<String, String> more) {
    ObjectNode request = message(method).put("id", id);
    ObjectNode sent = params.deepCopy();
    request.set("params", sent);
    Map<String, String> headers =
        new HashMap<>(method.equals("initialize") ? Map.of() : versionHeader());
    // The trace is in the message, and over HTTP in the headers too, where most servers look.
    params
        .path("_meta")
        .properties()
        .forEach(each -> headers.put(each.getKey(), each.getValue().asText()));
    if (version.equals(MODERN)) {
      META.forEach(sent.withObjectProperty("_meta")::putPOJO);
      headers.put("Mcp-Method", method);
      headers.putAll(more);
    }
    return transport.send(request, headers).map(McpSession::resultOf);
  }

  private static JsonNode resultOf(JsonNode response) {
    if (response.hasNonNull("error")) {
      throw new McpRejection(response.at("/error/message").asText("no reason was given"), false);
    }
    return response.path("result");
  }

  private void receive(JsonNode message) {
    String method = message.path("method").asText();
    if (LIST_IS_STALE.contains(method)) {
      onStaleList.run();
    } else if (McpTransport.isRequest(message)) {
      ObjectNode reply = Json.object().put("jsonrpc", "2.0").set("id", message.get("id"));
      if (method.equals("ping")) {
        reply.putObject("result");
      } else {
        reply.putObject("error").put("code", -32_601).put("message", "Method not found");
      }
      tell(reply);
    }
  }

  /** In the modern revision over HTTP, closing the response is the whole signal. */
  private void cancel(String id) {
    if (!needsHeaders() && !isOver()) {
      tell(message("notifications/cancelled").putPOJO("params", Map.of("requestId", id)));
    }
  }

  private void tell(JsonNode message) {
    transport
        .send(message, versionHeader())
        .ifNoItem()
        .after(HANDSHAKE)
        .fail()
        .subscribe()
        .with(sent -> {}, undelivered -> {});
  }

  private Map<String, String> versionHeader() {
    return Map.of("MCP-Protocol-Version", version);
  }

  private boolean isRemote() {
    return transport instanceof HttpTransport;
  }

  private String nextId() {
    return "pleat-" + ids.incrementAndGet();
  }

  private static ObjectNode message(String method) {
    return Json.object().put("jsonrpc", "2.0").put("method", method);
  }
}
