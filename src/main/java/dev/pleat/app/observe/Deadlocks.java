package dev.pleat.app.observe;

import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;

/**
 * The liveness check. It fails only on a deadlock, which a restart cures. Any answer also proves
 * that an event loop and a worker are free. A store that is down fails readiness instead.
 */
@Liveness
@Singleton
class Deadlocks implements HealthCheck {
  @Override
  public HealthCheckResponse call() {
    long[] stuck = ManagementFactory.getThreadMXBean().findDeadlockedThreads();
    // The JVM says "none" with null. A native binary cannot look, and gives an empty array.
    boolean none = stuck == null || stuck.length == 0;
    return HealthCheckResponse.named("no deadlock").status(none).build();
  }
}
