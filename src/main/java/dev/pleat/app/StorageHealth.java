package dev.pleat.app;

import dev.pleat.async.Worker;
import dev.pleat.sql.Database;
import dev.pleat.thread.ThreadStore;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/** A replica is ready only while both of its stores answer. */
@Readiness
@Singleton
record StorageHealth(ThreadStore threads, Database database) implements AsyncHealthCheck {
  private static final Logger LOG = Logger.getLogger(StorageHealth.class);
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  @Override
  public Uni<HealthCheckResponse> call() {
    Uni<Void> ping = Worker.start(() -> Uni.createFrom().voidItem().invoke(database::ping));
    return Uni.combine()
        .all()
        .unis(answers("The thread store", threads.find("readiness")), answers("The database", ping))
        .with(
            (threadsUp, databaseUp) ->
                HealthCheckResponse.named("storage")
                    .status(threadsUp && databaseUp)
                    .withData("threads", threadsUp ? "UP" : "DOWN")
                    .withData("database", databaseUp ? "UP" : "DOWN")
                    .build());
  }

  /** Anyone may call the probe, so a failure's reason is logged and kept out of the response. */
  private static Uni<Boolean> answers(String store, Uni<?> question) {
    return question
        .replaceWith(true)
        .ifNoItem()
        .after(PATIENCE)
        .fail()
        .onFailure()
        .invoke(failure -> LOG.warnf("%s does not answer: %s", store, failure))
        .onFailure()
        .recoverWithItem(false);
  }
}
