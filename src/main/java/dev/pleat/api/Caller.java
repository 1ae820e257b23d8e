package dev.pleat.api;

import dev.pleat.api.auth.SignedIn;
import dev.pleat.api.auth.User;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.RequestScoped;

/**
 * The user behind a request. Call it in the route's method itself: the request scope is not active
 * inside a Uni's callbacks.
 */
@RequestScoped
public class Caller {
  private final RoutingContext request;

  Caller(RoutingContext request) {
    this.request = request;
  }

  public String id() {
    return user().id();
  }

  User user() {
    return SignedIn.user(request);
  }
}
