package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.live.LiveReply;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One client's place in a thread. It takes log entries in order, and the reply that is streaming,
 * and returns the frames that the client has not yet received.
 *
 * <p>What streams belongs to the entry that starts its attempt, after that entry's one frame. The
 * next entry always ends the attempt and holds the whole reply, so what the client missed comes
 * from there.
 */
final class Playback {
  // A failed attempt's frames have fixed numbers, because not every client gets each of them.
  private static final int TEXT_END = 1;
  private static final int SNAPSHOT = 2;

  private final String threadId;
  private @Nullable Cursor resume;
  private long position;
  private @Nullable ReplyFrames reply;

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
    return reply != null;
  }

  /** Whether this entry takes back something that the client has, and so needs the messages. */
  boolean withdraws(Entry entry) {
    if (entry.event() instanceof Event.CallFailed failed && failed.withdrawn()) {
      return reply != null ? reply.begun() : resume != null && resume.frames() < SNAPSHOT;
    }
    String streamed = reply == null ? "" : reply.call();
    return !streamed.isEmpty()
        && callsOf(entry.event()).stream().noneMatch(call -> call.handle().equals(streamed));
  }

  /**
   * The frames of the next entry.
   *
   * @param messages the thread's messages, if the entry {@link #withdraws} something. Without them,
   *     a withdrawn reply is replaced on its own.
   */
  List<ObjectNode> take(Entry entry, @Nullable ArrayNode messages) {
    Event event = entry.event();
    List<ObjectNode> own = Frames.of(threadId, entry);
    boolean withdraws = withdraws(entry);
    List<ObjectNode> frames = new ArrayList<>();
    int had = resume == null ? 0 : resume.frames();
    int numberedFrom = 0;
    if (event instanceof Event.Replied replied && reply != null) {
      // A client that had no call while it streamed gets them all as the entry's own frames.
      boolean streamedCalls = !reply.call().isEmpty();
      String reasoning = requireNonNullElse(replied.reasoning(), "");
      frames.addAll(
          finish(
              reply,
              reasoning,
              replied.text(),
              streamedCalls ? callsOf(event) : List.of(),
              messages));
      if (streamedCalls) {
        had = own.size();
        if (reply.textStarted()) {
          frames.add(Cursor.in(entry, had).mark(AgUi.textEnd(replied.messageId())));
        }
      }
    } else if (event instanceof Event.CallFailed failed) {
      numberedFrom = SNAPSHOT;
      if (reply != null) {
        frames.addAll(
            failed.withdrawn()
                ? reply.close()
                : finish(reply, "", failed.partial(), List.of(), messages));
        if (reply.textStarted()) {
          frames.add(Cursor.in(entry, TEXT_END).mark(AgUi.textEnd(failed.messageId())));
        }
      }
      if (failed.withdrawn() && withdraws) {
        frames.add(
            Cursor.in(entry, SNAPSHOT)
                .mark(
                    messages == null
                        ? AgUi.withdrawn(failed.messageId())
                        : AgUi.messagesSnapshot(messages)));
      }
    }
    for (int i = Math.max(0, had - numberedFrom); i < own.size(); i++) {
      frames.add(Cursor.in(entry, numberedFrom + i + 1).mark(own.get(i)));
    }
    reply =
        event.opensReply() != null
            ? new ReplyFrames(entry, requireNonNullElse(resume, Cursor.in(entry, 1)))
            : null;
    position = entry.position();
    resume = null;
    return frames;
  }

  /** The frames for what is new in the reply so far. */
  List<ObjectNode> upTo(LiveReply soFar) {
    return reply == null ? List.of() : reply.upTo(soFar);
  }

  /** Brings the client up to the reply as it was logged, all but the end of its text. */
  private static List<ObjectNode> finish(
      ReplyFrames reply,
      String reasoning,
      String text,
      List<LiveReply.Call> calls,
      @Nullable ArrayNode messages) {
    List<ObjectNode> frames = new ArrayList<>(reply.upTo(LiveReply.of(reasoning, text, calls)));
    frames.addAll(reply.close());
    if (messages != null) {
      frames.add(reply.withdrawCalls(AgUi.messagesSnapshot(messages), calls));
    }
    return frames;
  }

  private static List<LiveReply.Call> callsOf(Event event) {
    return event instanceof Event.Replied replied
        ? replied.calls().stream()
            .map(call -> new LiveReply.Call(call.handle(), call.tool(), call.arguments()))
            .toList()
        : List.of();
  }
}
