package dev.pleat.app;

import dev.pleat.async.Pool;
import dev.pleat.async.Unavailable;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;

/**
 * Gives each REST route that blocks a few threads of its own, in place of the workers that the
 * engine and the probes use. Requests that pile up on one route, as writes do behind an import,
 * then delay no other route.
 */
@Singleton
public class RoutePools {
  private static final int THREADS = 8;
  private static final int MOST_WAITING = 2_000;

  private final Map<ResteasyReactiveResourceInfo, Pool> pools = new ConcurrentHashMap<>();

  /** Quarkus does not move a request to a worker once it has left the event loop. */
  @ServerRequestFilter(nonBlocking = true)
  public void dispatch(ResteasyReactiveContainerRequestContext filtered) {
    var request = (ResteasyReactiveRequestContext) filtered.getServerRequestContext();
    ResteasyReactiveResourceInfo route = request.getResteasyReactiveResourceInfo();
    if (route.isNonBlocking) {
      return;
    }
    Pool pool =
        pools.computeIfAbsent(route, first -> new Pool("route-" + first.getName(), THREADS));
    if (pool.waiting() >= MOST_WAITING) {
      throw new Unavailable(
          Unavailable.Reason.BUSY,
          "Too many requests wait for the route " + route.getName() + ".",
          null);
    }
    request.suspend();
    request.resume(pool);
  }
}
