package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;

/** One line of the mission log. Code writes it, never a model. */
public record MissionLine(Kind kind, String text) {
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
