package dev.pleat.connector.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.parsetools.RecordParser;
import java.time.Duration;
import java.util.function.Consumer;

/** Parses server-sent events that each hold a JSON-RPC message, wherever the bytes are split. */
final class EventReader implements Consumer<Buffer> {
  private final Consumer<JsonNode> messages;
  private final RecordParser lines = RecordParser.newDelimited("\n", this::readLine);
  private final StringBuilder data = new StringBuilder();
  private int bytesInEvent;
  private volatile String lastId = "";
  private volatile Duration retry = Duration.ofSeconds(1);

  EventReader(Consumer<JsonNode> messages) {
    this.messages = messages;
  }

  @Override
  public void accept(Buffer part) {
    bytesInEvent += part.length();
    if (bytesInEvent > McpAddress.MAX_MESSAGE_BYTES) {
      throw new IllegalStateException(McpAddress.TOO_LARGE);
    }
    lines.handle(part);
  }

  /** Where the stream can be resumed; empty if it cannot. */
  String lastId() {
    return lastId;
  }

  /** How long the server wants a client to wait before it resumes. */
  Duration retry() {
    return retry;
  }

  private void readLine(Buffer bytes) {
    String[] line = bytes.toString(UTF_8).stripTrailing().split(": ?", 2);
    String value = line.length == 2 ? line[1] : "";
    switch (line[0]) {
      case "data" -> data.append(value).append('\n');
      case "id" -> lastId = value;
      case "retry" -> {
        if (value.matches("\\d{1,9}")) {
          retry = Duration.ofMillis(Math.max(100, Long.parseLong(value)));
        }
      }
      case "" -> {
        if (line.length == 1) {
          Json.parse(data.toString()).ifPresent(messages);
          data.setLength(0);
          bytesInEvent = 0;
        }
      }
      default -> {}
    }
  }
}
