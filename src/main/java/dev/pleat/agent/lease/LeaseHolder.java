package dev.pleat.agent.lease;

import static java.util.stream.Collectors.toSet;

import dev.pleat.agent.live.Broadcast;
import dev.pleat.agent.live.Streamer;
import dev.pleat.agent.loop.Loop;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.agent.workspace.CallHistory;
import dev.pleat.agent.workspace.Workspace;
import dev.pleat.async.OneAtATime;
import dev.pleat.async.Signal;
import dev.pleat.model.Chunk;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Fenced;
import dev.pleat.thread.Input;
import dev.pleat.thread.Lease;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Holds a thread's lease, and is the only writer of its log until the thread has nothing to do. */
final class LeaseHolder implements Workspace {
  private static final Logger LOG = Logger.getLogger(LeaseHolder.class);

  private final ThreadInfo thread;
  private final Lease lease;
  private final ThreadLog log;
  private final Broadcast broadcast;
  private final Oversight oversight;
  private final BooleanSupplier leaving;
  private final OneAtATime appends = new OneAtATime();
  private final InboxCache inbox;
  private final CallHistory history;

  /** Raised once this process can no longer be sure of the log, and so must not act on it. */
  private final Signal lost = new Signal();

  private volatile ThreadState state = ThreadState.EMPTY;
  private volatile @Nullable Streamer streamer;

  LeaseHolder(
      ThreadInfo thread,
      Lease lease,
      ThreadLog log,
      Broadcast broadcast,
      Oversight oversight,
      BooleanSupplier leaving) {
    this.thread = thread;
    this.lease = lease;
    this.log = log;
    this.broadcast = broadcast;
    this.oversight = oversight;
    this.leaving = leaving;
    this.history = new CallHistory(log, thread.id());
    this.inbox = new InboxCache(log, thread.id(), appends);
  }

  /** Works until the thread must wait, the lease is lost or the process shuts down. Never fails. */
  Uni<Void> drive(Loop loop, Duration leaseTime) {
    Cancellable heartbeat =
        Multi.createFrom()
            .ticks()
            .startingAfter(leaseTime.dividedBy(4))
            .every(leaseTime.dividedBy(4))
            .subscribe()
            .with(tick -> renew(leaseTime));
    Uni<Boolean> work =
        log.state(thread.id())
            .invoke(loaded -> state = loaded)
            .chain(
                () ->
                    Uni.createFrom()
                        .deferred(() -> loop.untilRest(this).chain(this::release))
                        .repeat()
                        .until(released -> released)
                        .collect()
                        .last())
            .map(last -> !leaving());
    return lost.race(work, () -> false)
        .onFailure()
        .invoke(failure -> LOG.errorf(failure, "Thread %s is left for another try", thread.id()))
        .onFailure()
        .recoverWithItem(false)
        .invoke(
            () -> {
              heartbeat.cancel();
              stopStreaming();
            })
        .call(rested -> rested ? Uni.createFrom().voidItem() : log.store().abandon(lease))
        .onFailure()
        .recoverWithNull()
        .replaceWithVoid();
  }

  /** There may be something new in the inbox. */
  void nudge() {
    inbox.nudge();
  }

  /** Drops whatever is in progress. The next holder of the lease recovers it. */
  void halt() {
    lost.set(true);
  }

  private Uni<Boolean> release(List<Input> seen) {
    if (leaving()) {
      return Uni.createFrom().item(true);
    }
    return log.store()
        .release(lease, seen.stream().map(Input::id).collect(toSet()))
        .invoke(
            released -> {
              if (!released) {
                nudge();
              }
            });
  }

  /** Notices from other replicas can be lost, so each renewal also reads the inbox again. */
  private void renew(Duration leaseTime) {
    log.store()
        .renew(lease, leaseTime)
        .subscribe()
        .with(
            held -> {
              if (held) {
                nudge();
              } else {
                halt();
              }
            },
            failure ->
                LOG.warnf(
                    "The lease on thread %s was not renewed: %s",
                    thread.id(), failure.getMessage()));
  }

  @Override
  public Uni<Void> append(Consumer<Draft> change) {
    return appends.run(
        () -> {
          if (lost.raised()) {
            throw new Fenced(thread.id());
          }
          Draft draft = new Draft(state, Instant.now());
          change.accept(draft);
          ThreadStore.Write write = ThreadLog.encode(draft);
          int size = write.entries().stream().mapToInt(String::length).sum();
          return announce(draft)
              .chain(() -> log.store().append(lease, write))
              .onFailure()
              .invoke(this::failed)
              .invoke(() -> appended(draft, size));
        });
  }

  /** Comes before the write, so that no crash leaves a request that its approvers cannot find. */
  private Uni<Void> announce(Draft draft) {
    boolean asks =
        draft.entries().stream().anyMatch(entry -> entry.event() instanceof Event.ApprovalAsked);
    return asks ? oversight.asking(thread, draft.state()) : Uni.createFrom().voidItem();
  }

  private void appended(Draft draft, int size) {
    state = draft.state();
    inbox.consumed(draft.consumed());
    broadcast.appended(thread, draft.entries(), size);
    stopStreaming();
  }

  /** The write may or may not have been made. Only a fresh read of the log can tell. */
  private void failed(Throwable failure) {
    LOG.warnf("Stopped work on thread %s: %s", thread.id(), failure.getMessage());
    halt();
  }

  @Override
  public void stream(Chunk piece) {
    Streamer current = streamer;
    if (current == null) {
      current =
          new Streamer(log.store(), broadcast, lease, state.position(), state.counts().toolCalls());
      streamer = current;
    }
    current.add(piece);
  }

  private void stopStreaming() {
    Streamer current = streamer;
    streamer = null;
    if (current != null) {
      current.close();
    }
  }

  @Override
  public ThreadInfo thread() {
    return thread;
  }

  @Override
  public ThreadState state() {
    return state;
  }

  @Override
  public String prefix() {
    return "";
  }

  @Override
  public Uni<List<Input>> inbox() {
    return inbox.waiting();
  }

  @Override
  public CallHistory history() {
    return history;
  }

  @Override
  public Signal cancel() {
    return inbox.cancel();
  }

  @Override
  public boolean leaving() {
    return leaving.getAsBoolean();
  }
}
