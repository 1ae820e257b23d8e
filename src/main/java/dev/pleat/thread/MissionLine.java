package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * One line of the mission log. Code writes it, never a model.
 *
 * @param handle of the tool call that an action records
 */
public record MissionLine(Kind kind, String text, int turn, @Nullable String handle) {
  /** What a line records. */
  public enum Kind {
    /** A call of an unrepeatable tool. */
    @JsonProperty("action")
    ACTION,
    /** A finished phase. */
    @JsonProperty("phase")
    PHASE,
    /** A request that used tools, and was answered. */
    @JsonProperty("answered")
    ANSWERED,
    /** A request that used tools, and ended without an answer. */
    @JsonProperty("unfinished")
    UNFINISHED
  }
}
