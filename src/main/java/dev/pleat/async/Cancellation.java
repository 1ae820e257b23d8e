package dev.pleat.async;

import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.subscription.UniEmitter;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells work on a {@link Pool} that nobody waits for it any more, as after a tool's timeout. On any
 * other thread, work is never cancelled.
 */
public final class Cancellation {
  private static final ThreadLocal<@Nullable Cancellation> CURRENT = new ThreadLocal<>();
  private static final int REPEAT_MILLIS = 100;

  private volatile boolean cancelled;
  private volatile @Nullable Runnable stop;

  /** A stretch of work that can be stopped from another thread. */
  public interface Stoppable extends AutoCloseable {
    /** Once this returns, the work is not asked to stop again. */
    @Override
    void close();
  }

  Cancellation() {}

  /** Whether this thread's work has been cancelled. */
  public static boolean isRequested() {
    Cancellation current = CURRENT.get();
    return current != null && current.cancelled;
  }

  /** Throws {@link CancellationException} if it has. */
  public static void check() {
    if (isRequested()) {
      throw new CancellationException("Nobody waits for this work any more.");
    }
  }

  /**
   * Says how to stop what this thread is about to do. Stretches do not nest.
   *
   * @param stop runs again and again after a cancel, in case it came too early to be noticed
   */
  public static Stoppable stoppedBy(Runnable stop) {
    Cancellation current = CURRENT.get();
    if (current == null) {
      return () -> {};
    }
    current.stopWith(stop);
    if (current.cancelled) {
      current.stopWith(null);
      check();
    }
    return () -> current.stopWith(null);
  }

  <T> void run(Supplier<T> work, UniEmitter<? super T> caller) {
    CURRENT.set(this);
    try {
      check();
      caller.complete(work.get());
    } catch (RuntimeException | Error failure) {
      if (!cancelled) {
        caller.fail(failure);
      }
    } finally {
      CURRENT.remove();
    }
  }

  /** Never blocks, so it may be called on an event loop. */
  void cancel() {
    cancelled = true;
    if (stop != null) {
      Infrastructure.getDefaultWorkerPool().execute(this::askToStop);
    }
  }

  private synchronized void stopWith(@Nullable Runnable next) {
    stop = next;
  }

  private synchronized void askToStop() {
    if (stop != null) {
      stop.run();
      var unused =
          Infrastructure.getDefaultWorkerPool()
              .schedule(this::askToStop, REPEAT_MILLIS, TimeUnit.MILLISECONDS);
    }
  }
}
