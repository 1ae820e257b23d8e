package dev.pleat.async;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Runs asynchronous work in the order of asking, each piece on a worker once the last has ended.
 */
public final class OneAtATime {
  private CompletableFuture<?> last = CompletableFuture.completedFuture(true);

  /** Once subscribed to, the work is done to its end: cancelling only stops the wait for it. */
  public Uni<Void> run(Supplier<Uni<Void>> work) {
    return Uni.createFrom().completionStage(() -> enqueue(work).copy());
  }

  private synchronized CompletableFuture<Void> enqueue(Supplier<Uni<Void>> work) {
    CompletableFuture<Void> done =
        last.thenComposeAsync(
            previous -> work.get().subscribeAsCompletionStage(),
            last.isDone() ? Infrastructure.getDefaultWorkerPool() : Worker.inThisContext());
    last = done.handle((nothing, failure) -> true);
    return done;
  }
}
