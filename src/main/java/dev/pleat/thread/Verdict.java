package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was decided about a tool call.
 *
 * @param source which rule or constraint decided: a file and line, or a constraint's id
 * @param reason for the model and for people; empty where nothing stood in the way
 * @param approvers the roles that may answer a question; empty for the thread's owner
 */
public record Verdict(
    Effect effect, Ground ground, @Nullable String source, String reason, List<String> approvers) {
  public static final Verdict UNOPPOSED = allow(Ground.NONE, "");

  /** What becomes of the call. */
  public enum Effect {
    @JsonProperty("allow")
    ALLOW,
    @JsonProperty("ask")
    ASK,
    @JsonProperty("deny")
    DENY
  }

  /** The kind of thing that decided. */
  public enum Ground {
    @JsonProperty("none")
    NONE,
    /** The active phase does not have the tool. */
    @JsonProperty("phase")
    PHASE,
    @JsonProperty("gate")
    GATE,
    /** A limit on what is delegated. */
    @JsonProperty("sub_agent")
    SUB_AGENT,
    @JsonProperty("rule")
    RULE,
    @JsonProperty("constraint")
    CONSTRAINT,
    /** The tool needs a person's approval, or the call has it. */
    @JsonProperty("approval")
    APPROVAL
  }

  public static Verdict allow(Ground ground, String reason) {
    return new Verdict(Effect.ALLOW, ground, null, reason, List.of());
  }

  public static Verdict ask(Ground ground, String reason, List<String> approvers) {
    return new Verdict(Effect.ASK, ground, null, reason, approvers);
  }

  public static Verdict deny(Ground ground, String reason) {
    return new Verdict(Effect.DENY, ground, null, reason, List.of());
  }

  public Verdict from(String rule) {
    return new Verdict(effect, ground, rule, reason, approvers);
  }
}
