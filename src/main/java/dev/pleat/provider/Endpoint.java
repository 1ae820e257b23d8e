package dev.pleat.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One model at one provider.
 *
 * @param url the API's base, with no slash at its end
 * @param options further fields for each request's body, such as a temperature
 * @param headers further headers for each request, whose values may be secret
 */
public record Endpoint(
    URI url, String model, @Nullable String key, ObjectNode options, Map<String, String> headers) {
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
          "max_completion_tokens",
          "input",
          "instructions",
          "max_output_tokens",
          "previous_response_id");

  /** A shorter key could occur inside an ordinary word, so it is matched only as a whole word. */
  private static final int DISTINCTIVE_KEY_LENGTH = 8;

  public Endpoint(URI url, String model, @Nullable String key, ObjectNode options) {
    this(url, model, key, options, Map.of());
  }

  public Endpoint at(URI otherUrl) {
    return new Endpoint(otherUrl, model, key, options, headers);
  }

  /** Takes the key and long header values out of a provider's error, since some quote them. */
  String redact(String text) {
    String redacted = text;
    for (String value : headers.values()) {
      String secret = value.replaceFirst("^(?i)(Bearer|Basic) ", "");
      if (secret.length() >= DISTINCTIVE_KEY_LENGTH) {
        redacted = redacted.replace(secret, "[header]");
      }
    }
    if (key == null) {
      return redacted;
    }
    String edge = key.length() < DISTINCTIVE_KEY_LENGTH ? "\\b" : "";
    return redacted.replaceAll(edge + Pattern.quote(key) + edge, "[key]");
  }

  @Override
  public String toString() {
    return model + " at " + url;
  }
}
