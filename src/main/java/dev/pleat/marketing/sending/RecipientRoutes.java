package dev.pleat.marketing.sending;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.text.Bundled;
import dev.pleat.tool.Refusal;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.util.Base64;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.RestPath;

/**
 * What recipients reach, with a signed token in place of a sign-in. Only POST changes consent, and
 * HEAD records nothing, because link scanners follow every address in an email.
 */
@Path("/r")
public class RecipientRoutes {
  private static final String CLEAR_GIF =
      "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
  private static final Pattern STOP =
      Pattern.compile("(?i)\\W*(stop|stop ?all|unsubscribe|cancel|end|quit|revoke|opt.?out)\\W*");

  private final Responses responses;
  private final Outbox outbox;
  private final Links links;
  private final Providers providers;

  RecipientRoutes(Responses responses, Outbox outbox, Links links, Providers providers) {
    this.responses = responses;
    this.outbox = outbox;
    this.links = links;
    this.providers = providers;
  }

  @GET
  @Path("unsubscribe/{token}")
  public Response offerToUnsubscribe(@RestPath String token) {
    links.verify(Links.Purpose.UNSUBSCRIBE, token);
    return page(
        "<h1>Unsubscribe?</h1><form method=\"post\"><button>Stop these messages</button></form>");
  }

  @POST
  @Path("unsubscribe/{token}")
  public Response unsubscribe(@RestPath String token) {
    return page(
        responses.unsubscribe(token)
            ? "<h1>You are unsubscribed</h1><p>You will get no more of these messages.</p>"
            : "<h1>This was a test message</h1><p>Nobody was unsubscribed.</p>");
  }

  @GET
  @Path("open/{token}")
  public Response open(@RestPath String token) {
    responses.opened(token);
    return peekAtImage(token);
  }

  @HEAD
  @Path("open/{token}")
  public Response peekAtImage(@RestPath String token) {
    links.verify(Links.Purpose.OPEN, token);
    return uncached(Response.ok(Base64.getDecoder().decode(CLEAR_GIF), "image/gif"));
  }

  @GET
  @Path("click/{token}/{position}")
  public Response click(@RestPath String token, @RestPath int position) {
    Response redirect = peekAtLink(token, position);
    responses.clicked(token);
    return redirect;
  }

  @HEAD
  @Path("click/{token}/{position}")
  public Response peekAtLink(@RestPath String token, @RestPath int position) {
    return uncached(
        Response.status(Response.Status.FOUND)
            .header("Location", responses.destination(token, position)));
  }

  @GET
  @Path("inbox/{token}")
  public Response inbox(@RestPath String token) {
    Outbox.Inbox inbox = outbox.inbox(Long.parseLong(links.verify(Links.Purpose.INBOX, token)));
    return uncached(
        Response.ok(inbox, MediaType.APPLICATION_JSON).header("Access-Control-Allow-Origin", "*"));
  }

  /** Twilio's webhook for incoming messages. */
  @POST
  @Path("twilio")
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response reply(
      @HeaderParam("X-Twilio-Signature") @DefaultValue("") String signature,
      MultivaluedMap<String, String> form) {
    String url = providers.publicUrl().orElse("") + "/r/twilio";
    if (!(providers.transports().get(Channel.SMS) instanceof Twilio twilio)
        || !twilio.signed(url, form, signature)) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, "This request does not have Twilio's signature.");
    }
    if ("STOP".equals(form.getFirst("OptOutType"))
        || STOP.matcher(Objects.toString(form.getFirst("Body"), "")).matches()) {
      responses.suppress(Channel.SMS, Objects.toString(form.getFirst("From"), ""), "stop");
    }
    return Response.ok("<Response/>", MediaType.TEXT_XML).build();
  }

  private static Response page(String content) {
    String html = Bundled.text("pages/recipient.html").replace("<!-- content -->", content);
    return uncached(Response.ok(html, "text/html; charset=utf-8"));
  }

  private static Response uncached(Response.ResponseBuilder response) {
    return response
        .header("Cache-Control", "no-store")
        .header("Referrer-Policy", "no-referrer")
        .build();
  }
}
