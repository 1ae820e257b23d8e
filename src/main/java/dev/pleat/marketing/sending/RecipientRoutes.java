package dev.pleat.marketing.sending;

import dev.pleat.async.Unavailable;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.tool.Refusal;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/**
 * The pages and links that recipients reach, with a signed token in place of a sign-in. Only POST
 * changes consent, and HEAD records nothing, because link scanners follow every address in an
 * email. People read these answers, so a failure is a page too.
 */
@Path("/r")
public class RecipientRoutes {
  private static final Logger LOG = Logger.getLogger(RecipientRoutes.class);
  private static final String CLEAR_GIF =
      "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";

  private final Responses responses;
  private final Links links;
  private final Brands brands;

  RecipientRoutes(Responses responses, Links links, Brands brands) {
    this.responses = responses;
    this.links = links;
    this.brands = brands;
  }

  @GET
  @Operation(hidden = true)
  @Path("unsubscribe/{token}")
  public Response offerToUnsubscribe(
      @RestPath String token, @HeaderParam("User-Agent") @DefaultValue("") String agent) {
    responses.visited(Links.Purpose.UNSUBSCRIBE, token, Visits.UNSUBSCRIBE_PAGE, agent);
    return peekAtOffer(token);
  }

  @HEAD
  @Operation(hidden = true)
  @Path("unsubscribe/{token}")
  public Response peekAtOffer(@RestPath String token) {
    links.verify(Links.Purpose.UNSUBSCRIBE, token);
    String shop = brands.current().name();
    return html(200, RecipientPage.offer(shop));
  }

  @POST
  @Operation(hidden = true)
  @Path("unsubscribe/{token}")
  @Blocking
  public CompletionStage<Response> unsubscribe(@RestPath String token) {
    String shop = brands.current().name();
    return responses
        .unsubscribe(token)
        .thenApply(
            real ->
                html(
                    200,
                    real
                        ? RecipientPage.unsubscribed(shop)
                        : RecipientPage.notice(
                            shop, "This was a test message", "Nobody was unsubscribed.")));
  }

  @GET
  @Operation(hidden = true)
  @Path("open/{token}")
  public Response open(
      @RestPath String token, @HeaderParam("User-Agent") @DefaultValue("") String agent) {
    responses.visited(Links.Purpose.OPEN, token, Visits.IMAGE, agent);
    return peekAtImage(token);
  }

  @HEAD
  @Operation(hidden = true)
  @Path("open/{token}")
  public Response peekAtImage(@RestPath String token) {
    links.verify(Links.Purpose.OPEN, token);
    return uncached(Response.ok(Base64.getDecoder().decode(CLEAR_GIF), "image/gif"));
  }

  @GET
  @Operation(hidden = true)
  @Path("click/{token}/{position:\\d\\d?\\d?\\d?}")
  public Response click(
      @RestPath String token,
      @RestPath int position,
      @HeaderParam("User-Agent") @DefaultValue("") String agent) {
    Optional<String> destination = responses.destination(token, position);
    if (destination.isPresent()) {
      responses.visited(Links.Purpose.CLICK, token, position, agent);
    }
    return redirect(destination);
  }

  @HEAD
  @Operation(hidden = true)
  @Path("click/{token}/{position:\\d\\d?\\d?\\d?}")
  public Response peekAtLink(@RestPath String token, @RestPath int position) {
    return redirect(responses.destination(token, position));
  }

  /** A link that a mail program has cut short. */
  @GET
  @Operation(hidden = true)
  @Path("{rest:.*}")
  public Response broken() {
    throw Refusal.notFound(Links.NOT_VALID);
  }

  @ServerExceptionMapper
  public Response refused(Refusal refusal) {
    return html(
        404,
        RecipientPage.notice(
            brands.current().name(), "This link does not work", refusal.getMessage()));
  }

  @ServerExceptionMapper
  public Response failed(RuntimeException failure) {
    LOG.error("A recipient's request failed", failure);
    return html(
        Unavailable.behind(failure).isPresent() ? 503 : 500,
        RecipientPage.notice("", "Something went wrong", "Please try again in a few minutes."));
  }

  /** A link whose destination is lost leads to the shop's website. */
  private Response redirect(Optional<String> destination) {
    String address = destination.orElseGet(() -> brands.current().website());
    if (address.isEmpty()) {
      throw Refusal.notFound("The page that it led to is no longer known.");
    }
    return uncached(
        Response.status(Response.Status.FOUND).header("Location", Links.ascii(address)));
  }

  private static Response html(int status, String page) {
    return uncached(Response.status(status).entity(page).type("text/html; charset=utf-8"));
  }

  static Response uncached(Response.ResponseBuilder response) {
    return response
        .header("Cache-Control", "no-store")
        .header("Referrer-Policy", "no-referrer")
        .build();
  }
}
