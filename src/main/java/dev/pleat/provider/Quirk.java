package dev.pleat.provider;

import dev.pleat.model.ModelFailure;
import java.util.regex.Pattern;

/**
 * A way in which some servers differ from the rest. Behind a gateway, neither the URL nor the
 * model's name identifies the server, so a quirk is learned from the first error that names it.
 */
public enum Quirk {
  /** Current GPT models take function tools only through the Responses API. */
  RESPONSES_API("(use|only supported in)[^.]{0,20}(v1/responses|responses api)"),
  /** OpenAI's reasoning models refuse {@code max_tokens}; Ollama accepts only that field. */
  MAX_COMPLETION_TOKENS("max_tokens.*max_completion_tokens"),
  /** Older servers refuse the option that asks for token counts. */
  NO_STREAM_OPTIONS("stream_options"),
  /** DeepSeek and Kimi require this field even on a message whose reasoning was dropped. */
  REASONING_CONTENT("missing.*reasoning_content|reasoning_content.*(missing|must be passed)"),
  /** Gemini requires a signature even on a tool call whose signature was dropped. */
  THOUGHT_SIGNATURE("missing.*thought_signature"),
  /** OpenAI and Mistral refuse the longer call ids that another model may have written. */
  SHORT_CALL_IDS("tool_calls\\[\\d+].id.{0,5}string too long|tool call id was.*length of 9"),
  /** OpenAI summarises reasoning only for verified organisations, and only on some models. */
  NO_REASONING_SUMMARY("reasoning.summar|(unsupported|unknown) parameter.{0,5}reasoning"),
  /** A model that does not reason refuses a request for its encrypted reasoning. */
  NO_ENCRYPTED_REASONING("encrypted content is not supported"),
  /** Servers that follow Anthropic's older API read the key from {@code x-api-key}. */
  API_KEY_HEADER {
    @Override
    boolean isNamedIn(ModelFailure refusal) {
      return refusal.status() == 401;
    }
  },
  /** The model takes no images. It is given a note in place of each. */
  NO_IMAGES(
      "image.(input|url)s? (is|are) (not|only) supported|(not|that) support (image.input|images|vision)"
          + "|not a multimodal model|unknown variant .image_url|required for image input"),
  /** The server takes no PDFs. The model is given a note in place of each. */
  NO_PDFS(
      "(content.part.type|unknown variant|invalid value)\\W{1,4}(input_)?file\\b|not support (pdf|file.input)"
          + "|file inputs are not (currently )?supported"),
  /** The server refused a prompt with PDFs, for no reason that is known. */
  REFUSED_PDFS,
  /** The same for images. One bad file must not make every later call of a thread fail. */
  REFUSED_IMAGES,
  /** The saved reasoning in this prompt is invalid, perhaps because another account produced it. */
  INVALID_REASONING(
      "invalid .?signature.? in .?thinking|encrypted.content.*could not be"
          + "|without its required (following|.reasoning.) item|item with id .rs_");

  private final Pattern error;

  /** For a quirk that no words identify. */
  Quirk() {
    this("(?!)");
  }

  Quirk(String error) {
    this.error = Pattern.compile(error, Pattern.CASE_INSENSITIVE);
  }

  boolean isNamedIn(ModelFailure refusal) {
    return isNamedIn(String.valueOf(refusal.getMessage()));
  }

  boolean isNamedIn(String words) {
    return error.matcher(words).find();
  }

  /** False if it is about one prompt, and says nothing of the next. */
  boolean lasts() {
    return this != INVALID_REASONING && this != REFUSED_PDFS && this != REFUSED_IMAGES;
  }
}
