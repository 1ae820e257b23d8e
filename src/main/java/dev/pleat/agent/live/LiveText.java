package dev.pleat.agent.live;

/** The text of a reply in flight. Each reader asks for the text after its own offset. */
public final class LiveText {
  private final long position;
  private final StringBuilder text = new StringBuilder();

  LiveText(long position) {
    this.position = position;
  }

  /** The log position of the entry that started this reply. */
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
