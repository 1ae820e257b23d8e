package dev.pleat.provider.openai;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.model.Reply;
import dev.pleat.model.Usage;
import dev.pleat.provider.ReplyReader;
import java.util.Optional;
import java.util.function.Consumer;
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
  public void accept(JsonNode chunk, Consumer<Chunk> out) {
    if (chunk.path("usage").hasNonNull("prompt_tokens")) {
      usage = TokenCounts.of(chunk.path("usage"), "prompt", "completion");
    }
    JsonNode choice = chunk.path("choices").path(0);
    String reason = choice.path("finish_reason").asText("");
    if (!reason.isEmpty()) {
      finishReason = reason;
    }
    JsonNode delta = choice.path("delta");
    out.accept(new Chunk.Reasoning(reasoning.accept(delta)));
    String piece = textOf(delta.path("content")) + delta.path("refusal").asText("");
    text.append(piece);
    out.accept(new Chunk.Text(piece));
    delta.path("tool_calls").forEach(call -> out.accept(calls.accept(call)));
  }

  /** Content is a string or, from Mistral and some gateways, a list of parts. */
  static String textOf(JsonNode content) {
    if (!content.isArray()) {
      return content.asText("");
    }
    return content
        .valueStream()
        .filter(part -> part.path("type").asText("text").endsWith("text"))
        .map(part -> part.isTextual() ? part.asText() : part.path("text").asText(""))
        .collect(joining());
  }

  static ModelFailure filtered() {
    return new ModelFailure(Kind.PERMANENT, "The provider's content filter stopped the reply.");
  }

  @Override
  public Optional<Reply> finish() {
    return switch (finishReason) {
      case "" -> Optional.empty();
      case "length", "model_length" -> Optional.of(reply(true));
      case "content_filter" -> throw filtered();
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
}
