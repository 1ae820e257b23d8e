package dev.pleat.app;

import dev.pleat.async.Unavailable;
import dev.pleat.async.Unavailable.Reason;
import dev.pleat.sql.Database;
import dev.pleat.thread.ThreadStore;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/** A replica is ready only while both of its stores answer and have room for writes. */
@Readiness
@Singleton
record StorageHealth(ThreadStore threads, Database database) implements AsyncHealthCheck {
  private static final Logger LOG = Logger.getLogger(StorageHealth.class);
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  @Override
  public Uni<HealthCheckResponse> call() {

    return Uni.combine()
        .all()
        .unis(
            trouble("The thread store", threads.checkReady()),
            trouble("The database", database.checkReady()))
        .with(StorageHealth::response);
  }

  private static HealthCheckResponse response(
      Optional<Reason> ofThreads, Optional<Reason> ofDatabase) {
    HealthCheckResponseBuilder response =
        HealthCheckResponse.named("storage")
            .status(ofThreads.isEmpty() && ofDatabase.isEmpty())
            .withData("threads", ofThreads.isEmpty() ? "UP" : "DOWN")
            .withData("database", ofDatabase.isEmpty() ? "UP" : "DOWN");
    ofThreads
        .or(() -> ofDatabase)
        .ifPresent(reason -> response.withData("cause", reason.sentence()));
    return response.build();
  }

  /**
   * Anyone may call the probe, so the store's own words are logged and kept out of the response.
   */
  private static Uni<Optional<Reason>> trouble(String store, Uni<Void> check) {
    return check
        .replaceWith(Optional.<Reason>empty())
        .ifNoItem()
        .after(PATIENCE)
        .failWith(() -> new Unavailable("It gave no answer in 2 s.", null))
        .onFailure()
        .invoke(failure -> LOG.warn(store + " is not ready", failure))
        .onFailure()
        .recoverWithItem(
            failure ->
                Optional.of(
                    Unavailable.behind(failure).map(Unavailable::reason).orElse(Reason.AWAY)));
  }
}
