package dev.pleat.provider.openai;

import dev.pleat.model.ModelFailure;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A way in which some compatible servers differ from the rest. Behind a gateway, neither the URL
 * nor the model's name identifies the server, so a quirk is learned from the first error that names
 * it.
 */
enum Quirk {
  /** OpenAI's reasoning models refuse {@code max_tokens}; Ollama accepts only that field. */
  MAX_COMPLETION_TOKENS("max_tokens.*max_completion_tokens"),
  /** Older servers refuse the option that asks for token counts. */
  NO_STREAM_OPTIONS("stream_options"),
  /** DeepSeek and Kimi require this field even on a message whose reasoning was dropped. */
  REASONING_CONTENT("missing.*reasoning_content|reasoning_content.*(missing|must be passed)"),
  /** Gemini requires a signature even on a tool call whose signature was dropped. */
  THOUGHT_SIGNATURE("missing.*thought_signature");

  private final Pattern refusal;

  Quirk(String refusal) {
    this.refusal = Pattern.compile(refusal, Pattern.CASE_INSENSITIVE);
  }

  static List<Quirk> namedIn(Throwable failure) {
    if (failure instanceof ModelFailure refused && refused.kind() == ModelFailure.Kind.PERMANENT) {
      String said = String.valueOf(refused.getMessage());
      return Stream.of(values()).filter(each -> each.refusal.matcher(said).find()).toList();
    }
    return List.of();
  }
}
