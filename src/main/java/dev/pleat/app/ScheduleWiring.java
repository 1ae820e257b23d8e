package dev.pleat.app;

import dev.pleat.agent.Engine;
import dev.pleat.connector.agentfile.ScheduleReader;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.outbound.Mailbox;
import dev.pleat.schedule.Courier;
import dev.pleat.schedule.Schedule;
import dev.pleat.schedule.Timekeeper;
import dev.pleat.sql.Database;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;

/** Starts the agents' schedules with the server, or says why one could not work. */
@Singleton
class ScheduleWiring {
  private volatile Cancellable running = () -> {};

  void start(
      @Observes @Priority(EngineWiring.AFTER_ENGINE_START) StartupEvent event,
      Timekeeper timekeeper) {
    running = timekeeper.start();
  }

  void stop(@Observes @Priority(0) ShutdownEvent event) {
    running.cancel();
  }

  @Singleton
  @Startup
  Timekeeper timekeeper(
      AgentFiles files,
      Engine engine,
      Database database,
      Vertx vertx,
      Clock clock,
      AuthSettings auth,
      Config config) {
    List<Schedule> schedules = read(files);
    schedules.forEach(schedule -> checkOwner(schedule, auth.jwt().issuer().isPresent()));
    Optional<Mailbox> mailbox =
        schedules.stream()
            .filter(schedule -> !schedule.emails().isEmpty())
            .findFirst()
            .map(schedule -> mailbox(schedule, config));
    return new Timekeeper(schedules, engine, database, new Courier(vertx, mailbox, clock), clock);
  }

  private static List<Schedule> read(AgentFiles files) {
    try {
      return new ScheduleReader(System.getenv(), Engine.LOCAL_USER).readAll(files.all());
    } catch (AgentFileError mistake) {
      throw new StartupProblem(mistake.getMessage());
    }
  }

  private static void checkOwner(Schedule schedule, boolean hasUsers) {
    if (hasUsers == schedule.owner().equals(Engine.LOCAL_USER)) {
      throw new StartupProblem(
          "Nobody could open the threads of the schedule \"%s\" of %s. %s"
              .formatted(
                  schedule.name(),
                  schedule.agent(),
                  hasUsers
                      ? "Set its owner to the id of a user."
                      : "This server has one user, so leave its owner out."));
    }
  }

  private static Mailbox mailbox(Schedule schedule, Config config) {
    String problem =
        "The schedule \"%s\" of %s sends email. Set PLEAT_SMTP_URL, as in smtp://user:password@host:587, and PLEAT_MAIL_FROM."
            .formatted(schedule.name(), schedule.agent());
    try {
      return Mailbox.of(
          URI.create(config.getValue("pleat.smtp-url", String.class)),
          config.getValue("pleat.mail-from", String.class),
          Courier.TIMEOUT);
    } catch (NoSuchElementException | IllegalArgumentException mayQuoteThePassword) {
      throw new StartupProblem(problem);
    }
  }
}
