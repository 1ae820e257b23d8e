package dev.pleat.schedule;

import dev.pleat.agent.Engine;
import dev.pleat.json.Json;
import dev.pleat.schedule.Tasks.Step;
import dev.pleat.schedule.Tasks.Task;
import dev.pleat.sql.Database;
import dev.pleat.thread.Input;
import dev.pleat.thread.Sender;
import dev.pleat.thread.ThreadInfo;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Runs schedules. Any number of replicas may do so at once. A run is an ordinary message to a new
 * thread, so from then on the engine's recovery and limits apply to it.
 */
public final class Timekeeper {
  private static final Logger LOG = Logger.getLogger(Timekeeper.class);
  private static final Duration PAUSE = Duration.ofSeconds(3);

  /** The engine drops a repeat of this, so starting a run twice is harmless. */
  private static final String MESSAGE_ID = "scheduled";

  private final List<Schedule> schedules;
  private final Engine engine;
  private final Database database;
  private final Tasks tasks;
  private final Courier courier;
  private final Clock clock;

  public Timekeeper(
      List<Schedule> schedules, Engine engine, Database database, Courier courier, Clock clock) {
    this.schedules = schedules;
    this.engine = engine;
    this.database = database;
    this.tasks = new Tasks(database);
    this.courier = courier;
    this.clock = clock;
  }

  public Cancellable start() {
    if (schedules.isEmpty()) {
      return () -> {};
    }
    schedules.forEach(
        each ->
            LOG.infof(
                "The schedule %s next runs at %s",
                each.key(), each.times().after(clock.instant())));
    return Multi.createFrom()
        .ticks()
        .every(PAUSE)
        .onOverflow()
        .drop()
        .call(
            () ->
                advance()
                    .onFailure()
                    .invoke(
                        failure ->
                            LOG.warnf("Schedules could not be checked this time: %s", failure))
                    .onFailure()
                    .recoverWithNull())
        .subscribe()
        .with(tick -> {});
  }

  /** Does what is due now. */
  public Uni<Void> advance() {
    return database
        .run(() -> tasks.due(schedules, clock.instant()))
        .onItem()
        .<Task>disjoint()
        .onItem()
        .transformToUniAndMerge(this::take)
        .collect()
        .last()
        .replaceWithVoid();
  }

  private Uni<Boolean> take(Task task) {
    if (task.step() == Step.START) {
      return attempt(task, () -> send(task));
    }
    return resultOf(task)
        .chain(
            result ->
                result.isEmpty()
                    ? Uni.createFrom().item(false)
                    : attempt(
                        task,
                        () ->
                            task.step() == Step.WEBHOOK
                                ? courier.post(task, result.get())
                                : courier.mail(task, result.get())));
  }

  private Uni<?> send(Task task) {
    Schedule schedule = task.schedule();
    ThreadInfo thread =
        new ThreadInfo(
            task.thread(),
            schedule.agent(),
            schedule.owner(),
            schedule.title(task.due()),
            clock.instant());
    Sender sender = new Sender(List.of(), Json.object(), schedule.context());
    return engine.send(thread, new Input.Say(MESSAGE_ID, schedule.message(), false, sender));
  }

  private Uni<Optional<RunResult>> resultOf(Task task) {
    Uni<Optional<RunResult>> logged =
        engine
            .log()
            .store()
            .find(task.thread())
            .chain(
                thread ->
                    thread.isEmpty()
                        ? Uni.createFrom().item(Optional.of(RunResult.NO_THREAD))
                        : engine
                            .log()
                            .entries(task.thread(), 0)
                            .collect()
                            .asList()
                            .map(RunResult::of));
    return database
        .run(() -> tasks.isStarting(task))
        .chain(starting -> starting ? Uni.createFrom().item(Optional.<RunResult>empty()) : logged);
  }

  /** Gives whether the task is over. */
  private Uni<Boolean> attempt(Task task, Supplier<Uni<?>> work) {
    Uni<Boolean> finish = database.run(() -> tasks.finish(task));
    Uni<Boolean> tried =
        Uni.createFrom()
            .voidItem()
            .call(work)
            .ifNoItem()
            .after(Courier.TIMEOUT)
            .fail()
            .chain(() -> finish)
            .onFailure()
            .recoverWithUni(
                failure -> {
                  boolean last = task.attempts() + 1 >= Tasks.MOST_ATTEMPTS;
                  LOG.warnf(
                      "The %s step of the schedule %s failed, and %s: %s",
                      task.step(),
                      task.schedule().key(),
                      last ? "was given up" : "will be tried again",
                      failure);
                  return last ? finish : Uni.createFrom().item(false);
                });
    return database
        .run(() -> tasks.claim(task, clock.instant()))
        .chain(mine -> mine ? tried : Uni.createFrom().item(false));
  }
}
