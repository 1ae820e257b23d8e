package dev.pleat.thread;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened in a thread.
 *
 * <p>These records are the stored format. A released name or field is never renamed or given a new
 * meaning; see {@link Entry#FORMAT}. Whatever the model sees is logged as it was rendered, so a
 * past prompt depends on nothing but the log.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Event.TurnStarted.class, name = "turn_started"),
  @JsonSubTypes.Type(value = Event.Equipped.class, name = "equipped"),
  @JsonSubTypes.Type(value = Event.Briefed.class, name = "briefed"),
  @JsonSubTypes.Type(value = Event.CallStarted.class, name = "call_started"),
  @JsonSubTypes.Type(value = Event.Replied.class, name = "replied"),
  @JsonSubTypes.Type(value = Event.Summarised.class, name = "summarised"),
  @JsonSubTypes.Type(value = Event.CallFailed.class, name = "call_failed"),
  @JsonSubTypes.Type(value = Event.Decided.class, name = "decided"),
  @JsonSubTypes.Type(value = Event.ToolsStarted.class, name = "tools_started"),
  @JsonSubTypes.Type(value = Event.ToolFinished.class, name = "tool_finished"),
  @JsonSubTypes.Type(value = Event.ApprovalAsked.class, name = "approval_asked"),
  @JsonSubTypes.Type(value = Event.ApprovalAnswered.class, name = "approval_answered"),
  @JsonSubTypes.Type(value = Event.Folded.class, name = "folded"),
  @JsonSubTypes.Type(value = Event.Shrunk.class, name = "shrunk"),
  @JsonSubTypes.Type(value = Event.ReasoningDropped.class, name = "reasoning_dropped"),
  @JsonSubTypes.Type(value = Event.Compacted.class, name = "compacted"),
  @JsonSubTypes.Type(value = Event.ConstraintsChanged.class, name = "constraints_changed"),
  @JsonSubTypes.Type(value = Event.Delegated.class, name = "delegated"),
  @JsonSubTypes.Type(value = Event.Branched.class, name = "branched"),
  @JsonSubTypes.Type(value = Event.CalledElsewhere.class, name = "called_elsewhere"),
  @JsonSubTypes.Type(value = Event.ClientChanged.class, name = "client_changed"),
  @JsonSubTypes.Type(value = Event.HandedOver.class, name = "handed_over"),
  @JsonSubTypes.Type(value = Event.Quoted.class, name = "quoted"),
  @JsonSubTypes.Type(value = Event.CaughtUp.class, name = "caught_up"),
  @JsonSubTypes.Type(value = Event.Corrected.class, name = "corrected"),
  @JsonSubTypes.Type(value = Event.Recovered.class, name = "recovered"),
  @JsonSubTypes.Type(value = Event.InputRefused.class, name = "input_refused"),
  @JsonSubTypes.Type(value = Event.TurnEnded.class, name = "turn_ended")
})
public sealed interface Event {

  /** The id of the reply that the next entry ends, if this begins one. */
  default @Nullable String opensReply() {
    if (this instanceof Quoted quoted) {
      return quoted.messageId();
    }
    return this instanceof CallStarted started ? started.messageId() : null;
  }

  /**
   * A user's message left the inbox.
   *
   * @param handle where the whole text is stored
   * @param wholeTokens what the whole text would cost
   * @param files each with its handle, and without its data
   */
  record TurnStarted(
      String messageId,
      String text,
      String handle,
      PromptText shown,
      int wholeTokens,
      String phase,
      @Nullable Sender sender,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<Media> files)
      implements Event {}

  /** The instructions or tools changed. */
  record Equipped(@JsonProperty("kit") PhasePrompt phasePrompt) implements Event {}

  /** The memory block was rendered. */
  record Briefed(Memory memory, PromptText shown) implements Event {}

  /**
   * An attempt at a model call began. The thread's next entry says how it ended.
   *
   * @param fullHistory roughly what the prompt would have cost, had nothing ever been left out
   * @param aside the prompt of a summary call. Any other is the projection of the log up to here.
   */
  record CallStarted(
      int call,
      String messageId,
      String model,
      Regions tokens,
      long fullHistory,
      @Nullable Prompt aside)
      implements Event {}

  /**
   * The model replied. With no calls, this is the turn's answer.
   *
   * @param shown the reply as later prompts carry it, with one call for each of {@code calls}
   * @param partial whether {@code shown} leaves out some of the text or arguments
   * @param reasoning what the user can read of its reasoning
   */
  record Replied(
      String messageId,
      String text,
      List<LoggedToolCall> calls,
      Message.Assistant shown,
      int tokens,
      Spend spend,
      boolean partial,
      @Nullable String reasoning)
      implements Event {}

  /** A summary call replied. Nothing of it is used until it has been checked. */
  record Summarised(String text, Spend spend) implements Event {}

  /**
   * An attempt ended with no reply. The model never sees its partial text.
   *
   * @param withdrawn whether the user's screen should lose that text too
   * @param overflow whether the provider found the prompt too large
   * @param spend present if the model finished, and so was paid, but gave nothing usable
   * @param retry the attempt that follows, unless the prompt is shrunk first or the turn ends
   * @param status the HTTP status that the provider gave, or 0
   */
  record CallFailed(
      String messageId,
      String partial,
      String reason,
      boolean withdrawn,
      boolean overflow,
      @Nullable Spend spend,
      @Nullable Retry retry,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) int status)
      implements Event {
    public CallFailed(
        String messageId,
        String partial,
        String reason,
        boolean withdrawn,
        boolean overflow,
        @Nullable Spend spend,
        @Nullable Retry retry) {
      this(messageId, partial, reason, withdrawn, overflow, spend, retry, 0);
    }

    public CallFailed(
        String messageId, String partial, String reason, boolean withdrawn, boolean overflow) {
      this(messageId, partial, reason, withdrawn, overflow, null, null);
    }
  }

  /**
   * The plan for another attempt at a reply. Models go by their names in the settings.
   *
   * @param attempt its number, from 2
   * @param delayMillis the wait before it
   * @param failed the model of the attempt before
   * @param restMillis how long that model must be left alone; absent if it was given up
   */
  record Retry(
      int attempt, String model, long delayMillis, String failed, @Nullable Long restMillis) {}

  /** A call was allowed or denied, or is to be put to a person. */
  record Decided(String handle, String tool, Verdict verdict) implements Event {}

  /** These calls are about to run. */
  record ToolsStarted(List<String> handles) implements Event {}

  /**
   * A call has its result, whose whole text is stored under the same handle.
   *
   * @param digest of the whole text
   * @param gate whether this success opens a gate
   * @param mission the line that the mission log gains
   * @param plain the view without tables and references, if it has any. Clients get this form.
   * @param partial whether the view leaves anything out
   * @param files each with its handle, and without its data
   */
  record ToolFinished(
      String tool,
      Result result,
      int wholeTokens,
      long digest,
      boolean gate,
      List<Pointer> pointers,
      @Nullable String mission,
      @Nullable String plain,
      boolean partial,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<Media> files)
      implements Event {}

  /** The run stopped to wait for a person. */
  record ApprovalAsked(List<Question> questions, List<Constraint> constraints) implements Event {}

  /**
   * What a person is asked about one call.
   *
   * @param approvers the roles that may approve it; empty for the thread's owner
   */
  record Question(
      String handle,
      String tool,
      JsonNode arguments,
      String message,
      JsonNode details,
      List<String> approvers) {
    /** Format 1 has no approvers. */
    public Question {
      approvers = requireNonNullElse(approvers, List.of());
    }
  }

  /**
   * The next run of the same turn began. It has no decisions if the turn waited for a client's
   * results.
   */
  record ApprovalAnswered(List<Input.Decision> decisions) implements Event {}

  /**
   * A fold. This is also its journal entry.
   *
   * @param left the results that left the prompt
   */
  record Folded(
      String from,
      String to,
      @Nullable String reason,
      @JsonProperty("artifacts") List<Note> notes,
      List<String> retired,
      List<PutAway> left,
      int tokensBefore,
      int tokensAfter)
      implements Event {

    public Folded measured(int after) {
      return new Folded(from, to, reason, notes, retired, left, tokensBefore, after);
    }
  }

  /** A result that a fold took out of the prompt, perhaps before the model had seen it. */
  record PutAway(String handle, String tool, boolean seen, boolean failed) {}

  /**
   * Some results or requests got new views, by handle. A view grows if the source of its references
   * has left.
   */
  record Shrunk(Map<String, PromptText> views, int tokensBefore, int tokensAfter)
      implements Event {}

  /**
   * Later prompts carry some replies without their reasoning.
   *
   * @param tokens what each of those replies now costs, by its position
   */
  record ReasoningDropped(Map<Long, Integer> tokens) implements Event {}

  /**
   * Whole items left the prompt.
   *
   * @param items their positions
   * @param summarised false if they were only trimmed
   * @param shown the text that replaces everything that has left so far
   * @param failure why there is no summary, where one was wanted
   */
  record Compacted(
      List<Long> items,
      boolean summarised,
      Summary summary,
      PromptText shown,
      int tokensBefore,
      int tokensAfter,
      @Nullable String failure)
      implements Event {}

  record ConstraintsChanged(Constraints constraints) implements Event {}

  /** An entry in the log of the sub-agent that the call with this handle started. */
  record Delegated(String handle, Entry entry) implements Event {}

  /** This thread was forked from another, whose entries up to here it shares. */
  record Branched(String from) implements Event {}

  /** Other branches of the conversation made these unrepeatable calls. */
  record CalledElsewhere(List<OutsideCall> calls) implements Event {}

  /**
   * A call of an unrepeatable tool in another branch.
   *
   * @param id tells it from every other call in the family, whose branches reuse handles
   * @param result as the model was shown it
   */
  record OutsideCall(
      String id, String tool, String arguments, Result.Status status, String result) {}

  /** An input brought other instructions, tools or settings than the last. */
  record ClientChanged(ClientSetup setup) implements Event {}

  /**
   * The run stopped to wait for the results of calls that the client runs.
   *
   * @param calls the same in full, for a client that is shown no other call. Empty in a caller's
   *     own thread.
   */
  record HandedOver(List<String> handles, List<LoggedToolCall> calls) implements Event {}

  /**
   * The next entry is a reply from a caller's history, for which no model was called here.
   *
   * @param handle where it is stored, if it is too long for the prompt
   */
  record Quoted(String messageId, String handle) implements Event {}

  /**
   * The log now holds all of a caller's history. What follows answers it, with the turn's limits
   * renewed.
   */
  record CaughtUp() implements Event {}

  /** The answer broke its schema, and the model is asked for it again. */
  record Corrected(PromptText request) implements Event {}

  /** A process took over a step that another had left unfinished. */
  record Recovered() implements Event {}

  /** An input was taken from the inbox and could not be carried out, or not in full. */
  record InputRefused(String inputId, String code, String message) implements Event {}

  /**
   * A turn is over.
   *
   * @param code names a failure
   * @param remark tells the model, in later turns, that this one had no answer
   * @param output the answer's JSON, if it was checked against a schema
   */
  record TurnEnded(
      Ending ending,
      @Nullable String code,
      @Nullable String message,
      @Nullable PromptText remark,
      @Nullable String output)
      implements Event {
    public TurnEnded(
        Ending ending,
        @Nullable String code,
        @Nullable String message,
        @Nullable PromptText remark) {
      this(ending, code, message, remark, null);
    }
  }

  /** How a turn ended. */
  enum Ending {
    @JsonProperty("answered")
    ANSWERED,
    @JsonProperty("cancelled")
    CANCELLED,
    @JsonProperty("failed")
    FAILED
  }
}
