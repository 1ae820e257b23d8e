package dev.pleat.provider;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;

/** Relays bytes to a model server unchanged, and notes its tool calls without using an adapter. */
final class WireTap implements AutoCloseable {
  private static final Pattern CALL = Pattern.compile("\"(tool_calls|tool_use|function_call)\"");
  private static final Pattern NAME = Pattern.compile("\"name\":\"(\\w+)\"");

  private final Vertx vertx = Vertx.vertx();
  private final StringBuilder heard = new StringBuilder();
  private final int port;

  WireTap(URI server) {
    NetClient client = vertx.createNetClient();
    port =
        vertx
            .createNetServer()
            .connectHandler(
                near -> {
                  near.pause();
                  client
                      .connect(server.getPort(), server.getHost())
                      .onComplete(far -> relay(near, far), failure -> near.close());
                })
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .actualPort();
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  /** The names of the tools called since this was last asked. */
  synchronized List<String> takeToolsCalled() {
    String events = heard.toString();
    heard.setLength(0);
    return events
        .lines()
        .filter(CALL.asPredicate())
        .flatMap(line -> NAME.matcher(line).results())
        .map(match -> match.group(1))
        .distinct()
        .toList();
  }

  private void relay(NetSocket near, NetSocket far) {
    far.handler(
            bytes -> {
              note(bytes.toString(ISO_8859_1));
              near.write(bytes);
            })
        .closeHandler(closed -> near.close());
    near.handler(far::write).closeHandler(closed -> far.close()).resume();
  }

  private synchronized void note(String text) {
    heard.append(text);
  }

  @Override
  public void close() {
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }
}
