package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.tool.Refusal;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Where providers report deliveries, bounces, complaints and replies. */
@Path("/r")
public class WebhookRoutes {
  private final Reports reports;
  private final Providers providers;
  private final WebhookKeys keys;

  WebhookRoutes(Reports reports, Providers providers, WebhookKeys keys) {
    this.reports = reports;
    this.providers = providers;
    this.keys = keys;
  }

  @POST
  @Operation(hidden = true)
  @Path("twilio")
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response twilio(
      @HeaderParam("X-Twilio-Signature") @DefaultValue("") String signature,
      @RestQuery @Nullable String message,
      MultivaluedMap<String, String> form) {
    String url =
        providers.publicUrl().orElse("")
            + "/r/twilio"
            + (message == null ? "" : "?message=" + message);
    if (!(providers.transports().get(Channel.SMS) instanceof Twilio twilio)
        || !twilio.signed(url, form, signature)) {
      throw new Refusal(Refusal.Kind.FORBIDDEN, "This request does not have Twilio's signature.");
    }
    reports.record(Twilio.reports(form, message));
    return Response.ok("<Response/>", MediaType.TEXT_XML).build();
  }

  @POST
  @Operation(hidden = true)
  @Path("sendgrid")
  public Response sendGrid(
      @HeaderParam("X-Twilio-Email-Event-Webhook-Signature") @DefaultValue("") String signature,
      @HeaderParam("X-Twilio-Email-Event-Webhook-Timestamp") @DefaultValue("") String timestamp,
      byte[] body) {
    if (!keys.signedBySendGrid(timestamp, body, signature)) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "This request's signature does not match PLEAT_SENDGRID_WEBHOOK_KEY.");
    }
    return record(body, SendGrid::reports);
  }

  @POST
  @Operation(hidden = true)
  @Path("ses")
  public Response ses(@HeaderParam("Authorization") @DefaultValue("") String login, byte[] body) {
    return keys.hasPassword(login) ? record(body, Ses::reports) : challenge();
  }

  @POST
  @Operation(hidden = true)
  @Path("postmark")
  public Response postmark(
      @HeaderParam("Authorization") @DefaultValue("") String login, byte[] body) {
    return keys.hasPassword(login) ? record(body, Postmark::reports) : challenge();
  }

  private Response record(byte[] body, Function<JsonNode, List<Report>> reader) {
    JsonNode post =
        Json.parse(new String(body, UTF_8))
            .filter(JsonNode::isContainerNode)
            .orElseThrow(() -> Refusal.invalid("The body must be the provider's JSON."));
    reports.record(reader.apply(post));
    return Response.ok().build();
  }

  /** Amazon SNS sends its password only after it has been asked for one. */
  private static Response challenge() {
    return Response.status(Response.Status.UNAUTHORIZED)
        .header("WWW-Authenticate", "Basic realm=\"Pleat\"")
        .type(MediaType.TEXT_PLAIN)
        .entity("Give PLEAT_WEBHOOK_SECRET as the password.")
        .build();
  }
}
