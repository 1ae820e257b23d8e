package dev.pleat.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Reply;
import io.smallrye.mutiny.subscription.MultiEmitter;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads a body of server-sent events, each holding JSON, wherever its bytes happen to be split. It
 * emits the pieces of a reply and then the reply, or else a {@link ModelFailure}.
 */
public final class EventStream {
  static final int MAX_BYTES = 64 << 20;

  private static final String DONE = "[DONE]";
  private static final Pattern IGNORED_FIELD = Pattern.compile("(event|id|retry)?:");

  private final Endpoint endpoint;
  private final ReplyReader reader;
  private final MultiEmitter<? super Chunk> out;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final StringBuilder data = new StringBuilder();
  private final StringBuilder otherLines = new StringBuilder();
  private final List<String> events = new ArrayList<>();
  private final List<Chunk> pieces = new ArrayList<>();
  private boolean afterCarriageReturn;
  private long received;
  private boolean over;
  private volatile boolean answering;
  private volatile boolean replied;

  public EventStream(Endpoint endpoint, ReplyReader reader, MultiEmitter<? super Chunk> out) {
    this.endpoint = endpoint;
    this.reader = reader;
    this.out = out;
  }

  /** Takes the next bytes of the body. Any that follow the reply's end are ignored. */
  public synchronized void feed(byte[] bytes) {
    received += bytes.length;
    if (received > MAX_BYTES) {
      fail(
          new ModelFailure(
              ModelFailure.Kind.PERMANENT,
              "The model's reply passed " + (MAX_BYTES >> 20) + " MB."));
    } else if (!over) {
      split(bytes);
      readEvents(false);
    }
  }

  /** Takes the body's end. A last event needs no blank line after it, if its JSON is whole. */
  public synchronized void end() {
    if (!over) {
      endLine();
      endLine();
      events.removeIf(event -> Json.parse(event).isEmpty());
      readEvents(true);
    }
  }

  /** Ends the reply, unless it has ended or is no longer wanted. */
  synchronized void fail(Throwable failure) {
    if (!over && !out.isCancelled()) {
      over = true;
      out.fail(failure);
    }
  }

  /** Whether the latest piece was more than reasoning. */
  boolean answering() {
    return answering;
  }

  /** Whether the whole reply has arrived. */
  boolean replied() {
    return replied;
  }

  private void readEvents(boolean last) {
    try {
      if (emitPieces() || last) {
        Reply reply = reader.finish().orElseThrow(this::unfinished);
        over = true;
        replied = true;
        out.emit(reply).complete();
      }
    } catch (RuntimeException failure) {
      fail(failure);
    }
  }

  /** Emits the pieces in events that arrived together, and says whether one ended the stream. */
  private boolean emitPieces() {
    try {
      for (String event : events) {
        if (event.equals(DONE)) {
          return true;
        }
        reader.accept(event(event), this::add);
      }
      return false;
    } finally {
      events.clear();
      for (Chunk piece : pieces) {
        answering = !(piece instanceof Chunk.Reasoning);
        out.emit(piece);
      }
      pieces.clear();
    }
  }

  /** Drops empty pieces, and joins adjacent text, which saves work for each token under load. */
  private void add(Chunk piece) {
    if (piece instanceof Chunk.Text more) {
      int last = pieces.size() - 1;
      if (last >= 0 && pieces.get(last) instanceof Chunk.Text text) {
        pieces.set(last, new Chunk.Text(text.text() + more.text()));
      } else if (!more.text().isEmpty()) {
        pieces.add(piece);
      }
    } else if (!(piece instanceof Chunk.Reasoning thought && thought.text().isEmpty())) {
      pieces.add(piece);
    }
  }

  /** Collects the data of the events that these bytes complete. */
  private void split(byte[] bytes) {
    int start = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\r' || bytes[i] == '\n') {
        if (bytes[i] == '\r' || !afterCarriageReturn) {
          line.write(bytes, start, i - start);
          endLine();
        }
        start = i + 1;
      }
      afterCarriageReturn = bytes[i] == '\r';
    }
    line.write(bytes, start, bytes.length - start);
  }

  private void endLine() {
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
