package dev.pleat.context;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.PromptText;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Counts and cuts text in tokens of {@code cl100k_base}. Newer vocabularies need fewer tokens for
 * most text, so a prompt that fits by this count fits by theirs.
 */
public final class Tokens {
  /** What providers add around each message and each tool call. */
  public static final int FRAMING = 4;

  private static final Encoding ENCODING =
      Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.CL100K_BASE);
  private static final int SAMPLE = 32_768;

  /** A text with more characters a token than this is taken not to fit, without counting it. */
  private static final int MOST_CHARS_PER_TOKEN = 32;

  private Tokens() {}

  public static int count(String text) {
    return ENCODING.countTokensOrdinary(text);
  }

  /** The count of a short text, and an estimate from the start of a long one. */
  public static int estimate(String text) {
    String sample = Excerpt.prefix(text, SAMPLE);
    return sample.isEmpty() ? 0 : (int) ((long) count(sample) * text.length() / sample.length());
  }

  /** What a text and its files would cost, were all of it shown. */
  public static int estimate(String text, List<Media> files) {
    return estimate(text)
        + files.stream()
            .mapToInt(
                file -> file.kind() == Media.Kind.TEXT ? estimate(file.text()) : file.tokens())
            .sum();
  }

  public static boolean fits(String text, int tokens) {
    // A char is at most three bytes, and a token at least one.
    if (text.length() * 3L <= tokens) {
      return true;
    }
    if (text.length() > (long) tokens * MOST_CHARS_PER_TOKEN) {
      return false;
    }
    // The start of a long text is usually enough to tell.
    String start = Excerpt.prefix(text, (int) Math.min(text.length(), tokens * 6L));
    return (start.length() * 2 > text.length() || count(start) <= tokens + FRAMING)
        && count(text) <= tokens;
  }

  /** A text as a message of its own. */
  public static PromptText message(String text) {
    return new PromptText(text, count(text) + FRAMING);
  }

  public static int of(ToolCall call) {
    return count(call.id()) + count(call.name()) + count(call.arguments()) + FRAMING;
  }

  /** Without its reasoning, which only the provider can count. */
  public static int of(Message.Assistant message) {
    return count(message.text()) + message.calls().stream().mapToInt(Tokens::of).sum() + FRAMING;
  }

  public static int of(ToolSpec tool) {
    // Providers wrap each definition in an object or two.
    return count(Json.write(tool)) + 2 * FRAMING;
  }

  /** A start of the text that fits, and is nearly the longest that does. */
  public static String head(String text, int tokens) {
    return fit(text, tokens, length -> Excerpt.prefix(text, length));
  }

  /** The same, from the end. */
  public static String tail(String text, int tokens) {
    return fit(text, tokens, length -> suffix(text, length));
  }

  /** The text if it fits; else its start and its end around a marker, which together fit. */
  public static String clip(String text, int tokens, String marker) {
    if (fits(text, tokens)) {
      return text;
    }
    // Tokens can merge or split at the joins, so the sum of the parts is only a first guess.
    for (int room = tokens - count(marker) - 2; room > 0; room -= 4) {
      String clipped = head(text, room * 3 / 4) + "\n" + marker + "\n" + tail(text, room / 4);
      if (fits(clipped, tokens)) {
        return clipped;
      }
    }
    return head(marker, tokens);
  }

  private static String suffix(String text, int length) {
    int start = text.length() - length;
    return text.substring(Excerpt.boundary(text, start) == start ? start : start + 1);
  }

  private static String fit(String text, int tokens, IntFunction<String> part) {
    int length = (int) Math.min(text.length(), Math.max(0, tokens) * 8L);
    while (length > 0) {
      String candidate = part.apply(length);
      int count = count(candidate);
      if (count <= tokens) {
        return candidate;
      }
      length = (int) Math.min(length - 1, (long) length * tokens / count);
    }
    return "";
  }
}
