package dev.pleat.api.auth;

import static java.util.Objects.requireNonNull;

import io.quarkus.websockets.next.HttpUpgradeCheck;
import io.quarkus.websockets.next.UserData;
import io.quarkus.websockets.next.WebSocketConnection;
import io.smallrye.common.vertx.ContextLocals;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Optional;

/**
 * Carries the user from {@code AuthFilter} to a route or a socket. If the filter set no user,
 * asking for one throws; it never falls back to the local user.
 */
@Singleton
public class SignedIn implements HttpUpgradeCheck {
  private static final UserData.TypedKey<User> USER = new UserData.TypedKey<>("pleat.user");

  public static void as(User user, RoutingContext request) {
    request.put(USER.value(), user);
    // An upgrade check is not shown the routing context, but runs on the request's own context.
    ContextLocals.put(USER.value(), user);
  }

  public static User user(RoutingContext request) {
    return requireNonNull(request.get(USER.value()), "The request has no signed-in user");
  }

  /** Absent on a route that needs no sign-in. */
  public static Optional<User> find(RoutingContext request) {
    return Optional.ofNullable(request.get(USER.value()));
  }

  public static User user(WebSocketConnection connection) {
    return requireNonNull(connection.userData().get(USER), "The socket has no signed-in user");
  }

  @Override
  public Uni<CheckResult> perform(HttpUpgradeContext upgrade) {
    Optional<User> user = ContextLocals.get(USER.value());
    user.ifPresent(known -> upgrade.userData().put(USER, known));
    return user.isPresent() ? CheckResult.permitUpgrade() : CheckResult.rejectUpgrade(401);
  }
}
