package dev.pleat.agent.live;

import dev.pleat.async.Delays;
import dev.pleat.model.Chunk;
import dev.pleat.thread.Lease;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import org.jboss.logging.Logger;

/**
 * Carries one reply: to local watchers at once, and in batches to the store's buffer, where other
 * replicas read it. Most replies have no reader there, so their batches are larger.
 */
public final class Streamer {
  private static final Logger LOG = Logger.getLogger(Streamer.class);
  private static final Duration BATCH = Duration.ofMillis(200);
  private static final Duration UNREAD_BATCH = Duration.ofSeconds(1);

  private final ThreadStore store;
  private final Broadcast broadcast;
  private final Lease lease;
  private final long position;
  private final long earlierCalls;
  private final LiveReply reply;
  private final StringBuilder unsent = new StringBuilder();
  private int batches;
  private Duration pause = BATCH;
  private boolean flushDue;
  private boolean closed;

  public Streamer(
      ThreadStore store, Broadcast broadcast, Lease lease, long position, long earlierCalls) {
    this.store = store;
    this.broadcast = broadcast;
    this.lease = lease;
    this.position = position;
    this.earlierCalls = earlierCalls;
    this.reply = new LiveReply();
    broadcast.streaming(lease.threadId(), new Broadcast.Live(position, reply));
  }

  public void add(Chunk piece) {
    synchronized (this) {
      unsent.append(reply.add(piece, earlierCalls));
    }
    broadcast.streamed(lease.threadId());
    scheduleFlush();
  }

  public synchronized void close() {
    closed = true;
    broadcast.stoppedStreaming(lease.threadId(), new Broadcast.Live(position, reply));
  }

  /** After a failed write none is scheduled again, as a buffer with a gap would be wrong text. */
  private synchronized void scheduleFlush() {
    if (!flushDue && !closed) {
      flushDue = true;
      Uni.createFrom()
          .voidItem()
          .onItem()
          .delayIt()
          .by(Delays.shared(pause))
          .chain(this::flush)
          .subscribe()
          .with(
              this::flushed,
              failure -> LOG.debug("Other replicas get this reply once it is logged", failure));
    }
  }

  private synchronized Uni<Boolean> flush() {
    String batch = unsent.toString();
    unsent.setLength(0);
    return closed || batch.isEmpty()
        ? Uni.createFrom().item(false)
        : store.buffer(lease, position, batch);
  }

  /** Slows down if nobody reads the buffer. The first batch is too early to tell. */
  private synchronized void flushed(boolean wasRead) {
    pause = ++batches == 1 || wasRead ? BATCH : UNREAD_BATCH;
    flushDue = false;
    if (!unsent.isEmpty()) {
      scheduleFlush();
    }
  }
}
