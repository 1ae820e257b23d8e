package dev.pleat.api.gateway;

import dev.pleat.agent.Engine;
import dev.pleat.agent.live.Broadcast;
import dev.pleat.async.Signal;
import dev.pleat.async.Worker;
import dev.pleat.thread.Entry;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** Feeds a {@link Run} its thread's entries as they are logged, here or by another replica. */
final class Follower implements Broadcast.Watcher {
  /** News from other replicas can be lost. */
  private static final Duration LOOK_EVERY = Duration.ofSeconds(2);

  private final Engine engine;
  private final String threadId;
  private final Run run;
  private final Queue<Entry> appended = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean stale = new AtomicBoolean(true);
  private final Signal changed = new Signal();

  private Follower(Engine engine, String threadId, Run run) {
    this.engine = engine;
    this.threadId = threadId;
    this.run = run;
  }

  /** Completes once the run is over, or waits for an approval that nobody has given. */
  static Uni<Void> follow(Engine engine, String threadId, Run run) {
    Follower follower = new Follower(engine, threadId, run);
    return Uni.createFrom()
        .item(() -> engine.broadcast().watch(threadId, follower))
        .call(
            watch ->
                Worker.start(follower::look)
                    .repeat()
                    .until(done -> done)
                    .collect()
                    .last()
                    .eventually(watch::cancel))
        .replaceWithVoid();
  }

  @Override
  public void appended(ThreadInfo thread, List<Entry> entries, int size) {
    appended.addAll(entries);
    changed.set(true);
  }

  @Override
  public void streamed() {
    if (run.inReply()) {
      changed.set(true);
    }
  }

  @Override
  public void hinted(ThreadStore.Hint.Kind kind) {
    stale.set(true);
    changed.set(true);
  }

  private Uni<Boolean> look() {
    changed.set(false);
    Uni<?> read = stale.getAndSet(false) ? readLog() : Uni.createFrom().voidItem();
    return read.invoke(this::takeLocal)
        .chain(this::settled)
        .call(done -> done ? Uni.createFrom().voidItem() : nextChange());
  }

  private Uni<?> readLog() {
    return engine
        .log()
        .entries(threadId, run.position())
        .invoke(run::take)
        .select()
        .first(entry -> !run.over())
        .collect()
        .last()
        .chain(
            () ->
                run.over()
                    ? Uni.createFrom().item(true)
                    : engine.log().store().find(threadId).map(Optional::isPresent))
        .invoke(
            exists -> {
              if (!exists) {
                throw Refusal.conflict("The thread was deleted before it had answered.");
              }
            });
  }

  private void takeLocal() {
    for (Entry entry = appended.poll(); entry != null; entry = appended.poll()) {
      if (entry.position() > run.position() + 1) {
        hinted(ThreadStore.Hint.Kind.LOG);
      }
      run.take(entry);
    }
    if (run.inReply()) {
      engine.broadcast().live(threadId, run.position()).ifPresent(run::hear);
    }
  }

  /** The inbox is read before the log, as an answer moves from the one to the other. */
  private Uni<Boolean> settled() {
    if (!run.awaitsApproval()) {
      return Uni.createFrom().item(run.over());
    }
    ThreadStore store = engine.log().store();
    return store
        .inboxIds(threadId)
        .chain(
            waiting ->
                store
                    .read(threadId, run.position(), 1)
                    .map(later -> waiting.isEmpty() && later.isEmpty()));
  }

  private Uni<?> nextChange() {
    Uni<Boolean> timeUp =
        Uni.createFrom().item(true).onItem().delayIt().by(LOOK_EVERY).invoke(() -> stale.set(true));
    return changed.race(timeUp, () -> true);
  }
}
