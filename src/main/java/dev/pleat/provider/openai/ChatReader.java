package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.model.Reply;
import dev.pleat.model.Usage;
import dev.pleat.provider.ReplyReader;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the chunks of one chat completion. */
final class ChatReader implements ReplyReader {
  private final String model;
  private final StringBuilder text = new StringBuilder();
  private final CallDeltas calls = new CallDeltas();
  private final ReasoningDeltas reasoning = new ReasoningDeltas();
  private String finishReason = "";
  private @Nullable Usage usage;

  ChatReader(String model) {
    this.model = model;
  }

  @Override
  public String accept(JsonNode chunk) {
    if (chunk.path("usage").hasNonNull("prompt_tokens")) {
      usage = usage(chunk.path("usage"));
    }
    JsonNode choice = chunk.path("choices").path(0);
    String reason = choice.path("finish_reason").asText("");
    if (!reason.isEmpty()) {
      finishReason = reason;
    }
    JsonNode delta = choice.path("delta");
    delta.path("tool_calls").forEach(calls::accept);
    reasoning.accept(delta);
    String piece = delta.path("content").asText("") + delta.path("refusal").asText("");
    text.append(piece);
    return piece;
  }

  @Override
  public Optional<Reply> finish() {
    return switch (finishReason) {
      case "" -> Optional.empty();
      case "length", "model_length" -> Optional.of(reply(true));
      case "content_filter" ->
          throw new ModelFailure(
              Kind.PERMANENT, "The provider's content filter stopped the reply.");
      case "error", "abort", "network_error", "insufficient_system_resource" ->
          throw new ModelFailure(
              Kind.TEMPORARY, "The provider gave up on the reply (" + finishReason + ").");
      default -> Optional.of(reply(false));
    };
  }

  private Reply reply(boolean truncated) {
    JsonNode opaque = new SavedReasoning(reasoning.fields(), calls.extras()).toOpaque(model);
    return new Reply(text.toString(), calls.calls(truncated), opaque, truncated, usage);
  }

  private static Usage usage(JsonNode usage) {
    JsonNode details = usage.path("prompt_tokens_details");
    return new Usage(
        usage.path("prompt_tokens").asInt(),
        details.path("cached_tokens").asInt(),
        details.path("cache_write_tokens").asInt(),
        usage.path("completion_tokens").asInt());
  }
}
