package dev.pleat.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One model at one provider.
 *
 * @param url the API's base, with no slash at its end
 * @param options further fields for each request's body, such as a temperature
 */
public record Endpoint(URI url, String model, @Nullable String key, ObjectNode options) {
  /** The fields of a request that the adapters write, and that options may therefore not hold. */
  public static final Set<String> RESERVED =
      Set.of(
          "model",
          "system",
          "messages",
          "tools",
          "n",
          "stream",
          "stream_options",
          "max_tokens",
          "max_completion_tokens");

  /** A shorter key could occur inside an ordinary word, so it is matched only as a whole word. */
  private static final int DISTINCTIVE_KEY_LENGTH = 8;

  /** Takes the key out of text from the provider, since some quote it in their errors. */
  String redact(String text) {
    if (key == null) {
      return text;
    }
    String edge = key.length() < DISTINCTIVE_KEY_LENGTH ? "\\b" : "";
    return text.replaceAll(edge + Pattern.quote(key) + edge, "[key]");
  }

  @Override
  public String toString() {
    return model + " at " + url;
  }
}
