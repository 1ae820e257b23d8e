package dev.pleat.marketing.campaign;

import dev.pleat.marketing.journey.Launches;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Campaigns and their results. None is launched here: that takes an approval in a thread. */
@Path("/v1/campaigns")
public class CampaignRoutes {

  private final Campaigns campaigns;
  private final Launches launches;
  private final Measurement measurement;

  CampaignRoutes(Campaigns campaigns, Launches launches, Measurement measurement) {
    this.campaigns = campaigns;
    this.launches = launches;
    this.measurement = measurement;
  }

  @GET
  public Page<Campaigns.View> list(@RestQuery @Nullable String segment, @BeanParam Paging paging) {
    return segment == null ? campaigns.list(paging) : campaigns.listFor(segment, paging);
  }

  @GET
  @Path("{id}")
  public Campaigns.View read(@RestPath String id) {
    return campaigns.view(campaigns.get(id));
  }

  @GET
  @Path("{id}/results")
  public CampaignResults results(@RestPath String id) {
    return measurement.results(campaigns.get(id));
  }

  @POST
  @Path("{id}/pause")
  public Campaigns.View pause(@RestPath String id) {
    launches.pause(campaigns.get(id).id());
    return read(id);
  }

  @POST
  @Path("{id}/resume")
  public Campaigns.View resume(@RestPath String id) {
    launches.resume(campaigns.get(id).id());
    return read(id);
  }

  @POST
  @Path("{id}/cancel")
  public Campaigns.View cancel(@RestPath String id) {
    launches.cancel(campaigns.get(id).id());
    return read(id);
  }
}
