package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.api.auth.IssuerKeys;
import dev.pleat.api.auth.NotSignedIn;
import dev.pleat.api.auth.Route;
import dev.pleat.api.auth.SignIn;
import dev.pleat.api.auth.SignedIn;
import dev.pleat.api.auth.Sites;
import dev.pleat.api.auth.Tickets;
import dev.pleat.api.auth.User;
import dev.pleat.route.Access;
import dev.pleat.thread.TraceContext;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Refusal;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Runs before every route and socket: checks the site that a request comes from, then the user,
 * then the role. No body is read before that.
 *
 * @param metricsKey opens the metrics and nothing else
 * @param packRoutes the route table of each pack that is on
 */
public record AuthFilter(
    Sites sites,
    SignIn signIn,
    Tickets tickets,
    Optional<SignIn.SharedKey> metricsKey,
    List<Map<Access, List<String>>> packRoutes,
    Agents agents)
    implements Handler<RoutingContext> {
  private static final Logger LOG = Logger.getLogger(AuthFilter.class);

  @Override
  public void handle(RoutingContext context) {
    HttpServerRequest request = context.request();
    Route route = Route.of(request.method().name(), context.normalizedPath(), packRoutes);
    String origin = request.getHeader("Origin");
    boolean listed = origin != null && sites.isListed(origin);
    context.addHeadersEndHandler(end -> decorate(context, listed));
    if (listed && route.method().equals("OPTIONS")) {
      preflight(context);
    } else if (route.access() == Access.PUBLIC) {
      context.next();
    } else {
      Future.succeededFuture(route)
          .compose(asked -> admit(context, asked))
          .onComplete(admitted -> context.next(), failure -> refuse(context, failure));
    }
  }

  private Future<Void> admit(RoutingContext context, Route route) {
    HttpServerRequest request = context.request();
    sites.check(host(request), request.getHeader("Origin"));
    String bearer = SignIn.bearerOf(request);
    if (route.needsNoSignIn()
        || (route.isMetrics() && metricsKey.filter(key -> key.matches(bearer)).isPresent())) {
      return Future.succeededFuture();
    }
    return identify(context, route, bearer)
        .compose(
            user -> {
              route.role().ifPresent(role -> user.require(role, "This change"));
              if (!route.isForChat() && user.onlyChats(agents.all())) {
                throw new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "Your token gives you this server's chat, and nothing else.");
              }
              SignedIn.as(traceOf(request).map(user::in).orElse(user), context);
              return Future.succeededFuture();
            });
  }

  private Future<User> identify(RoutingContext context, Route route, String bearer) {
    String ticket = route.isSocket() ? context.request().getParam("ticket") : null;
    String credential =
        ticket != null && bearer.isEmpty() && !(signIn instanceof SignIn.None)
            ? tickets.redeem(ticket)
            : bearer;
    if (!signIn.blocks()) {
      return Future.succeededFuture(signIn.check(credential));
    }
    return context.vertx().executeBlocking(() -> signIn.check(credential), false);
  }

  private static Optional<TraceContext> traceOf(HttpServerRequest request) {
    return TraceContext.parse(
        request.getHeader(TraceContext.PARENT),
        String.join(",", request.headers().getAll(TraceContext.STATE)));
  }

  private static String host(HttpServerRequest request) {
    HostAndPort named = request.authority();
    return named == null ? "" : named.host() + (named.port() < 0 ? "" : ":" + named.port());
  }

  private void decorate(RoutingContext context, boolean listed) {
    MultiMap headers = context.response().headers();
    headers.add("Content-Security-Policy", sites.framePolicy()).add("Vary", "Origin");
    if (listed) {
      headers.set("Access-Control-Allow-Origin", context.request().getHeader("Origin"));
      headers.set("Access-Control-Expose-Headers", "Pleat-Thread, x-should-retry");
    }
  }

  private static void preflight(RoutingContext context) {
    String wanted = context.request().getHeader("Access-Control-Request-Headers");
    context
        .response()
        .setStatusCode(204)
        .putHeader("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
        .putHeader("Access-Control-Allow-Headers", requireNonNullElse(wanted, "Authorization"))
        .putHeader("Access-Control-Max-Age", "600")
        .end();
  }

  private static void refuse(RoutingContext context, Throwable failure) {
    String detail = String.valueOf(failure.getMessage());
    if (failure instanceof NotSignedIn) {
      context.response().putHeader("WWW-Authenticate", "Bearer");
      Problems.send(context, 401, detail);
    } else if (failure instanceof Refusal) {
      Problems.send(context, 403, detail);
    } else if (failure instanceof IssuerKeys.Unreachable) {
      Problems.send(context, 503, detail);
    } else if (failure instanceof IllegalArgumentException) {
      Problems.send(context, 400, "The request's address is not well formed.");
    } else {
      LOG.error("A request could not be checked", failure);
      Problems.send(context, 500, "The request failed; the server's log has the details.");
    }
  }
}
