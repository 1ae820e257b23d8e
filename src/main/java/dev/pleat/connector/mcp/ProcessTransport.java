package dev.pleat.connector.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pleat.connector.config.FailureReason;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * MCP over a child process's standard streams. The SDK's own transport reads in the platform's
 * charset, stops at the first line that is not a message, does not report the process's end and
 * leaves its children running.
 */
final class ProcessTransport implements McpClientTransport {
  private static final Duration GRACE = Duration.ofSeconds(2);

  private static final ThreadFactory THREADS = new DefaultThreadFactory("mcp-stdio", true);

  private final Process process;
  private final Consumer<String> log;

  /** One thread writes, so that messages stay whole and in order. */
  private final Scheduler writer = Schedulers.newSingle(THREADS);

  private volatile Consumer<Throwable> onEnd = cause -> {};

  ProcessTransport(Process process, Consumer<String> log) {
    this.process = process;
    this.log = log;
  }

  /** The handler gets an {@link EOFException} when no more messages will come. */
  @Override
  public void setExceptionHandler(Consumer<Throwable> handler) {
    onEnd = handler;
  }

  @Override
  public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    THREADS.newThread(() -> readLines(process.getErrorStream(), log)).start();
    Supplier<String> readAll =
        () -> readLines(process.getInputStream(), line -> receive(line, handler));
    THREADS.newThread(() -> onEnd.accept(new EOFException(readAll.get()))).start();
    return Mono.empty();
  }

  @Override
  public Mono<Void> sendMessage(JSONRPCMessage message) {
    return Mono.<Void>fromCallable(
            () -> {
              OutputStream input = process.getOutputStream();
              input.write((McpAddress.JSON.writeValueAsString(message) + "\n").getBytes(UTF_8));
              input.flush();
              return null;
            })
        .subscribeOn(writer);
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return McpAddress.JSON.convertValue(data, type);
  }

  /** Asks the process and its descendants to end, and kills those that outlast the grace period. */
  @Override
  public Mono<Void> closeGracefully() {
    return Mono.defer(
        () -> {
          List<ProcessHandle> family =
              Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList();
          family.forEach(ProcessHandle::destroy);
          writer.dispose();
          return Mono.when(family.stream().map(each -> Mono.fromFuture(each.onExit())).toList())
              .timeout(
                  GRACE, Mono.fromRunnable(() -> family.forEach(ProcessHandle::destroyForcibly)));
        });
  }

  private void receive(String line, Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    try {
      handler
          .apply(Mono.just(McpSchema.deserializeJsonRpcMessage(McpAddress.JSON, line)))
          .subscribe();
    } catch (IOException | RuntimeException notAMessage) {
      log.accept(line);
    }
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
          return "it sent a message of more than " + McpAddress.MAX_MESSAGE_BYTES + " bytes";
        }
      }
      lines.accept(line.toString(UTF_8).strip());
      return "its process ended";
    } catch (IOException e) {
      return FailureReason.of(e);
    }
  }
}
