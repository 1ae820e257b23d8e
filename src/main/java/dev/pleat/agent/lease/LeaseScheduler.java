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
import java.util.concurrent.ConcurrentHashMap;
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
  private static final Duration FOREIGN_FOR = Duration.ofMinutes(10);

  private final ThreadLog log;
  private final Replica replica;
  private final Limits limits;
  private final Function<String, Optional<Loop>> loops;
  private final Map<String, Slot> slots = new HashMap<>();
  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
  private volatile boolean leaving;

  /** Threads of agents that this replica lacks, and when each was last looked at. */
  private final Map<String, Long> foreign = new ConcurrentHashMap<>();

  /** When a sweep last found the store away, or null if the time to wait after that is over. */
  private volatile @Nullable Long storeAwayAt;

  /** A thread that this replica is working on, or trying to. Guarded by the scheduler's lock. */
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
    this.replica = new Replica(log, broadcast, oversight, limits.lease(), () -> leaving);
    this.limits = limits;
    this.loops = loops;
  }

  /**
   * Makes sure that a thread's inbox is looked at, here or by whichever replica holds its lease.
   */
  public void wake(String threadId) {
    wake(threadId, false);
  }

  private void wake(String threadId, boolean abandoned) {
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
        .chain(
            thread ->
                thread
                    .map(found -> attend(found, abandoned))
                    .orElseGet(() -> Uni.createFrom().voidItem()))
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
    foreign.values().removeIf(seen -> System.nanoTime() - seen > FOREIGN_FOR.toNanos());
    return log.store()
        .unattended(
            SWEPT_AT_ONCE,
            Set.copyOf(Stream.concat(attended().stream(), foreign.keySet().stream()).toList()))
        .invoke(
            threads -> {
              if (!storeJustBack()) {
                threads.forEach(threadId -> wake(threadId, true));
              }
            })
        .onFailure()
        .invoke(this::storeAway)
        .onFailure()
        .recoverWithNull()
        .replaceWithVoid();
  }

  private void storeAway(Throwable failure) {
    if (storeAwayAt == null) {
      LOG.warnf("The thread store cannot be used: %s", failure.getMessage());
    }
    storeAwayAt = System.nanoTime();
  }

  /** Leases run out while the store is away. Their holders get a moment to take them again. */
  private boolean storeJustBack() {
    Long awayAt = storeAwayAt;
    if (awayAt != null && System.nanoTime() - awayAt > limits.lease().toNanos()) {
      storeAwayAt = null;
    }
    return storeAwayAt != null;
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
        .invoke(() -> replica.timer().shutdownNow())
        .replaceWithVoid();
  }

  /** A thread whose agent is not defined here is left for a replica that has it. */
  private Uni<Void> attend(ThreadInfo thread, boolean abandoned) {
    Optional<Loop> loop = loops.apply(thread.agent());
    if (loop.isEmpty()) {
      if (foreign.put(thread.id(), System.nanoTime()) == null) {
        LOG.infof(
            "Thread %s is left alone: there is no agent %s here", thread.id(), thread.agent());
      }
      return Uni.createFrom().voidItem();
    }
    return log.store()
        .acquire(thread.id(), limits.lease())
        .chain(
            lease ->
                lease.isEmpty()
                    ? Uni.createFrom().voidItem()
                    : seat(thread, lease.get()).drive(loop.get(), abandoned));
  }

  private synchronized LeaseHolder seat(ThreadInfo thread, Lease lease) {
    LeaseHolder holder = new LeaseHolder(thread, lease, replica);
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
