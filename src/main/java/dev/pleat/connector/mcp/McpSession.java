package dev.pleat.connector.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpTransportSessionNotFoundException;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Sinks;

/**
 * One conversation with an MCP server, from its handshake until the server forgets it. Results are
 * read as plain JSON, so that a field or a kind of content from a later protocol does no harm.
 */
final class McpSession {
  private static final Duration HANDSHAKE = Duration.ofSeconds(60);
  private static final Duration PING = Duration.ofSeconds(10);
  private static final Duration GOODBYE = Duration.ofSeconds(3);

  /** Over HTTP, the SDK keeps a cancelled call's connection until its session ends. */
  private static final int MAX_ABANDONED_STREAMS = 32;

  private static final JSONRPCResponse.JSONRPCError NO_SUCH_METHOD =
      new JSONRPCResponse.JSONRPCError(McpSchema.ErrorCodes.METHOD_NOT_FOUND, "Method not found");

  private final McpClientTransport transport;
  private final boolean remote;
  private final Sinks.Empty<JsonNode> end = Sinks.empty();
  private final Map<String, MonoSink<JsonNode>> waiting = new ConcurrentHashMap<>();
  private final AtomicInteger ids = new AtomicInteger();
  private final AtomicInteger abandoned = new AtomicInteger();
  private final AtomicBoolean over = new AtomicBoolean();
  private final AtomicBoolean doubtful = new AtomicBoolean();
  private volatile String version = ProtocolVersions.MCP_2025_11_25;

  McpSession(McpClientTransport transport) {
    this.transport = transport;
    remote = !(transport instanceof ProcessTransport);
    transport.setExceptionHandler(this::onTrouble);
    transport.connect(messages -> messages.doOnNext(this::receive)).subscribe();
  }

  Mono<McpSession> initialize() {
    Map<String, Object> hello =
        Map.of(
            "protocolVersion", version,
            "capabilities", Map.of(),
            "clientInfo", Map.of("name", "pleat", "version", "1"));
    return send(McpSchema.METHOD_INITIALIZE, hello, id -> {})
        .flatMap(
            result -> {
              version = result.path("protocolVersion").asText(version);
              return write(new JSONRPCNotification("notifications/initialized", Map.of()));
            })
        .timeout(HANDSHAKE, Mono.error(() -> new IOException("it did not answer in a minute")))
        .onErrorResume(failure -> close().then(Mono.error(failure)))
        .thenReturn(this);
  }

  /** Cancelling this tells the server to stop. */
  Mono<JsonNode> request(String method, Object params) {
    return send(method, params, this::cancel);
  }

  /** Whether the server still knows this session. It is pinged only after an I/O error. */
  Mono<Boolean> usable() {
    if (over.get() || (remote && abandoned.get() >= MAX_ABANDONED_STREAMS && waiting.isEmpty())) {
      return Mono.just(false);
    }
    if (!doubtful.getAndSet(false)) {
      return Mono.just(true);
    }
    return send(McpSchema.METHOD_PING, Map.of(), id -> {})
        .timeout(PING)
        .thenReturn(true)
        .onErrorResume(failure -> Mono.just(failure instanceof McpError));
  }

  /** Fails the calls that are under way. It never fails itself. */
  Mono<Void> close() {
    endWith(new EOFException("the session was closed"));
    return transport.closeGracefully().timeout(GOODBYE).onErrorComplete();
  }

  /** The SDK's own session does not reveal a request's id, which cancelling needs. */
  private Mono<JsonNode> send(String method, Object params, Consumer<String> onCancel) {
    Mono<JsonNode> answer =
        Mono.create(
            sink -> {
              String id = "pleat-" + ids.incrementAndGet();
              waiting.put(id, sink);
              sink.onCancel(() -> onCancel.accept(id)).onDispose(() -> waiting.remove(id));
              write(new JSONRPCRequest(method, id, params)).subscribe(null, sink::error);
            });
    return Mono.firstWithSignal(end.asMono(), answer);
  }

  private void receive(JSONRPCMessage message) {
    if (message instanceof JSONRPCRequest request) {
      JSONRPCResponse reply =
          request.method().equals(McpSchema.METHOD_PING)
              ? JSONRPCResponse.result(request.id(), Map.of())
              : JSONRPCResponse.error(request.id(), NO_SUCH_METHOD);
      write(reply).onErrorComplete().subscribe();
    } else if (message instanceof JSONRPCResponse response) {
      MonoSink<JsonNode> sink = waiting.get(String.valueOf(response.id()));
      if (sink != null && response.error() != null) {
        sink.error(new McpError(response.error()));
      } else if (sink != null) {
        sink.success(Json.MAPPER.valueToTree(response.result()));
      }
    }
  }

  private Mono<Void> write(JSONRPCMessage message) {
    return transport
        .sendMessage(message)
        .contextWrite(context -> context.put(McpAsyncClient.NEGOTIATED_PROTOCOL_VERSION, version));
  }

  private void cancel(String id) {
    abandoned.incrementAndGet();
    var notice = new JSONRPCNotification("notifications/cancelled", Map.of("requestId", id));
    write(notice).onErrorComplete().subscribe();
  }

  private void onTrouble(Throwable trouble) {
    if (!remote) {
      endWith(trouble);
    } else if (trouble instanceof McpTransportSessionNotFoundException) {
      over.set(true);
    } else if (trouble instanceof IOException) {
      doubtful.set(true);
    }
  }

  private void endWith(Throwable cause) {
    over.set(true);
    var unused = end.tryEmitError(cause);
  }
}
