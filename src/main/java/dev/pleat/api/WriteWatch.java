package dev.pleat.api;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Watches a client's writes, which are made one at a time. One timer serves them all, since a timer
 * for each would slow every token.
 */
final class WriteWatch {
  private final long longestNanos;
  private final Runnable onStalled;
  private final Runnable onFailed;
  private final AtomicBoolean timing = new AtomicBoolean();
  private volatile long writingSince;
  private volatile Cancellable timer = () -> {};

  WriteWatch(Duration longest, Runnable onStalled, Runnable onFailed) {
    this.longestNanos = longest.toNanos();
    this.onStalled = onStalled;
    this.onFailed = onFailed;
  }

  /** The same write, which the caller is about to begin. */
  Uni<Void> watch(Uni<Void> write) {
    writingSince = System.nanoTime();
    checkAfter(longestNanos);
    return write.onItemOrFailure().invoke((done, failure) -> ended(failure));
  }

  void close() {
    timer.cancel();
  }

  private void ended(@Nullable Throwable failure) {
    writingSince = 0;
    if (failure != null) {
      onFailed.run();
    }
  }

  private void checkAfter(long nanos) {
    if (timing.compareAndSet(false, true)) {
      timer =
          Uni.createFrom()
              .voidItem()
              .onItem()
              .delayIt()
              .by(Duration.ofNanos(nanos))
              .subscribe()
              .with(due -> check());
    }
  }

  private void check() {
    timing.set(false);
    long since = writingSince;
    long left = longestNanos - (System.nanoTime() - since);
    if (since != 0 && left <= 0) {
      onStalled.run();
    } else if (since != 0) {
      checkAfter(left);
    }
  }
}
