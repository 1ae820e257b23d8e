package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.Usage;
import org.jspecify.annotations.Nullable;

/** Reads the {@code usage} object, which OpenAI's two APIs shape alike and name differently. */
final class TokenCounts {
  private TokenCounts() {}

  /**
   * The counts, or null if there are none. Gemini and xAI leave reasoning out of the output count
   * but bill for it, so whatever the total has beyond input and output is counted as reasoning.
   *
   * @param in the API's word for input: "prompt" or "input"
   * @param out its word for output: "completion" or "output"
   */
  static @Nullable Usage of(JsonNode usage, String in, String out) {
    if (!usage.hasNonNull(in + "_tokens")) {
      return null;
    }
    int input = usage.path(in + "_tokens").asInt();
    int output = usage.path(out + "_tokens").asInt();
    int hidden = Math.max(0, usage.path("total_tokens").asInt() - input - output);
    JsonNode cache = usage.path(in + "_tokens_details");
    return new Usage(
        input,
        cache.path("cached_tokens").asInt(),
        cache.path("cache_write_tokens").asInt(),
        output + hidden,
        Math.max(hidden, usage.path(out + "_tokens_details").path("reasoning_tokens").asInt()));
  }
}
