package dev.pleat.connector.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.async.Capacity;
import dev.pleat.json.Json;
import dev.pleat.text.FailureReason;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MCP over a child process's standard streams, with one message to a line. */
final class ProcessTransport implements McpTransport {
  private static final int GRACE_SECONDS = 2;
  private static final ThreadFactory THREADS = new DefaultThreadFactory("mcp-stdio", true);

  private final Process process;
  private final Consumer<String> log;

  /** One thread writes, so that messages stay whole and in order. */
  private final ExecutorService writer = Executors.newSingleThreadExecutor(THREADS);

  private final Map<JsonNode, UniEmitter<? super JsonNode>> waiting = new ConcurrentHashMap<>();
  private volatile @Nullable EOFException end;

  ProcessTransport(Process process, Consumer<String> log) {
    this.process = process;
    this.log = log;
  }

  @Override
  public void start(Consumer<JsonNode> inbound) {
    THREADS.newThread(() -> readLines(process.getErrorStream(), log)).start();
    Consumer<String> messages = line -> receive(line, inbound);
    THREADS.newThread(() -> end(readLines(process.getInputStream(), messages))).start();
  }

  @Override
  public Uni<JsonNode> send(JsonNode message, Map<String, String> headers) {
    return Uni.createFrom()
        .emitter(
            emitter -> {
              if (McpTransport.isRequest(message)) {
                waiting.put(message.get("id"), emitter);
                emitter.onTermination(() -> waiting.remove(message.get("id")));
              }
              if (end == null) {
                writer.execute(() -> write(message, emitter));
              } else {
                emitter.fail(end);
              }
            });
  }

  /** A process sends its notifications unasked. */
  @Override
  public Uni<?> listen(Map<String, String> headers) {
    return Uni.createFrom().nothing();
  }

  @Override
  public boolean isOver() {
    return end != null;
  }

  /** Asks the process and its descendants to end, and kills those that outlast the grace period. */
  @Override
  public CompletableFuture<?> close(Map<String, String> headers) {
    end("the session was closed");
    writer.shutdown();
    List<ProcessHandle> family =
        Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList();
    family.forEach(ProcessHandle::destroy);
    return CompletableFuture.allOf(
            family.stream().map(ProcessHandle::onExit).toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, GRACE_SECONDS, TimeUnit.SECONDS)
        .thenRun(() -> family.forEach(ProcessHandle::destroyForcibly));
  }

  private void write(JsonNode message, UniEmitter<? super JsonNode> emitter) {
    try {
      process.getOutputStream().write((Json.write(message) + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
      if (!McpTransport.isRequest(message)) {
        emitter.complete(Json.object());
      }
    } catch (IOException e) {
      end("its process ended");
      emitter.fail(e);
    }
  }

  private void receive(String line, Consumer<JsonNode> inbound) {
    JsonNode message = Json.parse(line).orElseGet(Json::object);
    UniEmitter<? super JsonNode> caller = waiting.get(message.path("id"));
    if (message.has("method")) {
      inbound.accept(message);
    } else if (caller != null) {
      // Nothing more is read from the process until there is room to work on this answer.
      Capacity.Claim.in(caller.context()).take(line.length()).await().indefinitely();
      caller.complete(message);
    } else if (!message.has("jsonrpc")) {
      log.accept(line);
    }
  }

  private void end(String why) {
    EOFException cause = new EOFException(why);
    end = cause;
    waiting.values().forEach(caller -> caller.fail(cause));
  }

  /** Reads to the end of a stream, and says why it ended. */
  private static String readLines(InputStream stream, Consumer<String> lines) {
    try (InputStream in = new BufferedInputStream(stream)) {
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      for (int next = in.read(); next >= 0; next = in.read()) {
        if (next == '\n') {
          lines.accept(line.toString(UTF_8).strip());
          line = new ByteArrayOutputStream();
        } else if (line.size() < McpAddress.MAX_MESSAGE_BYTES) {
          line.write(next);
        } else {
          return McpAddress.TOO_LARGE;
        }
      }
      lines.accept(line.toString(UTF_8).strip());
      return "its process ended";
    } catch (IOException e) {
      return FailureReason.of(e);
    }
  }
}
