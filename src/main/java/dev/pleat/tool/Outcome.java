package dev.pleat.tool;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.thread.Pointer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a tool returns. The whole text is stored; the model gets a bounded view of it.
 *
 * @param failed whether the tool did not do its job. Only a success opens a gate.
 * @param pointers the resources that the call made, changed or read
 * @param summary a few words for the mission log, which is in the system prompt. Keep text from
 *     outside out of it.
 * @param files images, PDFs or texts that go with the text; at most {@link Media#MOST_FILES}
 * @param uncertain whether a failed call may have taken effect all the same
 */
public record Outcome(
    String text,
    boolean failed,
    List<Pointer> pointers,
    @Nullable String summary,
    List<Media> files,
    boolean uncertain) {

  public Outcome {
    if (files.size() > Media.MOST_FILES) {
      throw new IllegalArgumentException(
          "A result can have at most " + Media.MOST_FILES + " files.");
    }
  }

  public Outcome(String text, boolean failed, List<Pointer> pointers, @Nullable String summary) {
    this(text, failed, pointers, summary, List.of(), false);
  }

  public static Outcome text(String text) {
    return new Outcome(text, false, List.of(), null);
  }

  public static Outcome json(Object value) {
    return text(Json.write(value));
  }

  /** A failure, in words that tell the model how to put the call right. */
  public static Outcome failure(String text) {
    return new Outcome(text, true, List.of(), null);
  }

  /** A failure after which the call may have taken effect. Rules count such a call as made. */
  public static Outcome unknown(String text) {
    return new Outcome(text, true, List.of(), null, List.of(), true);
  }

  /** The same outcome, in other words. */
  public Outcome saying(String other) {
    return new Outcome(other, failed, pointers, summary, files, uncertain);
  }

  /** The characters of its text and files. */
  public long size() {
    return text.length()
        + files.stream().mapToLong(file -> requireNonNullElse(file.data(), "").length()).sum();
  }

  public Outcome pointingTo(Pointer... resources) {
    return new Outcome(text, failed, List.of(resources), summary, files, uncertain);
  }

  public Outcome summarised(String words) {
    return new Outcome(text, failed, pointers, words, files, uncertain);
  }

  public Outcome withFiles(List<Media> attached) {
    return new Outcome(text, failed, pointers, summary, List.copyOf(attached), uncertain);
  }
}
