package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pleat.text.Excerpt;
import org.jspecify.annotations.Nullable;

/**
 * One line of the mission log. Code writes it, never a model.
 *
 * @param handle of the tool call that an action records
 */
public record MissionLine(Kind kind, String text, int turn, @Nullable String handle) {
  private static final int ARGUMENTS_LENGTH = 160;

  /** The system prompt never quotes what a tool returned, so this gives only how the call ended. */
  static MissionLine of(Event.OutsideCall call, int turn) {
    String ending =
        switch (call.status()) {
          case OK -> "done";
          case UNKNOWN -> "outcome unknown";
          default -> "failed";
        };
    String text =
        "Really called in another branch of this conversation, and not undone: %s %s: %s"
            .formatted(call.tool(), Excerpt.of(call.arguments(), ARGUMENTS_LENGTH), ending);
    return new MissionLine(Kind.ELSEWHERE, text, turn, null);
  }

  /** What a line records. */
  public enum Kind {
    /** A call of an unrepeatable tool. */
    @JsonProperty("action")
    ACTION,
    /** Such a call in another branch of the conversation. */
    @JsonProperty("elsewhere")
    ELSEWHERE,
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
