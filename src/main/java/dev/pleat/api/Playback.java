package dev.pleat.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One client's place in a thread. It takes log entries in order, and streamed reply text, and
 * returns the frames that the client has not yet received.
 *
 * <p>A reply's text belongs to the entry that starts its attempt, after that entry's one frame. The
 * next entry always ends the attempt and holds the whole text, so what the client missed comes from
 * there.
 */
final class Playback {
  /**
   * The frame count of a cursor inside a reply: the entry's own frame, and the start of the
   * message.
   */
  private static final int IN_TEXT = 2;

  private final String threadId;
  private @Nullable Cursor resume;
  private long position;
  private @Nullable Entry attempt;
  private boolean started;
  private int offset;

  /** Starts at the entry after this position. */
  Playback(String threadId, long position) {
    this.threadId = threadId;
    this.position = position;
  }

  Playback(String threadId, Cursor resume) {
    this(threadId, resume.position() - 1);
    this.resume = resume;
  }

  /** The last entry taken. */
  long position() {
    return position;
  }

  /** Whether the client's cursor has yet to be found in the log. */
  boolean seeking() {
    return resume != null;
  }

  boolean canTake(Entry entry) {
    return resume == null || resume.isIn(entry);
  }

  /** Whether the last entry began a reply. */
  boolean inReply() {
    return attempt != null;
  }

  /** How many chars of that reply the client has received. */
  int offset() {
    return offset;
  }

  /**
   * Whether this entry withdraws text that the client has received. If so, the client needs a fresh
   * snapshot of the thread's messages.
   */
  boolean withdraws(Entry entry) {
    return entry.event() instanceof Event.CallFailed failed
        && failed.withdrawn()
        && (started || resume != null);
  }

  /**
   * The frames of the next entry.
   *
   * @param messages the thread's messages, if the entry {@link #withdraws} text
   */
  List<ObjectNode> take(Entry entry, @Nullable ArrayNode messages) {
    List<ObjectNode> frames = new ArrayList<>();
    List<ObjectNode> own = Frames.of(threadId, entry);
    if (entry.event() instanceof Event.Replied reply) {
      frames.addAll(textUpTo(reply.text()));
    } else if (entry.event() instanceof Event.CallFailed failed) {
      if (messages != null) {
        own =
            List.of(
                AgUi.textEnd(failed.messageId()),
                AgUi.event("MESSAGES_SNAPSHOT").set("messages", messages));
      } else if (!failed.withdrawn() && !failed.partial().isEmpty()) {
        frames.addAll(textUpTo(failed.partial()));
        own = List.of(AgUi.textEnd(failed.messageId()));
      }
    }
    int had = resume == null ? 0 : resume.frames();
    for (int i = had; i < own.size(); i++) {
      frames.add(Cursor.in(entry, i + 1, 0).mark(own.get(i)));
    }
    attempt = entry.event() instanceof Event.CallStarted ? entry : null;
    started = attempt != null && had == IN_TEXT;
    offset = resume == null ? 0 : resume.offset();
    position = entry.position();
    resume = null;
    return frames;
  }

  /** The frames for what is new in the reply's text so far. */
  List<ObjectNode> textUpTo(String soFar) {
    return more(soFar.substring(Math.min(offset, soFar.length())));
  }

  /** The frames for the text that follows the client's offset. */
  List<ObjectNode> more(String text) {
    if (attempt == null || text.isEmpty()) {
      return List.of();
    }
    String messageId = ((Event.CallStarted) attempt.event()).messageId();
    offset += text.length();
    ObjectNode content = Cursor.in(attempt, IN_TEXT, offset).mark(AgUi.text(messageId, text));
    if (started) {
      return List.of(content);
    }
    started = true;
    return List.of(Cursor.in(attempt, IN_TEXT, 0).mark(AgUi.textStart(messageId)), content);
  }
}
