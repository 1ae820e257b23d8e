package dev.pleat.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.net.URI;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A blocking WebSocket of JSON frames. */
final class Socket implements AutoCloseable {
  private final WebSocket socket;
  private final BlockingQueue<Optional<String>> frames;

  private Socket(WebSocket socket, BlockingQueue<Optional<String>> frames) {
    this.socket = socket;
    this.frames = frames;
  }

  static Socket open(Remote server, String path) throws InterruptedException {
    WebSocket.Builder builder = server.client().newWebSocketBuilder();
    server.authorization().ifPresent(value -> builder.header("Authorization", value));
    Reader reader = new Reader();
    try {
      URI address = URI.create(server.address(path).toString().replaceFirst("^http", "ws"));
      return new Socket(builder.buildAsync(address, reader).get(), reader.frames);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof WebSocketHandshakeException refused) {
        int status = refused.getResponse().statusCode();
        throw new Failure(
            "The server refused the connection ("
                + status
                + ")."
                + (status == 401 ? " Set PLEAT_API_KEY to its key, or to your token." : ""));
      }
      throw server.unreachable();
    }
  }

  void send(JsonNode frame) {
    socket.sendText(frame.toString(), true).join();
  }

  JsonNode next() throws InterruptedException {
    String frame =
        frames
            .take()
            .orElseThrow(
                () -> new Failure("The connection closed. The turn carries on in the server."));
    return Json.read(frame, JsonNode.class);
  }

  @Override
  public void close() {
    socket.abort();
  }

  private static final class Reader implements WebSocket.Listener {
    final BlockingQueue<Optional<String>> frames = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
      partial.append(text);
      if (last) {
        frames.add(Optional.of(partial.toString()));
        partial.setLength(0);
      }
      socket.request(1);
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
      frames.add(Optional.empty());
      return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable failure) {
      frames.add(Optional.empty());
    }
  }
}
