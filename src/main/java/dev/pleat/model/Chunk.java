package dev.pleat.model;

/** A piece of a streamed reply. */
public sealed interface Chunk permits Chunk.Text, Chunk.Reasoning, Chunk.Arguments, Reply {
  record Text(String text) implements Chunk {}

  /** Reasoning that a person can read. It is shown to the user, and is not part of the text. */
  record Reasoning(String text) implements Chunk {}

  /**
   * The next piece of a tool call's arguments. It is empty if only the tool's name is known so far.
   *
   * @param call the call's index in {@link Reply#calls()}
   */
  record Arguments(int call, String tool, String text) implements Chunk {}
}
