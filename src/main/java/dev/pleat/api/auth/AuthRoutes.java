package dev.pleat.api.auth;

import dev.pleat.tool.Agents;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.util.List;
import org.jboss.resteasy.reactive.Cache;

/** What a browser needs in order to sign in. */
@Path("/v1/auth")
@NonBlocking
public class AuthRoutes {

  private final SignIn signIn;
  private final Tickets tickets;
  private final Agents agents;

  AuthRoutes(SignIn signIn, Tickets tickets, Agents agents) {
    this.agents = agents;
    this.signIn = signIn;
    this.tickets = tickets;
  }

  /** One of none, key and jwt. */
  public record Mode(String mode) {}

  /** A value for {@code ?ticket=} on a socket, good for so many seconds. */
  public record Ticket(String ticket, long expiresIn) {}

  @GET
  public Mode mode() {
    return new Mode(signIn.mode());
  }

  /**
   * The caller, with the roles that Pleat read from their token.
   *
   * @param approves whether other users' requests can wait for them
   * @param onlyChats whether all routes but the chat's are closed to them
   */
  public record Me(String id, List<String> roles, boolean approves, boolean onlyChats) {}

  @GET
  @Path("me")
  public Me me(@Context RoutingContext request) {
    User user = SignedIn.user(request);
    return new Me(
        user.id(),
        user.roles().stream().sorted().toList(),
        user.approvesForOthers(agents.all()),
        user.onlyChats(agents.all()));
  }

  @POST
  @Path("tickets")
  @Cache(noStore = true)
  public Ticket ticket(@Context RoutingContext request) {
    return new Ticket(tickets.issue(SignIn.bearerOf(request.request())), Tickets.LIFE.toSeconds());
  }
}
