package dev.pleat.marketing.imports;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;

/** Streams JSON messages: one, several in a row, an array of them, or an object's {@code batch}. */
final class Messages {
  private static final int LARGEST = 1 << 20;

  private final ObjectReader trees =
      Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private final Receiver receiver;
  private long read;
  private long messageStart;

  /** Takes the messages in turn. */
  @FunctionalInterface
  interface Receiver {
    void take(long line, JsonNode message) throws SQLException;
  }

  Messages(Receiver receiver) {
    this.receiver = receiver;
  }

  void readAll(InputStream in) throws IOException, SQLException {
    try (JsonParser parser = trees.createParser(new Metered(in, this::watch))) {
      while (parser.nextToken() != null) {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
          array(parser);
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
          object(parser);
        } else {
          give(parser.currentTokenLocation().getLineNr(), trees.readTree(parser));
        }
      }
    }
  }

  private void array(JsonParser parser) throws IOException, SQLException {
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      give(parser.currentTokenLocation().getLineNr(), trees.readTree(parser));
    }
  }

  /** An object is a message unless it turns out to hold a batch, which may be too large to hold. */
  private void object(JsonParser parser) throws IOException, SQLException {
    long line = parser.currentTokenLocation().getLineNr();
    ObjectNode message = Json.object();
    boolean batch = false;
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("batch")) {
        batch = true;
        array(parser);
      } else {
        message.set(name, trees.readTree(parser));
      }
    }
    if (!batch) {
      give(line, message);
    }
  }

  private void give(long line, JsonNode message) throws SQLException {
    receiver.take(line, message);
    messageStart = read;
  }

  private void watch(long bytes) {
    read = bytes;
    if (read - messageStart > LARGEST) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE, "One message is over 1 MB. Put many messages under \"batch\".");
    }
  }
}
