package dev.pleat.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.thread.Entry;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How much of a thread a client has received. To the client it is opaque text.
 *
 * @param position the log entry that the client has reached
 * @param frames how many of that entry's frames it has received
 * @param offset how many chars it has received of the reply that the entry starts
 * @param stamp the entry's time, to detect a cursor from a deleted thread that had the same id
 * @param parts its place in the reasoning and tool calls of that reply
 */
record Cursor(long position, int frames, int offset, long stamp, Parts parts) {
  private static final Pattern FORM =
      Pattern.compile(
          "([1-9]\\d{0,17})\\.(\\d{1,9})\\.(\\d{1,9})\\.([0-9a-z]{1,12})"
              + "(?:\\.(\\d)\\.(\\d{1,9})\\.(\\d{1,9})\\.([01])(\\w{0,20}))?");

  /**
   * A place in a reply's reasoning and tool calls.
   *
   * @param reasoningFrames how many it has had of the four frames that enclose the reasoning
   * @param call the handle of the latest call that it has begun, or empty
   */
  record Parts(
      int reasoningFrames, int reasoningChars, int argumentChars, boolean callOpen, String call) {
    static final Parts NONE = new Parts(0, 0, 0, false, "");

    private String suffix() {
      return equals(NONE)
          ? ""
          : "."
              + reasoningFrames
              + "."
              + reasoningChars
              + "."
              + argumentChars
              + (callOpen ? ".1" : ".0")
              + call;
    }
  }

  static Cursor in(Entry entry, int frames) {
    return new Cursor(entry.position(), frames, 0, entry.at().toEpochMilli(), Parts.NONE);
  }

  static Optional<Cursor> parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new Cursor(
            Long.parseLong(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)),
            Long.parseLong(parts.group(4), 36),
            parts.group(5) == null
                ? Parts.NONE
                : new Parts(
                    Integer.parseInt(parts.group(5)),
                    Integer.parseInt(parts.group(6)),
                    Integer.parseInt(parts.group(7)),
                    parts.group(8).equals("1"),
                    parts.group(9))));
  }

  boolean isIn(Entry entry) {
    return entry.position() == position && entry.at().toEpochMilli() == stamp;
  }

  /** The frame, marked with this cursor. */
  ObjectNode mark(ObjectNode frame) {
    frame
        .withObjectProperty("metadata")
        .withObjectProperty("pleat")
        .put(
            "cursor",
            position
                + "."
                + frames
                + "."
                + offset
                + "."
                + Long.toString(stamp, 36)
                + parts.suffix());
    return frame;
  }
}
