package dev.pleat.agent.lease;

import dev.pleat.async.Unavailable;
import dev.pleat.thread.Fenced;
import dev.pleat.thread.Lease;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;

/**
 * A lease on one thread, and the writes made under it. It outlasts a store that is away, and a
 * lease that ran out meanwhile, as long as nobody else has written to the thread.
 */
final class Tenure {
  private static final Logger LOG = Logger.getLogger(Tenure.class);
  private static final Duration PAUSE = Duration.ofMillis(250);
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final ThreadStore store;
  private final ThreadInfo thread;
  private final Duration time;
  private volatile Lease lease;

  Tenure(ThreadStore store, ThreadInfo thread, Lease lease, Duration time) {
    this.store = store;
    this.thread = thread;
    this.lease = lease;
    this.time = time;
  }

  Lease lease() {
    return lease;
  }

  /** False if the lease has run out. */
  Uni<Boolean> renew() {
    return store.renew(lease, time);
  }

  /** Fails with {@link Fenced} unless the lease can be held and the log still ends here. */
  Uni<Void> regain(long position) {
    return hold()
        .chain(() -> store.read(thread.id(), position, 1))
        .invoke(later -> require(later.isEmpty()))
        .replaceWithVoid();
  }

  /**
   * Makes a write once, however often it has to be sent.
   *
   * @param givenUp whether to stop waiting for the store
   */
  Uni<Void> append(ThreadStore.Write write, BooleanSupplier givenUp) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Uni<Void> again =
        Uni.createFrom()
            .voidItem()
            .onItem()
            .delayIt()
            .by(PAUSE)
            .chain(this::hold)
            .chain(() -> appendUnlessMade(write))
            .onFailure(Unavailable.class)
            .retry()
            .until(failure -> !givenUp.getAsBoolean() && System.nanoTime() - deadline < 0);
    return store
        .append(lease, write)
        .onFailure(Fenced.class)
        .recoverWithUni(() -> acquire().chain(() -> appendUnlessMade(write)))
        .onFailure(Unavailable.class)
        .invoke(
            failure ->
                LOG.warnf("Thread %s waits for the store: %s", thread.id(), failure.getMessage()))
        .onFailure(Unavailable.class)
        .recoverWithUni(again);
  }

  private Uni<Void> appendUnlessMade(ThreadStore.Write write) {
    return store
        .read(thread.id(), write.expected(), write.entries().size() + 1)
        .invoke(later -> require(later.isEmpty() || later.equals(write.entries())))
        .chain(later -> later.isEmpty() ? store.append(lease, write) : Uni.createFrom().voidItem());
  }

  private Uni<Void> hold() {
    return renew().chain(held -> held ? Uni.createFrom().voidItem() : acquire());
  }

  /** The id may by now be that of another thread. */
  private Uni<Void> acquire() {
    return store
        .find(thread.id())
        .invoke(found -> require(found.equals(Optional.of(thread))))
        .chain(() -> store.acquire(thread.id(), time))
        .invoke(fresh -> lease = fresh.orElseThrow(() -> new Fenced(thread.id())))
        .replaceWithVoid();
  }

  private void require(boolean stillOurs) {
    if (!stillOurs) {
      throw new Fenced(thread.id());
    }
  }
}
