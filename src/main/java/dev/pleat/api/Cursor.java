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
 */
record Cursor(long position, int frames, int offset, long stamp) {
  private static final Pattern FORM =
      Pattern.compile("([1-9]\\d{0,17})\\.(\\d{1,9})\\.(\\d{1,9})\\.([0-9a-z]{1,12})");

  static Cursor in(Entry entry, int frames, int offset) {
    return new Cursor(entry.position(), frames, offset, entry.at().toEpochMilli());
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
            Long.parseLong(parts.group(4), 36)));
  }

  boolean isIn(Entry entry) {
    return entry.position() == position && entry.at().toEpochMilli() == stamp;
  }

  /** The frame, marked with this cursor. */
  ObjectNode mark(ObjectNode frame) {
    frame
        .withObjectProperty("metadata")
        .withObjectProperty("pleat")
        .put("cursor", position + "." + frames + "." + offset + "." + Long.toString(stamp, 36));
    return frame;
  }
}
