package dev.pleat.eval.measure;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingRegistry;
import com.knuddels.jtokkit.api.EncodingType;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns the parts of a prompt into tokens. It encodes each distinct part once and remembers it, so
 * use one for each conversation.
 */
public final class Tokenizer {
  private static final EncodingRegistry ENCODINGS = Encodings.newLazyEncodingRegistry();

  /** How many tokens providers add around each message and each tool call. */
  private static final int FRAMING = 4;

  // The tokens that frame each kind of part. They are negative, so that no text has them.
  private static final int SCHEMA = -1;
  private static final int SYSTEM = -2;
  private static final int USER = -3;
  private static final int ASSISTANT = -4;
  private static final int CALL = -5;
  private static final int RESULT = -6;

  private final Encoding encoding;
  private final Map<Object, int[]> encoded = new ConcurrentHashMap<>();

  private Tokenizer(EncodingType type) {
    this.encoding = ENCODINGS.getEncoding(type);
  }

  /** The vocabulary in which Pleat's budgets are counted. */
  public static Tokenizer cl100k() {
    return new Tokenizer(EncodingType.CL100K_BASE);
  }

  public static Tokenizer o200k() {
    return new Tokenizer(EncodingType.O200K_BASE);
  }

  public int count(Prompt prompt) {
    return parts(prompt).stream().mapToInt(part -> part.length).sum();
  }

  public int count(Message message) {
    return tokens(message).length;
  }

  /**
   * The tokens of each tool, of the system prompt and of each message, in the order in which
   * providers cache them. Equal parts give the same array.
   */
  List<int[]> parts(Prompt prompt) {
    List<int[]> parts = new ArrayList<>();
    prompt.tools().forEach(tool -> parts.add(encoded.computeIfAbsent(tool, any -> encode(tool))));
    parts.add(
        encoded.computeIfAbsent(prompt.system(), any -> framed(SYSTEM, prompt.system()).toArray()));
    prompt.messages().forEach(message -> parts.add(tokens(message)));
    return parts;
  }

  private int[] tokens(Message message) {
    return encoded.computeIfAbsent(message, any -> encode(message));
  }

  /** Providers wrap a tool's definition in two objects, so it has two frames. */
  private int[] encode(ToolSpec tool) {
    return IntStream.concat(framed(SCHEMA), framed(SCHEMA, Json.write(tool))).toArray();
  }

  private int[] encode(Message message) {
    if (!(message instanceof Message.Assistant reply)) {
      int frame = message instanceof Message.User ? USER : RESULT;
      return framed(frame, message.text()).toArray();
    }
    String opaque = reply.opaque() == null ? "" : reply.opaque().toString();
    IntStream calls =
        reply.calls().stream()
            .flatMapToInt(call -> framed(CALL, call.id(), call.name(), call.arguments()));
    return IntStream.concat(framed(ASSISTANT, opaque, reply.text()), calls).toArray();
  }

  private IntStream framed(int frame, String... texts) {
    return IntStream.concat(
        IntStream.generate(() -> frame).limit(FRAMING),
        Stream.of(texts)
            .flatMapToInt(text -> IntStream.of(encoding.encodeOrdinary(text).toArray())));
  }
}
