package dev.pleat.model;

import io.smallrye.mutiny.Multi;

/** A language model, whichever provider serves it. */
public interface Model {
  /** The name that the ledger and the console show. */
  String name();

  /**
   * Makes one attempt at a reply, with no retry and no timeout of its own.
   *
   * <p>The stream is any number of {@link Chunk.Text} and then exactly one {@link Reply}, whose
   * text is those pieces joined. A stream that was cut short fails with a {@link ModelFailure}; it
   * never completes without its reply. Cancelling closes the upstream request at any moment. No
   * thread is held while it waits.
   */
  Multi<Chunk> stream(Prompt prompt);
}
