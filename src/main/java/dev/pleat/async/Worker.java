package dev.pleat.async;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.function.Supplier;

/** Takes work off the event loop. Nothing runs until it is subscribed to. */
public final class Worker {
  private Worker() {}

  /** Runs work that is brief. What may wait for long belongs on a {@link Pool}. */
  public static <T> Uni<T> run(Supplier<T> work) {
    return start(() -> Uni.createFrom().item(work));
  }

  /** Begins a pipeline whose first steps may be slow. */
  public static <T> Uni<T> start(Supplier<Uni<? extends T>> work) {
    return Uni.createFrom()
        .<T>deferred(work)
        .runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
  }
}
