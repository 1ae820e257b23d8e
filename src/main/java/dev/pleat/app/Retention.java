package dev.pleat.app;

import dev.pleat.agent.Engine;
import dev.pleat.thread.Bookmarks;
import dev.pleat.thread.ThreadStore;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.DurationConverter;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Deletes the threads that have outlived {@code PLEAT_THREAD_RETENTION} or {@code
 * PLEAT_GATEWAY_RETENTION}.
 */
@Singleton
class Retention {
  private static final Logger LOG = Logger.getLogger(Retention.class);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final int BATCH = 50;

  private final List<Cancellable> sweeps = new CopyOnWriteArrayList<>();

  void start(@Observes StartupEvent event, StorageSettings settings, Engine engine) {
    ThreadStore store = engine.log().store();
    settings
        .threadRetention()
        .map(Retention::age)
        .ifPresent(age -> sweepEvery(age, sweep(store, age)));
    sweepEvery(ofCallers(settings), sweepExpired(engine));
  }

  void stop(@Observes ShutdownEvent event) {
    sweeps.forEach(Cancellable::cancel);
  }

  /** The unit is required: a bare 30, meant as days and read as seconds, would delete it all. */
  static Duration age(String setting) {
    return age(setting, "PLEAT_THREAD_RETENTION", "Leave it unset to keep threads.");
  }

  static Duration ofCallers(StorageSettings settings) {
    return age(settings.gatewayRetention(), "PLEAT_GATEWAY_RETENTION", "The default is 7d.");
  }

  private static Duration age(String setting, String name, String advice) {
    if (!setting.matches("[1-9]\\d{0,4}[dhms]")) {
      throw new StartupProblem(
          name + " is a number with a unit (d, h, m or s), such as 90d. " + advice);
    }
    return DurationConverter.parseDuration(setting);
  }

  /** Gives the number of threads that it deleted. */
  static Uni<Integer> sweep(ThreadStore store, Duration age) {
    return store
        .expire(age, BATCH)
        .repeat()
        .until(deleted -> deleted == 0)
        .collect()
        .with(Collectors.summingInt(deleted -> deleted));
  }

  /** The same for the threads that the gateway has set to expire. */
  static Uni<Integer> sweepExpired(Engine engine) {
    Bookmarks bookmarks = engine.log().store().bookmarks();
    return bookmarks
        .expired(BATCH)
        .call(
            ids ->
                Multi.createFrom()
                    .iterable(ids)
                    .call(id -> engine.delete(id).chain(() -> bookmarks.forget(id)))
                    .collect()
                    .last())
        .repeat()
        .until(List::isEmpty)
        .collect()
        .with(Collectors.summingInt(List::size));
  }

  private void sweepEvery(Duration age, Uni<Integer> deletion) {
    Uni<Integer> sweep =
        deletion
            .onFailure()
            .invoke(failure -> LOG.warnf("Old threads were not deleted this time: %s", failure))
            .onFailure()
            .recoverWithItem(0);
    Duration pause = Collections.min(List.of(age, LONGEST_PAUSE));
    sweeps.add(
        Multi.createFrom()
            .ticks()
            .startingAfter(pause)
            .every(pause)
            .onOverflow()
            .drop()
            .call(() -> sweep.invoke(Retention::report))
            .subscribe()
            .with(tick -> {}));
  }

  private static void report(int deleted) {
    if (deleted > 0) {
      LOG.infof("Deleted %d threads that were past their retention", deleted);
    }
  }
}
