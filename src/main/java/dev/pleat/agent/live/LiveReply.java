package dev.pleat.agent.live;

import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import java.util.ArrayList;
import java.util.List;

/**
 * What has arrived of a reply. Each reader takes what it has not had, however far behind it is.
 *
 * <p>Other replicas get it as text, through the store's buffer. There the reply's own text stands
 * as it is, and a record separator and a letter switch to another part.
 */
public final class LiveReply {
  private static final String SWITCH = "\u001e";
  private static final char REASONING = 'r';
  private static final char TEXT = 't';
  private static final char CALL = 'c';
  private static final char ARGUMENTS = 'a';

  /** Stands for a record separator in the content, and stays in the same part. */
  private static final char LITERAL = 'l';

  private final StringBuilder reasoning = new StringBuilder();
  private final StringBuilder text = new StringBuilder();
  private final List<GrowingCall> calls = new ArrayList<>();
  private char part = TEXT;
  private boolean callsWaitForLog;

  /** A tool call, with all or some of its arguments. */
  public record Call(String handle, String tool, String arguments) {}

  /** What a reader has not had. The first call may be one that it has begun. */
  public record Unread(String reasoning, String text, List<Call> calls) {}

  private record GrowingCall(String handle, String tool, StringBuilder arguments) {}

  /** A reply that is already complete. */
  public static LiveReply of(String reasoning, String text, List<Call> calls) {
    LiveReply reply = new LiveReply();
    reply.reasoning.append(reasoning);
    reply.text.append(text);
    for (Call call : calls) {
      reply.calls.add(new GrowingCall(call.handle, call.tool, new StringBuilder(call.arguments)));
    }
    return reply;
  }

  /** Reads the store's buffer. */
  public static LiveReply decode(String buffer) {
    LiveReply reply = new LiveReply();
    for (String segment : (TEXT + buffer).split(SWITCH, -1)) {
      if (segment.charAt(0) == LITERAL) {
        reply.append(reply.part, SWITCH + segment.substring(1));
      } else {
        reply.append(segment.charAt(0), segment.substring(1));
      }
    }
    return reply;
  }

  /**
   * What follows a reader's place.
   *
   * @param handle the latest call that it has begun, or empty
   */
  public synchronized Unread after(
      int reasoningChars, int textChars, String handle, int argumentChars) {
    List<Call> unread = new ArrayList<>();
    for (GrowingCall call : calls) {
      if (call.handle.equals(handle)) {
        unread.add(new Call(handle, call.tool, from(call.arguments, argumentChars)));
      } else if (handle.isEmpty() || !unread.isEmpty()) {
        unread.add(new Call(call.handle, call.tool, call.arguments.toString()));
      }
    }
    return new Unread(from(reasoning, reasoningChars), from(text, textChars), unread);
  }

  public synchronized String text() {
    return text.toString();
  }

  /**
   * Adds a piece, and gives what to add to the store's buffer.
   *
   * @param earlierCalls how many tool calls the thread had before this reply
   */
  synchronized String add(Chunk chunk, long earlierCalls) {
    if (chunk instanceof Chunk.Text piece) {
      return append(TEXT, piece.text());
    }
    if (chunk instanceof Chunk.Reasoning piece) {
      return append(REASONING, piece.text());
    }
    return chunk instanceof Chunk.Arguments piece ? addToCall(piece, earlierCalls) : "";
  }

  /**
   * Calls stream one after another, so that a reader's place is one handle and one offset. Once a
   * provider mixes their pieces, or sends what the log would tidy, the rest waits for the log.
   */
  private String addToCall(Chunk.Arguments piece, long earlierCalls) {
    String started = "";
    boolean starts = piece.call() == calls.size();
    if (starts && !calls.isEmpty()) {
      callsWaitForLog |= Json.parse(calls.get(calls.size() - 1).arguments.toString()).isEmpty();
    }
    callsWaitForLog |=
        starts ? !piece.tool().matches("[\\w.-]{1,128}") : piece.call() != calls.size() - 1;
    if (callsWaitForLog) {
      return "";
    }
    if (starts) {
      started = append(CALL, "r" + (earlierCalls + calls.size() + 1) + " " + piece.tool());
    }
    callsWaitForLog = calls.get(piece.call()).arguments.isEmpty() && piece.text().matches("\\s+");
    return callsWaitForLog ? started : started + append(ARGUMENTS, piece.text());
  }

  private String append(char to, String content) {
    switch (to) {
      case REASONING -> reasoning.append(content);
      case CALL -> {
        String[] names = content.split(" ", 2);
        calls.add(new GrowingCall(names[0], names[1], new StringBuilder()));
      }
      case ARGUMENTS -> calls.get(calls.size() - 1).arguments.append(content);
      default -> text.append(content);
    }
    String encoded = content.replace(SWITCH, SWITCH + LITERAL);
    boolean switches = to != part || to == CALL;
    part = to;
    return switches ? SWITCH + to + encoded : encoded;
  }

  private static String from(StringBuilder whole, int offset) {
    return offset >= whole.length() ? "" : whole.substring(offset);
  }
}
