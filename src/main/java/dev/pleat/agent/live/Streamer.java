package dev.pleat.agent.live;

import dev.pleat.thread.Lease;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import org.jboss.logging.Logger;

/**
 * Carries one reply's text: to local watchers at once, and in batches to the store's buffer, where
 * other replicas read it. Most replies have no reader there, so their batches are larger.
 */
public final class Streamer {
  private static final Logger LOG = Logger.getLogger(Streamer.class);
  private static final Duration BATCH = Duration.ofMillis(200);
  private static final Duration UNREAD_BATCH = Duration.ofSeconds(1);

  private final ThreadStore store;
  private final Broadcast broadcast;
  private final Lease lease;
  private final LiveText text;
  private int buffered;
  private int batches;
  private Duration pause = BATCH;
  private boolean flushDue;
  private boolean closed;

  public Streamer(ThreadStore store, Broadcast broadcast, Lease lease, long position) {
    this.store = store;
    this.broadcast = broadcast;
    this.lease = lease;
    this.text = new LiveText(position);
    broadcast.streaming(lease.threadId(), text);
  }

  public void add(String piece) {
    text.add(piece);
    broadcast.streamed(lease.threadId());
    scheduleFlush();
  }

  public synchronized void close() {
    closed = true;
    broadcast.stoppedStreaming(lease.threadId(), text);
  }

  /** After a failed write none is scheduled again, as a buffer with a gap would be wrong text. */
  private synchronized void scheduleFlush() {
    if (!flushDue && !closed) {
      flushDue = true;
      Uni.createFrom()
          .voidItem()
          .onItem()
          .delayIt()
          .by(pause)
          .chain(this::flush)
          .subscribe()
          .with(
              this::flushed,
              failure -> LOG.debug("Other replicas get this reply once it is logged", failure));
    }
  }

  private synchronized Uni<Boolean> flush() {
    String unsent = text.from(buffered);
    buffered += unsent.length();
    return closed || unsent.isEmpty()
        ? Uni.createFrom().item(false)
        : store.buffer(lease, text.position(), unsent);
  }

  /** Slows down if nobody reads the buffer. The first batch is too early to tell. */
  private synchronized void flushed(boolean wasRead) {
    pause = ++batches == 1 || wasRead ? BATCH : UNREAD_BATCH;
    flushDue = false;
    if (!text.from(buffered).isEmpty()) {
      scheduleFlush();
    }
  }
}
