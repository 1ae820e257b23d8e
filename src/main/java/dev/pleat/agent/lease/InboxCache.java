package dev.pleat.agent.lease;

import dev.pleat.async.OneAtATime;
import dev.pleat.async.Signal;
import dev.pleat.thread.InboxReader;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** The lease holder's copy of a thread's inbox. It is read from the store again only when stale. */
final class InboxCache {
  private static final Logger LOG = Logger.getLogger(InboxCache.class);

  private final InboxReader reader;
  private final OneAtATime appendLock;
  private final Supplier<ThreadState> state;
  private final Signal cancel = new Signal();
  private final AtomicBoolean stale = new AtomicBoolean(true);
  private volatile List<Input> waiting = List.of();
  private volatile boolean nextIsCutShort;

  /** Reads share the append lock, so that a read cannot bring back an input just consumed. */
  InboxCache(ThreadLog log, String threadId, OneAtATime appendLock, Supplier<ThreadState> state) {
    this.state = state;

    this.reader = new InboxReader(log.store(), threadId);
    this.appendLock = appendLock;
  }

  Signal cancel() {
    return cancel;
  }

  Uni<List<Input>> waiting() {
    // Under the lock, since a read that is under way may be bringing the rest of the next message.
    return stale.get() || nextIsCutShort
        ? appendLock.run(this::refresh).map(done -> waiting)
        : Uni.createFrom().item(waiting);
  }

  /** Reads again now, so that a cancel reaches the step in progress. */
  void nudge() {
    stale.set(true);
    appendLock
        .run(this::refresh)
        .subscribe()
        .with(done -> {}, failure -> LOG.debug("The next step reads the inbox again", failure));
  }

  /** Call only while holding the append lock. */
  void consumed(Set<String> ids) {
    set(waiting.stream().filter(input -> !ids.contains(input.id())).toList());
  }

  private Uni<Void> refresh() {
    if (!stale.getAndSet(false) && !nextIsCutShort) {
      return Uni.createFrom().voidItem();
    }
    return reader
        .withNextMessage()
        .invoke(this::set)
        .onFailure()
        .invoke(() -> stale.set(true))
        .replaceWithVoid();
  }

  private void set(List<Input> inputs) {
    waiting = inputs;
    nextIsCutShort = reader.lacksNextMessage(inputs);
    cancel.set(
        inputs.stream()
            .anyMatch(
                input -> input instanceof Input.Cancel stop && stop.stops(state.get().turn())));
  }
}
