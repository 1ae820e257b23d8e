package dev.pleat.app;

import dev.pleat.api.LargeBodies;
import dev.pleat.api.gateway.Wire;
import dev.pleat.json.Json;
import dev.pleat.pack.Packs;
import io.quarkus.vertx.http.runtime.VertxHttpRecorder;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * Keeps request bodies small, because they are read into memory. A pack may exempt routes that
 * stream to disk, and only the server's own, much higher limit applies to those.
 */
class BodyLimits {
  private static final long LIMIT = 10L << 20;
  private static final String DETAIL = "A request body may have at most 10 MB.";
  private static final String TOO_LARGE =
      Json.object()
          .put("title", "Content Too Large")
          .put("status", 413)
          .put("detail", DETAIL)
          .toString();

  @Singleton
  LargeBodies largeBodies(Packs packs) {
    return new LargeBodies(LIMIT, path -> streamsToDisk(path, packs));
  }

  void admitInTurn(@Observes Filters filters, LargeBodies bodies) {
    filters.register(bodies, AuthWiring.BEFORE_OTHER_FILTERS - 1);
  }

  private static boolean streamsToDisk(String path, Packs packs) {
    return packs.on().stream().anyMatch(pack -> pack.takesLargeBody(path));
  }

  void install(@Observes Router router, Packs packs) {
    router.route().order(0).handler(context -> check(context, packs));
  }

  private static void check(RoutingContext context, Packs packs) {
    if (streamsToDisk(context.normalizedPath(), packs)) {
      context.next();
      return;
    }
    String length = context.request().getHeader("Content-Length");
    if (length == null || Long.parseLong(length) <= LIMIT) {
      context.put(VertxHttpRecorder.MAX_REQUEST_SIZE_KEY, LIMIT);
      context.next();
      return;
    }
    Optional<String> inApiForm = Wire.of(context).map(wire -> wire.refusal(413, DETAIL));
    context
        .response()
        .setStatusCode(413)
        .putHeader(
            "Content-Type", inApiForm.isPresent() ? "application/json" : "application/problem+json")
        .putHeader("Connection", "close")
        .end(inApiForm.orElse(TOO_LARGE))
        .onComplete(sent -> context.request().connection().close());
  }
}
