package dev.pleat.model;

import io.smallrye.mutiny.Multi;
import java.time.Duration;

/** A language model, whichever provider serves it. */
public interface Model {
  /** The name that the ledger and the console show. */
  String name();

  /**
   * Makes one attempt at a reply, with no retry and no timeout of its own.
   *
   * <p>The stream is any number of pieces and then exactly one {@link Reply}, whose text is the
   * {@link Chunk.Text} pieces joined. Pieces of reasoning and of arguments are optional; those of a
   * call, joined, must be the start of its arguments in the reply. A stream that was cut short
   * fails with a {@link ModelFailure}; it never completes without its reply. Cancelling closes the
   * upstream request at any moment. No thread is held while it waits.
   */
  Multi<Chunk> stream(Prompt prompt);

  /**
   * The same, but it fails if the provider sends no bytes for the given time, or for twice that
   * before its answer has begun. A model that cannot see its connection ignores the limit.
   */
  default Multi<Chunk> stream(Prompt prompt, Duration silence) {
    return stream(prompt);
  }
}
