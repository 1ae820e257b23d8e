package dev.pleat.marketing.campaign;

import dev.pleat.marketing.journey.Runs;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;

/** Campaigns and their results. None is launched here: that takes an approval in a thread. */
@Path("/v1/campaigns")
public record CampaignRoutes(Campaigns campaigns, Runs runs, Measurement measurement) {

  @GET
  public Page<Campaigns.View> list(@BeanParam Paging paging) {
    return campaigns.list(paging);
  }

  @GET
  @Path("{id}")
  public Campaigns.View read(@PathParam("id") String id) {
    return campaigns.view(campaigns.get(id));
  }

  @GET
  @Path("{id}/results")
  public CampaignResults results(@PathParam("id") String id) {
    return measurement.results(campaigns.get(id));
  }

  @POST
  @Path("{id}/pause")
  public Campaigns.View pause(@PathParam("id") String id) {
    runs.pause(campaigns.get(id).id());
    return read(id);
  }

  @POST
  @Path("{id}/resume")
  public Campaigns.View resume(@PathParam("id") String id) {
    runs.resume(campaigns.get(id).id());
    return read(id);
  }

  @POST
  @Path("{id}/cancel")
  public Campaigns.View cancel(@PathParam("id") String id) {
    runs.cancel(campaigns.get(id).id());
    return read(id);
  }
}
