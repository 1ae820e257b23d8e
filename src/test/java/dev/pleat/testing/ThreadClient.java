package dev.pleat.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A client of a thread's WebSocket, which keeps every frame that it gets. */
public final class ThreadClient implements AutoCloseable, WebSocket.Listener {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  private final BlockingQueue<JsonNode> unread = new LinkedBlockingQueue<>();
  private final List<JsonNode> read = new ArrayList<>();
  private final StringBuilder partial = new StringBuilder();
  private final CompletableFuture<Integer> closed = new CompletableFuture<>();
  private WebSocket socket;

  private ThreadClient() {}

  public static ThreadClient open(PleatServer server, String agent, String threadId) {
    return open(server.url() + "/v1/threads/" + threadId + "/ws?agent=" + agent, Map.of());
  }

  public static ThreadClient resume(PleatServer server, String threadId, String cursor) {
    return open(server.url() + "/v1/threads/" + threadId + "/ws?after=" + cursor, Map.of());
  }

  public static ThreadClient open(String url, Map<String, String> headers) {
    ThreadClient client = new ThreadClient();
    WebSocket.Builder builder = HTTP.newWebSocketBuilder();
    headers.forEach(builder::header);
    client.socket = builder.buildAsync(URI.create(url.replaceFirst("^http", "ws")), client).join();
    return client;
  }

  public void send(String frame) {
    socket.sendText(frame, true).join();
  }

  /** Sends a message, and gives its id. */
  public String post(String text) {
    String id = UUID.randomUUID().toString();
    send(Json.object().put("type", "message").put("id", id).put("text", text).toString());
    return id;
  }

  /** Sends a message, and reads to the end of the next run. */
  public Frames say(String text) {
    post(text);
    return run();
  }

  /** Approves every request at the end of a run, and reads the run that follows. */
  public Frames approve(Frames run) {
    answer(run, Json.object().put("approved", true));
    return run();
  }

  public Frames reject(Frames run, String comment) {
    answer(run, Json.object().put("approved", false).put("comment", comment));
    return run();
  }

  public void answer(Frames run, JsonNode payload) {
    assertThat(run.interrupts())
        .as(() -> "approval requests, after " + run.text() + run.last())
        .isNotEmpty();
    ObjectNode frame = Json.object().put("type", "resume");
    for (JsonNode interrupt : run.interrupts()) {
      frame
          .withArrayProperty("resume")
          .addObject()
          .put("interruptId", interrupt.path("id").asText())
          .put("status", "resolved")
          .set("payload", payload);
    }
    send(frame.toString());
  }

  public void cancel() {
    send("{\"type\":\"cancel\"}");
  }

  /** Reads to the end of a run. */
  public Frames run() {
    return until("RUN_FINISHED", "RUN_ERROR");
  }

  /** Reads up to and including a frame of one of these types. */
  public Frames until(String... types) {
    return until(frame -> List.of(types).contains(frame.path("type").asText()));
  }

  public Frames until(Predicate<JsonNode> last) {
    List<JsonNode> frames = new ArrayList<>();
    do {
      frames.add(next());
    } while (!last.test(frames.get(frames.size() - 1)));
    return new Frames(frames);
  }

  public JsonNode next() {
    try {
      JsonNode frame = unread.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      if (frame == null || frame.isMissingNode()) {
        String what = frame == null ? "No frame came" : "The socket closed";
        throw new AssertionError(
            what + " after " + read.subList(Math.max(0, read.size() - 4), read.size()));
      }
      read.add(frame);
      return frame;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Every frame read so far. */
  public Frames all() {
    return new Frames(List.copyOf(read));
  }

  /** Waits for the server to close the socket, and gives its status. */
  public int closeStatus() {
    return closed.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      unread.add(Json.read(partial.toString(), JsonNode.class));
      partial.setLength(0);
    }
    from.request(1);
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    unread.add(Json.MAPPER.missingNode());
    closed.complete(status);
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable failure) {
    onClose(from, 1006, "");
  }

  @Override
  public void close() {
    socket.abort();
  }
}
