package dev.pleat.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.agent.live.Broadcast;
import dev.pleat.agent.live.LiveReply;
import dev.pleat.api.auth.User;
import dev.pleat.async.Worker;
import dev.pleat.thread.Entry;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Follows a thread for one client: what it has missed, then what happens, in order and once.
 *
 * <p>It subscribes first and reads the log second, drops entries that it has already sent, and
 * reads the log again at any gap. One write is in flight at a time. Text that piles up behind a
 * slow client goes out as one piece, and a client that stops reading is cut off. The run never
 * waits for it.
 */
final class Feed implements Broadcast.Watcher {
  private static final Logger LOG = Logger.getLogger(Feed.class);
  private static final int MOST_BACKLOG = 4 << 20;
  private static final Duration LONGEST_WRITE = Duration.ofSeconds(30);
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** Where the frames go. */
  interface Client {
    /** Completes once the frames are on their way. */
    Uni<Void> send(List<ObjectNode> frames);

    /** The feed has ended, for a reason to give to the client. */
    void end(String code, String message);

    /** Called once, when all that was logged before the feed began has been sent. */
    default void caughtUp() {}
  }

  private final Engine engine;
  private final String threadId;
  private final User user;
  private final Client client;
  private final WriteWatch writes;

  /** Needs no lock, because only one task runs at a time. */
  private final Playback playback;

  private final List<Entry> waiting = new ArrayList<>();
  private Cancellable watch = () -> {};
  private @Nullable ThreadInfo thread;
  private int backlog;
  private boolean logStale = true;
  private boolean bufferStale = true;
  private boolean caughtUp;
  private boolean busy;
  private volatile boolean replyStale;
  private volatile boolean inspects;
  private volatile boolean closed;

  Feed(Engine engine, String threadId, User user, Playback playback, Client client) {
    this(engine, threadId, user, playback, client, LONGEST_WRITE);
  }

  Feed(
      Engine engine,
      String threadId,
      User user,
      Playback playback,
      Client client,
      Duration longestWrite) {
    this.writes = new WriteWatch(longestWrite, this::tooSlow, this::close);
    this.engine = engine;
    this.threadId = threadId;
    this.user = user;
    this.playback = playback;
    this.client = client;
  }

  void start() {
    synchronized (this) {
      if (!closed) {
        watch = engine.broadcast().watch(threadId, this);
      }
    }
    pump();
  }

  synchronized void close() {
    closed = true;
    waiting.clear();
    watch.cancel();
    writes.close();
  }

  @Override
  public void appended(ThreadInfo of, List<Entry> entries, int size) {
    if (!isStillMine(Optional.of(of))) {
      return;
    }
    boolean overflowing;
    synchronized (this) {
      overflowing = backlog > MOST_BACKLOG;
      waiting.addAll(entries);
      backlog += size;
    }
    if (overflowing) {
      tooSlow();
    }
    pump();
  }

  @Override
  public void streamed() {
    replyStale = true;
    pump();
  }

  @Override
  public void hinted(ThreadStore.Hint.Kind kind) {
    synchronized (this) {
      logStale |= kind != ThreadStore.Hint.Kind.BUFFER && kind != ThreadStore.Hint.Kind.INBOX;
      bufferStale |= kind == ThreadStore.Hint.Kind.BUFFER || kind == ThreadStore.Hint.Kind.MISSED;
    }
    streamed();
  }

  private void pump() {
    Supplier<Uni<Void>> work = claim();
    if (work != null) {
      Uni.createFrom().deferred(work::get).subscribe().with(done -> released(), this::failed);
    }
  }

  /** The next task, or null if there is none or one is running. */
  private synchronized @Nullable Supplier<Uni<Void>> claim() {
    Supplier<Uni<Void>> work = busy || closed ? null : next();
    busy |= work != null;
    return work;
  }

  private @Nullable Supplier<Uni<Void>> next() {
    if (logStale) {
      logStale = false;
      replyStale = true;
      return this::readLog;
    }
    if (!waiting.isEmpty()) {
      List<Entry> entries = List.copyOf(waiting);
      waiting.clear();
      backlog = 0;
      replyStale = true;
      return () -> Worker.start(() -> play(entries, 0));
    }
    if (replyStale && playback.inReply()) {
      replyStale = false;
      LiveReply live = engine.broadcast().live(threadId, playback.position()).orElse(null);
      List<ObjectNode> unsent = live == null ? List.of() : playback.upTo(live);
      if (!unsent.isEmpty()) {
        return () -> send(unsent);
      }
      if (live == null && bufferStale) {
        bufferStale = false;
        return () ->
            engine
                .log()
                .store()
                .buffered(threadId, playback.position())
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .chain(text -> send(playback.upTo(LiveReply.decode(text))));
      }
    }
    if (!caughtUp) {
      caughtUp = true;
      return () -> Uni.createFrom().voidItem().invoke(client::caughtUp);
    }
    return null;
  }

  /** Checks the owner after reading, in case another user has just made a thread with this id. */
  private Uni<Void> readLog() {
    return engine
        .log()
        .page(threadId, playback.position())
        .chain(
            page ->
                engine
                    .log()
                    .store()
                    .find(threadId)
                    .emitOn(Infrastructure.getDefaultWorkerPool())
                    .chain(
                        found ->
                            isStillMine(found) ? playPage(page) : Uni.createFrom().voidItem()));
  }

  private Uni<Void> playPage(List<Entry> page) {
    if (playback.seeking() && (page.isEmpty() || !playback.canTake(page.get(0)))) {
      end(
          "start_over",
          "That cursor is not in this thread. Drop what you have, and connect again without one.");
      return Uni.createFrom().voidItem();
    }
    if (page.size() == ThreadLog.PAGE) {
      hinted(ThreadStore.Hint.Kind.LOG);
    }
    return play(page, 0);
  }

  private Uni<Void> play(List<Entry> entries, int from) {
    List<ObjectNode> frames = new ArrayList<>();
    for (int i = from; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      if (entry.position() > playback.position() + 1) {
        hinted(ThreadStore.Hint.Kind.LOG);
        break;
      }
      if (entry.position() <= playback.position()) {
        continue;
      }
      if (playback.withdraws(entry)) {
        int rest = i + 1;
        return send(frames)
            .chain(() -> History.toCorrect(entry, threadId, engine.log()))
            .chain(messages -> send(playback.take(entry, messages.orElse(null))))
            .chain(() -> Worker.start(() -> play(entries, rest)));
      }
      frames.addAll(playback.take(entry, null));
    }
    return send(frames);
  }

  private Uni<Void> send(List<ObjectNode> all) {
    List<ObjectNode> frames = inspects ? all : ChatView.frames(all);
    if (frames.isEmpty() || closed) {
      return Uni.createFrom().voidItem();
    }
    return writes.watch(client.send(frames));
  }

  /** While a client watches an id, its thread may be deleted, or created by another user. */
  private boolean isStillMine(Optional<ThreadInfo> found) {
    ThreadInfo known;
    synchronized (this) {
      known = thread;
      thread = found.orElse(known);
      inspects = thread != null && ChatView.mayInspect(user, thread, engine.agents());
    }
    if (found.isPresent() && !found.get().owner().equals(user.id())) {
      end("not_found", "You have no thread " + threadId + ".");
    } else if (known != null && !found.equals(Optional.of(known)) && playback.position() > 0) {
      end("thread_deleted", "This thread has been deleted.");
    }
    return !closed;
  }

  private void released() {
    synchronized (this) {
      busy = false;
    }
    pump();
  }

  /** A store failure may be brief, and no entry is lost, because the log keeps them all. */
  private void failed(Throwable failure) {
    if (failure instanceof ThreadLog.NewerFormat) {
      end("newer_format", String.valueOf(failure.getMessage()));
    } else if (failure instanceof ThreadLog.Unreadable) {
      LOG.errorf(failure, "Thread %s could not be read", threadId);
      end("unreadable", String.valueOf(failure.getMessage()));
    } else if (!closed) {
      LOG.debugf(failure, "Thread %s could not be read", threadId);
      hinted(ThreadStore.Hint.Kind.MISSED);
      Uni.createFrom().voidItem().onItem().delayIt().by(RETRY).subscribe().with(done -> released());
    }
  }

  private void tooSlow() {
    end("too_slow", "This connection fell too far behind. Connect again with your last cursor.");
  }

  private void end(String code, String message) {
    boolean first;
    synchronized (this) {
      first = !closed;
      close();
    }
    if (first) {
      client.end(code, message);
    }
  }
}
