package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/**
 * A rule in the user's exact words.
 *
 * @param turn the turn in which the user said it
 * @param check what enforces it, if anything does
 */
public record Constraint(String id, String quote, int turn, PinnedBy by, @Nullable Check check) {

  /**
   * Forbids calls of a tool.
   *
   * @param when a CEL condition that is true of a forbidden call; all are, if it is absent
   */
  public record Check(
      String tool,
      @JsonPropertyDescription("CEL, true to refuse a call, as args.amount > 50. Default: always")
          @Nullable String when) {}

  /** Who chose to pin it. The words are the user's in every case. */
  public enum PinnedBy {
    @JsonProperty("user")
    USER,
    @JsonProperty("agent")
    AGENT,
    @JsonProperty("compaction")
    COMPACTION
  }
}
