package dev.pleat.marketing.sending;

import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/**
 * The outbox, test sends, in-app inboxes and suppressions, for the shop's own people and systems.
 */
@Path("/v1")
public class SendingRoutes {

  private final Outbox outbox;
  private final TestSends tests;
  private final Suppressions suppressions;
  private final Profiles profiles;

  SendingRoutes(Outbox outbox, TestSends tests, Suppressions suppressions, Profiles profiles) {
    this.outbox = outbox;
    this.tests = tests;
    this.suppressions = suppressions;
    this.profiles = profiles;
  }

  /** A template, where to send it, and as whom to render it. */
  public record TestRequest(
      @Nullable String template, @Nullable String to, @Nullable String customer) {}

  /** An address that bounced or complained after its message was accepted. */
  public record Suppression(@Nullable String channel, @Nullable String address) {}

  @GET
  @Path("outbox")
  public Page<Outbox.Item> outbox(
      @RestQuery @Nullable String campaign,
      @RestQuery @Nullable String status,
      @RestQuery @DefaultValue("") String q,
      @RestQuery int offset,
      @RestQuery @DefaultValue("200") int limit) {
    return outbox.list(campaign, status, q, new Paging(offset, limit));
  }

  @POST
  @Path("outbox/tests")
  public TestSends.Receipt test(@Nullable TestRequest request) {
    if (request == null || request.template() == null || request.to() == null) {
      throw Refusal.invalid("Give a JSON object with template, to and, if you like, customer.");
    }
    return tests.send(request.template(), request.to(), request.customer());
  }

  @GET
  @Path("inbox/{customer}")
  public Outbox.Inbox inbox(@RestPath String customer) {
    return profiles
        .named(customer)
        .map(profile -> outbox.inbox(profile.id()))
        .orElseThrow(() -> Refusal.notFound("No customer has this id or email."));
  }

  @POST
  @Path("suppressions")
  @APIResponse(responseCode = "204", description = "The address is suppressed.")
  public void suppress(@Nullable Suppression request) {
    if (request == null || request.channel() == null || request.address() == null) {
      throw Refusal.invalid("Give a JSON object with channel and address.");
    }
    suppressions.report(Channel.of(request.channel()), request.address());
  }

  @GET
  @Path("suppressions")
  public Page<Suppressions.Item> suppressed(
      @RestQuery @DefaultValue("") String q, @BeanParam Paging paging) {
    return suppressions.list(q, paging);
  }

  @DELETE
  @Path("suppressions/{channel}/{address}")
  public void lift(@RestPath String channel, @RestPath String address) {
    suppressions.lift(Channel.of(channel), address);
  }
}
