package dev.pleat.testing;

import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * Catches Mutiny's timer of one length, so that a test can end a long wait. Others run as usual.
 */
public final class HeldTimer implements AutoCloseable {
  private final Executor executor = Infrastructure.getDefaultExecutor();
  private final ScheduledExecutorService scheduler = Infrastructure.getDefaultWorkerPool();
  private final CompletableFuture<Runnable> held = new CompletableFuture<>();
  private final long seconds;

  /** The length is matched in whole seconds. */
  public HeldTimer(Duration length) {
    this.seconds = length.toSeconds();
    Object watched =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ScheduledExecutorService.class},
            (proxy, method, arguments) -> pass(method, arguments));
    Infrastructure.setDefaultExecutor((Executor) watched, false);
  }

  /** Waits until the timer has been set, and gives what ends it. */
  public Runnable await() {
    return held.orTimeout(30, TimeUnit.SECONDS).join();
  }

  private Object pass(Method method, Object[] arguments) throws ReflectiveOperationException {
    Object result = method.invoke(scheduler, arguments);
    if (method.getName().equals("schedule")
        && ((TimeUnit) arguments[2]).toSeconds((long) arguments[1]) == seconds) {
      ((ScheduledFuture<?>) result).cancel(false);
      held.complete((Runnable) arguments[0]);
    }
    return result;
  }

  @Override
  public void close() {
    Infrastructure.setDefaultExecutor(executor, false);
  }
}
