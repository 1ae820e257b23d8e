package dev.pleat.agent.lease;

import static java.util.stream.Collectors.toSet;

import dev.pleat.agent.live.Streamer;
import dev.pleat.agent.loop.Loop;
import dev.pleat.agent.workspace.CallHistory;
import dev.pleat.agent.workspace.Workspace;
import dev.pleat.async.Capacity;
import dev.pleat.async.Delays;
import dev.pleat.async.OneAtATime;
import dev.pleat.async.Signal;
import dev.pleat.async.Unavailable;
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
import dev.pleat.thread.Turn;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Holds a thread's lease, and is the only writer of its log until the thread has nothing to do. */
final class LeaseHolder implements Workspace {
  private static final Logger LOG = Logger.getLogger(LeaseHolder.class);

  /** After this many recoveries in one step, the thread may be what stops the process. */
  private static final int SUSPECT_AFTER = 2;

  private final ThreadInfo thread;
  private final Replica replica;
  private final Tenure tenure;
  private final ThreadLog log;
  private final OneAtATime appends = new OneAtATime();
  private final InboxCache inbox;
  private final CallHistory history;
  private final Capacity.Claim takeover;
  private final Capacity.Claim alone;
  private final AtomicBoolean regaining = new AtomicBoolean();

  /** Raised once this process can no longer be sure of the log, and so must not act on it. */
  private final Signal lost = new Signal();

  private volatile ThreadState state = ThreadState.EMPTY;
  private volatile @Nullable Streamer streamer;

  /** Whether the lease has been given up on purpose, or is about to be. */
  private volatile boolean released;

  LeaseHolder(ThreadInfo thread, Lease lease, Replica replica) {
    this.thread = thread;
    this.replica = replica;
    this.log = replica.log();
    this.tenure = new Tenure(log.store(), thread, lease, replica.leaseTime());
    this.takeover = replica.takeovers().claim(thread.owner());
    this.alone = replica.suspects().claim(thread.owner());
    this.history = new CallHistory(log, thread.id());
    this.inbox = new InboxCache(log, thread.id(), appends, this::state);
  }

  /**
   * Works until the thread must wait, the lease is lost or the process shuts down. Never fails.
   *
   * @param abandoned whether a sweep found the thread, so that nobody is waiting on this very
   *     moment
   */
  Uni<Void> drive(Loop loop, boolean abandoned) {
    Duration beat = replica.leaseTime().dividedBy(4);
    Cancellable heartbeat =
        Multi.createFrom()
            .ticks()
            .onExecutor(replica.timer())
            .startingAfter(Delays.shared(beat))
            .every(beat)
            .subscribe()
            .with(tick -> renew(tick % 2 == 1));
    Uni<Boolean> work =
        takeover
            .take(abandoned ? 1 : 0)
            .chain(() -> log.state(thread.id()))
            .invoke(loaded -> state = loaded)
            .call(this::waitIfSuspect)
            .chain(
                () ->
                    Uni.createFrom()
                        .deferred(() -> loop.untilRest(this).chain(this::release))
                        .repeat()
                        .until(rests -> rests)
                        .collect()
                        .last())
            .map(last -> !leaving());
    return lost.race(work, () -> false)
        .onFailure()
        .invoke(this::left)
        .onFailure()
        .recoverWithItem(false)
        .invoke(
            () -> {
              released = true;
              heartbeat.cancel();
              takeover.close();
              alone.close();
              stopStreaming();
            })
        .call(rested -> rested ? Uni.createFrom().voidItem() : log.store().abandon(tenure.lease()))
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
    released = true;
    return log.store()
        .release(tenure.lease(), seen.stream().map(Input::id).collect(toSet()))
        .invoke(
            gone -> {
              released = gone;
              if (!gone) {
                nudge();
              }
            });
  }

  /** Notices from other replicas can be lost, so every second renewal also reads the inbox. */
  private void renew(boolean readInbox) {
    tenure
        .renew()
        .chain(held -> held ? Uni.createFrom().voidItem() : regain())
        .subscribe()
        .with(
            held -> {
              if (readInbox) {
                nudge();
              }
            },
            failure -> {
              if (failure instanceof Fenced) {
                halt();
              } else {
                LOG.debugf(failure, "The lease on thread %s was not renewed", thread.id());
              }
            });
  }

  /** The lease ran out, perhaps only because the store was away. */
  private Uni<Void> regain() {
    return released || regaining.getAndSet(true)
        ? Uni.createFrom().voidItem()
        : appends
            .run(
                () ->
                    released || lost.raised()
                        ? Uni.createFrom().voidItem()
                        : tenure.regain(state.position()))
            .eventually(() -> regaining.set(false));
  }

  private Uni<Void> waitIfSuspect() {
    if (recoveries() < SUSPECT_AFTER) {
      return Uni.createFrom().voidItem();
    }
    takeover.close();
    return alone.take(1);
  }

  private int recoveries() {
    Turn turn = state.turn();
    return turn == null ? 0 : turn.tally().recoveries();
  }

  private void left(Throwable failure) {
    if (failure instanceof Unavailable || failure instanceof Fenced) {
      LOG.warnf("Thread %s is left for another try: %s", thread.id(), failure.getMessage());
    } else {
      LOG.errorf(failure, "Thread %s is left for another try", thread.id());
    }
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
              .chain(() -> tenure.append(write, lost::raised))
              .onFailure()
              .invoke(this::failed)
              .invoke(() -> appended(draft, size));
        });
  }

  /** Comes before the write, so that no crash leaves a request that its approvers cannot find. */
  private Uni<Void> announce(Draft draft) {
    boolean asks =
        draft.entries().stream().anyMatch(entry -> entry.event() instanceof Event.ApprovalAsked);
    return asks ? replica.oversight().asking(thread, draft.state()) : Uni.createFrom().voidItem();
  }

  private void appended(Draft draft, int size) {
    ThreadState before = state;
    state = draft.state();
    log.appended(thread.id(), draft);
    inbox.consumed(draft.consumed());
    takeover.close();
    if (recoveries() == 0) {
      alone.close();
    }
    replica.broadcast().appended(thread, before, draft.entries(), size);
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
          new Streamer(
              log.store(),
              replica.broadcast(),
              tenure.lease(),
              state.position(),
              state.counts().toolCalls());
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
  public Capacity.Claim claim() {
    return replica.texts().claim(thread.owner());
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
    return replica.leaving().getAsBoolean();
  }
}
