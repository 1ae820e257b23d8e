package dev.pleat.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import io.smallrye.mutiny.Multi;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a body of server-sent events, each holding JSON, wherever its bytes happen to be split. */
public final class EventStream {
  static final int MAX_BYTES = 64 << 20;

  private static final String DONE = "[DONE]";

  /** Marks the end of the stream. No other empty text is passed on. */
  private static final Chunk END = new Chunk.Text("");

  private static final Pattern IGNORED_FIELD = Pattern.compile("(event|id|retry)?:");

  private final Endpoint endpoint;
  private final ReplyReader reader;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final StringBuilder data = new StringBuilder();
  private final StringBuilder otherLines = new StringBuilder();
  private boolean afterCarriageReturn;
  private long received;
  private @Nullable ModelFailure failure;

  private EventStream(Endpoint endpoint, ReplyReader reader) {
    this.endpoint = endpoint;
    this.reader = reader;
  }

  /** The pieces of a reply and then the reply, or else a {@link ModelFailure}. */
  public static Multi<Chunk> read(Multi<byte[]> body, ReplyReader reader, Endpoint endpoint) {
    EventStream stream = new EventStream(endpoint, reader);
    return body.onItem()
        .transformToIterable(bytes -> stream.pieces(stream.feed(bytes)))
        .onCompletion()
        .continueWith(() -> stream.pieces(stream.end()))
        .select()
        .first(piece -> !piece.equals(END))
        .onCompletion()
        .continueWith(() -> List.of(stream.reply()));
  }

  /** The pieces in events that arrived together, then {@link #END} if one ended the stream. */
  private List<Chunk> pieces(List<String> events) {
    List<Chunk> pieces = new ArrayList<>();
    for (String event : events) {
      try {
        if (!event.equals(DONE)) {
          reader.accept(event(event), piece -> append(pieces, piece));
          continue;
        }
      } catch (ModelFailure reported) {
        failure = reported;
      }
      pieces.add(END);
      break;
    }
    return pieces;
  }

  /** Drops empty pieces, and joins adjacent text, which saves work for each token under load. */
  private static void append(List<Chunk> pieces, Chunk piece) {
    int last = pieces.size() - 1;
    if (piece instanceof Chunk.Text more
        && last >= 0
        && pieces.get(last) instanceof Chunk.Text text) {
      pieces.set(last, new Chunk.Text(text.text() + more.text()));
    } else if (!piece.equals(END) && !piece.equals(new Chunk.Reasoning(""))) {
      pieces.add(piece);
    }
  }

  private Chunk reply() {
    if (failure != null) {
      throw failure;
    }
    return reader.finish().orElseThrow(this::unfinished);
  }

  /** The data of the events that these bytes complete. */
  private List<String> feed(byte[] bytes) {
    received += bytes.length;
    if (received > MAX_BYTES) {
      throw new ModelFailure(
          ModelFailure.Kind.PERMANENT, "The model's reply passed " + (MAX_BYTES >> 20) + " MB.");
    }
    List<String> events = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\r' || bytes[i] == '\n') {
        if (bytes[i] == '\r' || !afterCarriageReturn) {
          line.write(bytes, start, i - start);
          endLine(events);
        }
        start = i + 1;
      }
      afterCarriageReturn = bytes[i] == '\r';
    }
    line.write(bytes, start, bytes.length - start);
    return events;
  }

  /**
   * At the end of the body, accepts a final event with no blank line after it, if its JSON is
   * whole.
   */
  private List<String> end() {
    List<String> events = new ArrayList<>();
    endLine(events);
    endLine(events);
    events.removeIf(event -> Json.parse(event).isEmpty());
    return events;
  }

  private void endLine(List<String> events) {
    String text = line.toString(UTF_8);
    line.reset();
    if (text.isEmpty()) {
      String event = data.toString().strip();
      data.setLength(0);
      if (!event.isEmpty()) {
        events.add(event);
      }
    } else if (text.startsWith("data:")) {
      data.append(text, "data:".length(), text.length()).append('\n');
    } else if (text.startsWith("error:")) {
      // Some builds of llama.cpp report a failure in a field of this name.
      data.append("{\"error\":").append(text, "error:".length(), text.length()).append('}');
    } else if (!IGNORED_FIELD.matcher(text).lookingAt()) {
      otherLines.append(text).append('\n');
    }
  }

  private JsonNode event(String data) {
    JsonNode event = Json.parse(data).orElseThrow(() -> Failures.inStream(endpoint, data));
    if (ErrorBody.isError(event)) {
      throw Failures.inStream(endpoint, data);
    }
    return event;
  }

  private ModelFailure unfinished() {
    String other = otherLines.toString().strip();
    Optional<JsonNode> document = Json.parse(other);
    if (document.filter(ErrorBody::isError).isPresent()) {
      return Failures.inStream(endpoint, other);
    }
    if (document.isPresent() || other.startsWith("<")) {
      return new ModelFailure(
          ModelFailure.Kind.PERMANENT,
          endpoint.url()
              + " answered with a document, not a stream. Check PLEAT_MODEL_URL, or the named model's _URL.");
    }
    return new ModelFailure(
        ModelFailure.Kind.TEMPORARY, "The model's reply was cut off before it had finished.");
  }
}
