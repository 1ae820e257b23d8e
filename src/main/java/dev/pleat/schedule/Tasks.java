package dev.pleat.schedule;

import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jboss.logging.Logger;

/** What the replicas have yet to do about their schedules. Its methods block. */
final class Tasks {
  static final int MOST_ATTEMPTS = 10;

  private static final Logger LOG = Logger.getLogger(Tasks.class);

  /** How late a run may start, and for how long after that its tasks are kept. */
  private static final Duration PATIENCE = Duration.ofDays(1);

  /** Longer than an attempt may take. It doubles with each one. */
  private static final Duration FIRST_WAIT = Duration.ofMinutes(1);

  private final Database database;

  enum Step {
    START,
    WEBHOOK,
    EMAIL
  }

  /** One step of one run, which has been tried so many times. */
  record Task(Schedule schedule, String thread, Step step, Instant due, int attempts) {}

  Tasks(Database database) {
    this.database = database.express();
    Migrations.apply(this.database, "schedules", List.of("1-schedules.sql"));
  }

  /**
   * Makes the tasks of the schedules whose time has come, and gives every task that may be tried
   * now.
   */
  List<Task> due(List<Schedule> schedules, Instant now) {
    List<Task> due = new ArrayList<>();
    for (Schedule schedule : schedules) {
      // Looking first keeps an idle server from writing.
      if (database.read(sql -> nextOf(sql, schedule)).filter(now::isBefore).isEmpty()) {
        database.write(
            "schedules/" + schedule.key(),
            sql -> {
              moveOn(sql, schedule, now);
              return true;
            });
      }
      due.addAll(
          database.read(
              sql ->
                  sql.list(
                      "SELECT * FROM schedule_tasks WHERE schedule = ? AND try_at <= ? ORDER BY due_at",
                      row ->
                          new Task(
                              schedule,
                              row.getString("thread"),
                              Step.valueOf(row.getString("step")),
                              Instant.ofEpochSecond(row.getLong("due_at")),
                              row.getInt("attempts")),
                      schedule.key(),
                      now.getEpochSecond())));
    }
    return due;
  }

  private static Optional<Instant> nextOf(Sql sql, Schedule schedule) throws SQLException {
    return sql.first(
        "SELECT next_at FROM schedules WHERE schedule = ?",
        row -> Instant.ofEpochSecond(row.getLong(1)),
        schedule.key());
  }

  private static void moveOn(Sql sql, Schedule schedule, Instant now) throws SQLException {
    Optional<Instant> next = nextOf(sql, schedule);
    if (next.filter(now::isBefore).isPresent()) {
      return;
    }
    sql.update(
        "INSERT INTO schedules VALUES (?, ?) ON CONFLICT (schedule) DO UPDATE SET next_at = excluded.next_at",
        schedule.key(),
        schedule.times().after(now).getEpochSecond());
    if (next.isEmpty()) {
      return;
    }
    Instant oldest = now.minus(PATIENCE);
    Instant due = next.get().isAfter(oldest) ? next.get() : schedule.times().after(oldest);
    if (due.isAfter(now)) {
      LOG.warnf(
          "The schedule %s was due at %s, which is too long ago to make up.",
          schedule.key(), next.get());
    } else {
      add(sql, schedule, due);
    }
    int dropped =
        sql.update(
            "DELETE FROM schedule_tasks WHERE due_at < ?", oldest.minus(PATIENCE).getEpochSecond());
    if (dropped > 0) {
      LOG.warnf("Gave up %d steps of scheduled runs that were over two days old.", dropped);
    }
  }

  private static void add(Sql sql, Schedule schedule, Instant due) throws SQLException {
    String thread = UUID.randomUUID().toString();
    for (Step step : Step.values()) {
      boolean wanted =
          switch (step) {
            case START -> true;
            case WEBHOOK -> schedule.webhook() != null;
            case EMAIL -> !schedule.emails().isEmpty();
          };
      if (wanted) {
        sql.update(
            "INSERT INTO schedule_tasks VALUES (?, ?, ?, ?, 0, 0)",
            thread,
            step.name(),
            schedule.key(),
            due.getEpochSecond());
      }
    }
  }

  /**
   * Takes the next attempt at a task, unless another replica has. One that fails or dies is
   * repeated later.
   */
  boolean claim(Task task, Instant now) {
    Instant again =
        now.plus(FIRST_WAIT.multipliedBy(1L << Math.min(task.attempts(), MOST_ATTEMPTS)));
    return database.write(
            "schedules/" + task.schedule().key(),
            sql ->
                sql.update(
                    "UPDATE schedule_tasks SET attempts = attempts + 1, try_at = ? WHERE thread = ? AND step = ? AND attempts = ?",
                    again.getEpochSecond(),
                    task.thread(),
                    task.step().name(),
                    task.attempts()))
        == 1;
  }

  /** Whether the run's message has yet to be stored. */
  boolean isStarting(Task task) {
    return database.read(
            sql ->
                sql.number(
                    "SELECT COUNT(*) FROM schedule_tasks WHERE thread = ? AND step = 'START'",
                    task.thread()))
        == 1;
  }

  /** Removes a task, and gives whether it was still there. */
  boolean finish(Task task) {
    return database.write(
            "schedules/" + task.schedule().key(),
            sql ->
                sql.update(
                    "DELETE FROM schedule_tasks WHERE thread = ? AND step = ?",
                    task.thread(),
                    task.step().name()))
        == 1;
  }
}
