package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.api.auth.Admitted;
import dev.pleat.api.auth.IssuerKeys;
import dev.pleat.api.auth.NotSignedIn;
import dev.pleat.api.auth.Route;
import dev.pleat.api.auth.SignIn;
import dev.pleat.api.auth.Sites;
import dev.pleat.api.auth.Tickets;
import dev.pleat.api.auth.User;
import dev.pleat.tool.Refusal;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;

/**
 * Stands before every route and socket: checks the site that a request comes from, then the user,
 * then the role. No body is read before that.
 */
public final class AuthFilter implements Handler<RoutingContext> {
  private static final Logger LOG = Logger.getLogger(AuthFilter.class);
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(.+)");
  private static final Duration LONGEST_REFUSED_BODY = Duration.ofSeconds(10);

  private final Sites sites;
  private final SignIn signIn;
  private final Tickets tickets;
  private final Optional<SignIn.SharedKey> metricsKey;

  /**
   * Sets the rules.
   *
   * @param metricsKey opens the metrics and nothing else
   */
  public AuthFilter(
      Sites sites, SignIn signIn, Tickets tickets, Optional<SignIn.SharedKey> metricsKey) {
    this.sites = sites;
    this.signIn = signIn;
    this.tickets = tickets;
    this.metricsKey = metricsKey;
  }

  @Override
  public void handle(RoutingContext context) {
    HttpServerRequest request = context.request();
    Route route = new Route(request.method().name(), context.normalizedPath());
    String origin = request.getHeader("Origin");
    boolean listed = origin != null && sites.isListed(origin);
    context.addHeadersEndHandler(end -> decorate(context, listed));
    if (listed && route.method().equals("OPTIONS")) {
      preflight(context);
    } else if (route.isForAnyone()) {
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
    Matcher header = BEARER.matcher(requireNonNullElse(request.getHeader("Authorization"), ""));
    String bearer = header.matches() ? header.group(1).strip() : "";
    if (route.needsNoSignIn()
        || (route.isMetrics() && metricsKey.filter(key -> key.matches(bearer)).isPresent())) {
      return Future.succeededFuture();
    }
    return identify(context, route, bearer)
        .compose(
            user -> {
              route.role().ifPresent(role -> user.require(role, "This change"));
              Admitted.as(user, context);
              return Future.succeededFuture();
            });
  }

  private Future<User> identify(RoutingContext context, Route route, String bearer) {
    String ticket = route.isSocket() ? context.request().getParam("ticket") : null;
    if (ticket != null && bearer.isEmpty() && !(signIn instanceof SignIn.None)) {
      return Future.succeededFuture(tickets.redeem(ticket));
    }
    if (!signIn.blocks()) {
      return Future.succeededFuture(signIn.check(bearer));
    }
    return context.vertx().executeBlocking(() -> signIn.check(bearer), false);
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
      answer(context, 401, detail);
    } else if (failure instanceof Refusal) {
      answer(context, 403, detail);
    } else if (failure instanceof IssuerKeys.Unreachable) {
      answer(context, 503, detail);
    } else if (failure instanceof IllegalArgumentException) {
      answer(context, 400, "The request's address is not well formed.");
    } else {
      LOG.error("A request could not be checked", failure);
      answer(context, 500, "The request failed; the server's log has the details.");
    }
  }

  /** Most clients read no answer until they have sent their body, so it is let in and dropped. */
  private static void answer(RoutingContext context, int status, String detail) {
    HttpServerRequest request = context.request();
    if (!request.isEnded()) {
      long timer =
          context
              .vertx()
              .setTimer(LONGEST_REFUSED_BODY.toMillis(), late -> request.connection().close());
      request.endHandler(end -> context.vertx().cancelTimer(timer)).resume();
    }
    context
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", Problems.MEDIA_TYPE)
        .end(Problems.body(status, detail));
  }
}
