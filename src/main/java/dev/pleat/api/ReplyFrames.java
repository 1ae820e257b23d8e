package dev.pleat.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.live.LiveReply;
import dev.pleat.thread.Entry;
import java.util.ArrayList;
import java.util.List;

/**
 * One client's place in a reply that is streaming: its reasoning, then its text and tool calls.
 * Each frame's cursor holds the whole place, so any replica can carry on from it.
 */
final class ReplyFrames {
  /** A cursor's frame count once the text has started: the entry's own frame, and that start. */
  private static final int IN_TEXT = 2;

  private static final int REASONING_OPEN = 2;
  private static final int REASONING_CLOSED = 4;

  private final Entry attempt;
  private final String messageId;
  private final List<ObjectNode> frames = new ArrayList<>();
  private boolean textStarted;
  private int textChars;
  private int reasoningFrames;
  private int reasoningChars;
  private String call;
  private boolean callOpen;
  private int argumentChars;

  /** Starts from a cursor in the entry that began the attempt. */
  ReplyFrames(Entry attempt, Cursor from) {
    this.attempt = attempt;
    this.messageId = requireNonNull(attempt.event().opensReply());
    this.textStarted = from.frames() == IN_TEXT;
    this.textChars = from.offset();
    this.reasoningFrames = Math.min(REASONING_CLOSED, from.parts().reasoningFrames());
    this.reasoningChars = from.parts().reasoningChars();
    this.call = from.parts().call();
    this.callOpen = from.parts().callOpen();
    this.argumentChars = from.parts().argumentChars();
  }

  boolean textStarted() {
    return textStarted;
  }

  /** Whether the client has had anything of this reply. */
  boolean begun() {
    return textStarted || reasoningFrames > 0 || !call.isEmpty();
  }

  /** The handle of the latest tool call that the client has had, or empty. */
  String call() {
    return call;
  }

  /** The frames for what is new in the reply so far. */
  List<ObjectNode> upTo(LiveReply reply) {
    LiveReply.Unread unread = reply.after(reasoningChars, textChars, call, argumentChars);
    if (!unread.reasoning().isEmpty() && reasoningFrames <= REASONING_OPEN) {
      advanceReasoningTo(REASONING_OPEN);
      reasoningChars += unread.reasoning().length();
      emit(AgUi.reasoning(messageId, unread.reasoning()));
    }
    if (!unread.text().isEmpty()) {
      closeReasoning();
      if (!textStarted) {
        textStarted = true;
        emit(AgUi.textStart(messageId));
      }
      textChars += unread.text().length();
      emit(AgUi.text(messageId, unread.text()));
    }
    unread.calls().forEach(this::addCall);
    return take();
  }

  /** Ends the reasoning and the tool call, if they are open. The next entry ends the text. */
  List<ObjectNode> close() {
    closeReasoning();
    closeCall();
    return take();
  }

  /**
   * A snapshot that takes back calls which the client has had and the log does not have.
   *
   * @param kept the calls that the log does have
   */
  ObjectNode withdrawCalls(ObjectNode snapshot, List<LiveReply.Call> kept) {
    call = kept.isEmpty() ? "" : kept.get(kept.size() - 1).handle();
    argumentChars = kept.isEmpty() ? 0 : kept.get(kept.size() - 1).arguments().length();
    return cursor().mark(snapshot);
  }

  private void addCall(LiveReply.Call unread) {
    if (!unread.handle().equals(call)) {
      closeReasoning();
      closeCall();
      call = unread.handle();
      callOpen = true;
      argumentChars = 0;
      emit(AgUi.callStart(call, unread.tool(), messageId));
    }
    if (callOpen && !unread.arguments().isEmpty()) {
      argumentChars += unread.arguments().length();
      emit(AgUi.callArguments(call, unread.arguments()));
    }
  }

  private void closeCall() {
    if (callOpen) {
      callOpen = false;
      emit(AgUi.callEnd(call));
    }
  }

  private void closeReasoning() {
    if (reasoningFrames > 0) {
      advanceReasoningTo(REASONING_CLOSED);
    }
  }

  private void advanceReasoningTo(int count) {
    while (reasoningFrames < count) {
      emit(AgUi.reasoningBrackets(messageId).get(reasoningFrames++));
    }
  }

  private void emit(ObjectNode frame) {
    frames.add(cursor().mark(frame));
  }

  private List<ObjectNode> take() {
    List<ObjectNode> taken = List.copyOf(frames);
    frames.clear();
    return taken;
  }

  private Cursor cursor() {
    return new Cursor(
        attempt.position(),
        textStarted ? IN_TEXT : 1,
        textChars,
        attempt.at().toEpochMilli(),
        new Cursor.Parts(reasoningFrames, reasoningChars, argumentChars, callOpen, call));
  }
}
