package dev.pleat.async;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.concurrent.Executor;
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

  /**
   * The workers, for work that is resumed from another Vert.x context, or from none. A worker
   * inherits the context of what starts it. That keeps a run's model connection on the event loop
   * of the socket that its tokens go to.
   */
  static Executor inThisContext() {
    Executor workers = Infrastructure.getDefaultWorkerPool();
    Context context = Vertx.currentContext();
    return context == null ? workers : work -> context.runOnContext(now -> workers.execute(work));
  }
}
