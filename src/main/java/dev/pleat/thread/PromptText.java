package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pleat.model.Media;
import java.util.List;

/**
 * Text as the model sees it, with what it costs in a prompt. It is counted once, when it is logged.
 *
 * @param references the lines of the text that stand for a passage further up the prompt
 * @param media the images and PDFs shown with it, without their data. Its tokens include theirs.
 */
public record PromptText(
    String text,
    int tokens,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Reference> references,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Media> media) {
  public static final PromptText NOTHING = new PromptText("", 0);

  public PromptText(String text, int tokens) {
    this(text, tokens, List.of(), List.of());
  }

  /**
   * Says that one line stands for {@code count} lines of an earlier text, starting at its line
   * {@code from}. Lines count from 0.
   *
   * @param renumbered whether the passage's line numbers carry on from the line above the
   *     reference, in place of those in the source
   */
  public record Reference(int line, String source, int from, int count, boolean renumbered) {}
}
