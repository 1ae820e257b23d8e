package dev.pleat.async;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A flag that work can be raced against. A waiter that has lost its race is forgotten at once. */
public final class Signal {
  private final Set<UniEmitter<? super Boolean>> waiters = ConcurrentHashMap.newKeySet();
  private volatile boolean raised;

  public boolean raised() {
    return raised;
  }

  public void set(boolean value) {
    raised = value;
    if (value) {
      waiters.forEach(waiter -> waiter.complete(true));
    }
  }

  /** The work's outcome, unless the flag goes up first: then the work is cancelled. */
  public <T> Uni<T> race(Uni<T> work, Supplier<T> instead) {
    Uni<Boolean> flag =
        Uni.createFrom()
            .emitter(
                waiter -> {
                  waiters.add(waiter);
                  waiter.onTermination(() -> waiters.remove(waiter));
                  if (raised) {
                    waiter.complete(true);
                  }
                });
    Uni<T> raced = Uni.join().first(flag.map(up -> instead.get()), work).toTerminate();
    return Uni.createFrom().deferred(() -> raised ? Uni.createFrom().item(instead) : raced);
  }
}
