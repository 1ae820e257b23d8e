package dev.pleat.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A model's whole reply.
 *
 * @param opaque data that the provider needs sent back with this message, such as reasoning or a
 *     signature
 * @param truncated whether the reply ran into its token limit
 * @param usage the provider's own count, where it gave one
 */
public record Reply(
    String text,
    List<ToolCall> calls,
    @Nullable JsonNode opaque,
    boolean truncated,
    @Nullable Usage usage)
    implements Chunk {

  /** A complete reply with no opaque data and no usage. */
  public static Reply of(String text, List<ToolCall> calls) {
    return new Reply(text, calls, null, false, null);
  }
}
