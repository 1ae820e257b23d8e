package dev.pleat.marketing.sending;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.RestPath;

/** In-app messages for a customer's own app, which has a signed token in place of a sign-in. */
@Path("/r/inbox")
public class InboxRoutes {
  private final Outbox outbox;
  private final Links links;

  InboxRoutes(Outbox outbox, Links links) {
    this.outbox = outbox;
    this.links = links;
  }

  @GET
  @Path("{token}")
  public Response inbox(@RestPath String token) {
    Outbox.Inbox inbox = outbox.inbox(Long.parseLong(links.verify(Links.Purpose.INBOX, token)));
    return RecipientRoutes.uncached(
        Response.ok(inbox, MediaType.APPLICATION_JSON).header("Access-Control-Allow-Origin", "*"));
  }
}
