package dev.pleat.agent.lease;

import static java.util.Objects.requireNonNull;

import dev.pleat.agent.live.Broadcast;
import dev.pleat.agent.loop.Limits;
import dev.pleat.agent.loop.Loop;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.thread.Lease;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Decides which threads this replica works on: those that get an input here, and those with work
 * due and no lease.
 */
public final class LeaseScheduler {
  private static final Logger LOG = Logger.getLogger(LeaseScheduler.class);
  private static final int SWEPT_AT_ONCE = 200;

  private final ThreadLog log;
  private final Broadcast broadcast;
  private final Oversight oversight;
  private final Limits limits;
  private final Function<String, Optional<Loop>> loops;
  private final Map<String, Slot> slots = new HashMap<>();
  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
  private volatile boolean leaving;

  /**
   * A thread that this replica is working on, or trying to. Guarded by the lock of its {@code
   * Runs}.
   */
  private static final class Slot {
    @Nullable LeaseHolder holder;

    /** Whether an input arrived after the lease was asked for. The holder may have missed it. */
    boolean woken;
  }

  public LeaseScheduler(
      ThreadLog log,
      Broadcast broadcast,
      Limits limits,
      Oversight oversight,
      Function<String, Optional<Loop>> loops) {
    this.log = log;
    this.broadcast = broadcast;
    this.oversight = oversight;
    this.limits = limits;
    this.loops = loops;
  }

  /**
   * Makes sure that a thread's inbox is looked at, here or by whichever replica holds its lease.
   */
  public void wake(String threadId) {
    synchronized (this) {
      Slot slot = slots.get(threadId);
      if (slot != null) {
        slot.woken = true;
        nudge(threadId);
        return;
      }
      if (leaving || slots.size() >= limits.runs()) {
        return;
      }
      slots.put(threadId, new Slot());
    }
    log.store()
        .find(threadId)
        .chain(thread -> thread.map(this::attend).orElseGet(() -> Uni.createFrom().voidItem()))
        .onFailure()
        .invoke(
            failure ->
                LOG.warnf("Thread %s is left for another try: %s", threadId, failure.getMessage()))
        .eventually(() -> vacate(threadId))
        .subscribe()
        .with(done -> {}, failure -> {});
  }

  public synchronized void nudge(String threadId) {
    holderOf(threadId).ifPresent(LeaseHolder::nudge);
  }

  public void halt(String threadId) {
    holderOf(threadId).ifPresent(LeaseHolder::halt);
  }

  /** Takes up the threads that have work due and no lease. */
  public Uni<Void> sweep() {
    return log.store()
        .unattended(SWEPT_AT_ONCE, attended())
        .invoke(threads -> threads.forEach(this::wake))
        .onFailure()
        .invoke(
            failure -> LOG.warnf("The thread store cannot be reached: %s", failure.getMessage()))
        .onFailure()
        .recoverWithNull()
        .replaceWithVoid();
  }

  /** Refuses a message that would start one run too many. */
  public synchronized void admit(String threadId, String user, boolean signedIn) {
    if (slots.containsKey(threadId)) {
      return;
    }
    if (slots.size() >= limits.runs()) {
      throw new Refusal(
          Refusal.Kind.TOO_MANY,
          "This server is at its limit of " + limits.runs() + " runs. Try again shortly.");
    }
    if (signedIn
        && running().filter(holder -> holder.thread().owner().equals(user)).count()
            >= limits.runsPerUser()) {
      throw new Refusal(
          Refusal.Kind.TOO_MANY,
          "You have "
              + limits.runsPerUser()
              + " runs in progress, which is the limit. Wait for one, or stop it.");
    }
  }

  public synchronized int active() {
    return slots.size();
  }

  /** Gives each holder up to {@code grace} to finish its step, then frees its lease. */
  public Uni<Void> drain(Duration grace) {
    synchronized (this) {
      leaving = true;
      if (slots.isEmpty()) {
        drained.complete(true);
      }
    }
    Uni<Boolean> empty = Uni.createFrom().completionStage(drained::copy);
    Uni<Boolean> halted =
        Uni.createFrom()
            .item(this::snapshot)
            .invoke(holders -> holders.forEach(LeaseHolder::halt))
            .chain(() -> empty);
    return empty
        .ifNoItem()
        .after(grace)
        .recoverWithUni(halted.ifNoItem().after(Duration.ofSeconds(3)).recoverWithItem(false))
        .replaceWithVoid();
  }

  /** A thread whose agent is not defined here is left for a replica that has it. */
  private Uni<Void> attend(ThreadInfo thread) {
    Optional<Loop> loop = loops.apply(thread.agent());
    if (loop.isEmpty()) {
      return Uni.createFrom().voidItem();
    }
    return log.store()
        .acquire(thread.id(), limits.lease())
        .chain(
            lease ->
                lease.isEmpty()
                    ? Uni.createFrom().voidItem()
                    : seat(thread, lease.get()).drive(loop.get(), limits.lease()));
  }

  private synchronized LeaseHolder seat(ThreadInfo thread, Lease lease) {
    LeaseHolder holder = new LeaseHolder(thread, lease, log, broadcast, oversight, () -> leaving);
    Slot slot = requireNonNull(slots.get(thread.id()));
    slot.holder = holder;
    slot.woken = false;
    return holder;
  }

  private void vacate(String threadId) {
    boolean again;
    synchronized (this) {
      again = requireNonNull(slots.remove(threadId)).woken;
      if (leaving && slots.isEmpty()) {
        drained.complete(true);
      }
    }
    if (again) {
      wake(threadId);
    }
  }

  private synchronized Optional<LeaseHolder> holderOf(String threadId) {
    return Optional.ofNullable(slots.get(threadId)).map(slot -> slot.holder);
  }

  private synchronized Set<String> attended() {
    return Set.copyOf(slots.keySet());
  }

  private synchronized List<LeaseHolder> snapshot() {
    return running().toList();
  }

  private Stream<LeaseHolder> running() {
    return slots.values().stream().flatMap(slot -> Stream.ofNullable(slot.holder));
  }
}
