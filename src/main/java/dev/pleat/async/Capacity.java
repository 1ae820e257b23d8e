package dev.pleat.async;

import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * An amount that work claims before it begins, such as bytes of memory. Claims that do not fit
 * wait, and users take turns, so one user's load mostly delays that user. A claim for more than the
 * whole amount runs alone.
 */
public final class Capacity {
  /** Text up to this many bytes is never counted, so ordinary work never waits. */
  public static final int SMALL_TEXT = 64 << 10;

  private final long total;
  private final long free;

  /** Each user's waiting claims. The user whose turn it is comes first. */
  private final Map<String, Deque<Claim>> waiting = new LinkedHashMap<>();

  private long used;

  /**
   * Makes one.
   *
   * @param free claims up to this size are granted at once, and are not counted
   */
  public Capacity(long total, long free) {
    this.total = total;
    this.free = free;
  }

  /** For texts, each byte of which takes about this many bytes of heap while it is worked on. */
  public static Capacity ofText(int heapPerByte, double shareOfHeap) {
    return new Capacity(
        (long) (Runtime.getRuntime().maxMemory() * shareOfHeap / heapPerByte), SMALL_TEXT);
  }

  /** A claim that holds nothing yet. It must be closed. */
  public Claim claim(String user) {
    return new Claim(user);
  }

  /** Hands out what fits. Those who get it are told outside the lock. */
  private void grant() {
    List<Runnable> granted = new ArrayList<>();
    synchronized (this) {
      while (!waiting.isEmpty()) {
        Deque<Claim> queue = waiting.values().iterator().next();
        Claim next = queue.getFirst();
        if (!fits(next.wanted)) {
          break;
        }
        CompletableFuture<Void> turn = next.stopWaiting();
        Executor resumer = next.resumer;
        granted.add(() -> resumer.execute(() -> turn.complete(null)));
        next.hold(next.wanted);
        if (waiting.remove(next.user) != null) {
          waiting.put(next.user, queue);
        }
      }
    }
    granted.forEach(Runnable::run);
  }

  private boolean fits(long amount) {
    return used == 0 || used + amount <= total;
  }

  /** One piece of work's part. It never holds and waits at once, so claims cannot deadlock. */
  public final class Claim implements AutoCloseable {
    private static final String KEY = Claim.class.getName();

    private final String user;
    private long held;
    private long wanted;
    private @Nullable CompletableFuture<Void> turn;
    private Executor resumer = Infrastructure.getDefaultWorkerPool();
    private long waitingSince;
    private long waitedNanos;
    private boolean closed;

    private Claim(String user) {
      this.user = user;
    }

    /**
     * The claim of the work that a pipeline is part of. Outside {@link #around}, it limits nothing.
     */
    public static Claim in(Context context) {
      return context.getOrElse(KEY, () -> new Capacity(0, Long.MAX_VALUE).claim(""));
    }

    /** Lets the work find this claim with {@link #in}, however deep it is. */
    public <T> Uni<T> around(Uni<T> work) {
      return Uni.createFrom()
          .emitter(
              caller -> {
                Cancellable running =
                    work.subscribe().with(Context.of(KEY, this), caller::complete, caller::fail);
                caller.onTermination(running::cancel);
              });
    }

    /** Gives back what it holds, and waits for its turn to hold this much. */
    public Uni<Void> take(long amount) {
      return Uni.createFrom().completionStage(() -> enqueue(amount));
    }

    /** Corrects what it holds, once the true size is known. It waits only if it held nothing. */
    public Uni<Void> settle(long amount) {
      return Uni.createFrom()
          .deferred(
              () -> {
                synchronized (Capacity.this) {
                  if (held == 0) {
                    return take(amount);
                  }
                  hold(amount <= free ? 0 : amount);
                }
                grant();
                return Uni.createFrom().voidItem();
              });
    }

    /** Holds this much if it can do so without waiting. */
    public boolean tryTake(long amount) {
      synchronized (Capacity.this) {
        boolean can = amount <= free || (waiting.isEmpty() && fits(amount));
        if (can && amount > free) {
          hold(amount);
        }
        return can;
      }
    }

    /** Completes after this time, not counting any that is spent waiting for a turn. */
    public Uni<Void> after(Duration working) {
      return Uni.createFrom().deferred(() -> after(working, waited()));
    }

    @Override
    public void close() {
      CompletableFuture<Void> abandoned;
      synchronized (Capacity.this) {
        closed = true;
        hold(0);
        abandoned = stopWaiting();
      }
      abandoned.complete(null);
      grant();
    }

    private Uni<Void> after(Duration delay, Duration waitedBefore) {
      return Uni.createFrom()
          .voidItem()
          .onItem()
          .delayIt()
          .by(delay)
          .chain(
              () -> {
                Duration waited = waited();
                return waited.equals(waitedBefore)
                    ? Uni.createFrom().voidItem()
                    : after(waited.minus(waitedBefore).plusMillis(1), waited);
              });
    }

    private Duration waited() {
      synchronized (Capacity.this) {
        return Duration.ofNanos(
            waitedNanos + (turn == null ? 0 : System.nanoTime() - waitingSince));
      }
    }

    private CompletableFuture<Void> enqueue(long amount) {
      CompletableFuture<Void> mine = new CompletableFuture<>();
      CompletableFuture<Void> replaced;
      synchronized (Capacity.this) {
        replaced = stopWaiting();
        hold(0);
        if (closed || tryTake(amount)) {
          mine.complete(null);
        } else {
          wanted = amount;
          turn = mine;
          resumer = Worker.inThisContext();
          waitingSince = System.nanoTime();
          waiting.computeIfAbsent(user, key -> new ArrayDeque<>()).add(this);
        }
      }
      replaced.complete(null);
      grant();
      return mine.copy();
    }

    private void hold(long amount) {
      used += amount - held;
      held = amount;
    }

    /** Leaves the queue, and gives what its waiter waits on. */
    private CompletableFuture<Void> stopWaiting() {
      CompletableFuture<Void> waitedOn = turn;
      if (waitedOn == null) {
        return new CompletableFuture<>();
      }
      turn = null;
      waitedNanos += System.nanoTime() - waitingSince;
      waiting.computeIfPresent(
          user, (key, queue) -> queue.remove(this) && queue.isEmpty() ? null : queue);
      return waitedOn;
    }
  }
}
