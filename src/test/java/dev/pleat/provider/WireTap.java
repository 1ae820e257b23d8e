package dev.pleat.provider;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** Relays bytes to a model server unchanged, and notes its tool calls without using an adapter. */
final class WireTap implements AutoCloseable {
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

  /** Fails unless these are the tools that the server has called since it was last asked. */
  synchronized void assertNoCallDropped(List<String> seen) {
    List<String> called =
        heard
            .toString()
            .lines()
            .filter(line -> line.startsWith("data:"))
            .flatMap(line -> Json.parse(line.substring("data:".length())).stream())
            .flatMap(WireTap::toolsStartedBy)
            .filter(name -> !name.isEmpty())
            .toList();
    forget();
    assertThat(seen)
        .as("the tools that the server called")
        .containsExactlyInAnyOrderElementsOf(called);
  }

  synchronized void forget() {
    heard.setLength(0);
  }

  private static Stream<String> toolsStartedBy(JsonNode event) {
    return switch (event.path("type").asText()) {
      case "content_block_start" -> Stream.of(event.at("/content_block/name").asText());
      case "response.output_item.added" -> Stream.of(event.at("/item/name").asText());
      default ->
          event
              .at("/choices/0/delta/tool_calls")
              .valueStream()
              .map(call -> call.at("/function/name").asText());
    };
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
