package dev.pleat.async;

import io.smallrye.mutiny.Uni;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * A few threads for one kind of work that blocks. When all are busy, more work of that kind waits
 * in order, and nothing else does. An idle pool has no threads, so it need not be closed.
 */
public final class Pool implements Executor {
  /** For tools that are written in Java. */
  public static final Pool TOOLS = new Pool("tool", 64);

  private final ThreadPoolExecutor threads;

  public Pool(String name, int size) {
    threads =
        new ThreadPoolExecutor(
            size,
            size,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> daemon("pleat-" + name, work));
    threads.allowCoreThreadTimeOut(true);
  }

  /**
   * Runs the work here, and gives its result on a {@link Worker}. If the caller cancels, work that
   * has not begun never does, and work that has is told through {@link Cancellation}.
   */
  public <T> Uni<T> run(Supplier<T> work) {
    Uni<T> done =
        Uni.createFrom()
            .emitter(
                caller -> {
                  Cancellation cancellation = new Cancellation();
                  caller.onTermination(cancellation::cancel);
                  execute(() -> cancellation.run(work, caller));
                });
    return Uni.createFrom().deferred(() -> done.emitOn(Worker.inThisContext()));
  }

  @Override
  public void execute(Runnable work) {
    threads.execute(work);
  }

  /** How many pieces of work wait for a thread. */
  public int waiting() {
    return threads.getQueue().size();
  }

  private static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }
}
