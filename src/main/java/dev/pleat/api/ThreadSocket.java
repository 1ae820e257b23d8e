package dev.pleat.api;

import dev.pleat.agent.Engine;
import dev.pleat.api.auth.SignedIn;
import dev.pleat.tool.Refusal;
import io.quarkus.websockets.next.InboundProcessingMode;
import io.quarkus.websockets.next.OnBinaryMessage;
import io.quarkus.websockets.next.OnClose;
import io.quarkus.websockets.next.OnError;
import io.quarkus.websockets.next.OnOpen;
import io.quarkus.websockets.next.OnTextMessage;
import io.quarkus.websockets.next.WebSocket;
import io.quarkus.websockets.next.WebSocketConnection;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.core.buffer.Buffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/**
 * A thread's WebSocket. It only watches the run: closing it stops nothing.
 *
 * <p>Frames are handed over as they come, because the extension would queue them without limit. A
 * {@link Session} keeps them in order, within a bound.
 */
@WebSocket(
    path = "/v1/threads/{threadId}/ws",
    inboundProcessingMode = InboundProcessingMode.CONCURRENT)
public class ThreadSocket {
  private static final Logger LOG = Logger.getLogger(ThreadSocket.class);

  private final Engine engine;
  private final Threads threads;
  private final Sockets sockets;
  private final LargeBodies bodies;
  private final Map<String, Sockets.Place> places = new ConcurrentHashMap<>();
  private final Map<String, Session> sessions = new ConcurrentHashMap<>();

  ThreadSocket(Engine engine, Threads threads, Sockets sockets, LargeBodies bodies) {
    this.bodies = bodies;
    this.sockets = sockets;
    this.engine = engine;
    this.threads = threads;
  }

  @OnOpen
  @NonBlocking
  void opened(WebSocketConnection connection) {
    session(connection);
  }

  @OnTextMessage
  @NonBlocking
  void received(String frame, WebSocketConnection connection) {
    Optional<Session> session = session(connection);
    Sockets.Place place = places.get(connection.id());
    if (place != null) {
      session.ifPresent(open -> open.received(frame, place, bodies));
    }
  }

  @OnBinaryMessage
  @NonBlocking
  void receivedBytes(Buffer frame, WebSocketConnection connection) {
    received("", connection);
  }

  @OnClose
  @NonBlocking
  void closed(WebSocketConnection connection) {
    Optional.ofNullable(sessions.remove(connection.id())).ifPresent(Session::closed);
    Optional.ofNullable(places.remove(connection.id())).ifPresent(Sockets.Place::close);
  }

  @OnError
  @NonBlocking
  void failed(Throwable failure, WebSocketConnection connection) {
    // Vert.x drops a message that grows too large in pieces, and reports that only by this message
    // text.
    if (String.valueOf(failure.getMessage()).contains("overflow max message size")) {
      session(connection).ifPresent(session -> session.end("too_large", LargeFrames.REFUSAL));
    }
    LOG.debug("A socket failed", failure);
  }

  private Optional<Session> session(WebSocketConnection connection) {
    if (connection.isClosed()) {
      return Optional.empty();
    }
    return Optional.of(sessions.computeIfAbsent(connection.id(), id -> open(connection)));
  }

  private Session open(WebSocketConnection connection) {
    Session session = Session.open(connection, engine, threads);
    try {
      places.put(connection.id(), sockets.open(SignedIn.user(connection)));
    } catch (Refusal tooMany) {
      session.end("too_many", tooMany.getMessage());
    }
    return session;
  }
}
