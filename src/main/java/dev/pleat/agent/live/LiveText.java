package dev.pleat.agent.live;

/**
 * The text of a reply in flight. Each reader takes what it has not had, however far behind it is.
 */
public final class LiveText {
  private final long position;
  private final StringBuilder text = new StringBuilder();

  LiveText(long position) {
    this.position = position;
  }

  /** Where the start of its attempt is logged. */
  public long position() {
    return position;
  }

  public synchronized String from(int offset) {
    return offset >= text.length() ? "" : text.substring(offset);
  }

  synchronized void add(String piece) {
    text.append(piece);
  }
}
