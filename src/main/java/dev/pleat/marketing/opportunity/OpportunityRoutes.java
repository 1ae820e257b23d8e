package dev.pleat.marketing.opportunity;

import dev.pleat.marketing.opportunity.Opportunity.Status;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;

/** Opportunities, for a console or a script. */
@Path("/v1/opportunities")
public class OpportunityRoutes {

  private final Scanner scanner;
  private final Opportunities opportunities;

  OpportunityRoutes(Scanner scanner, Opportunities opportunities) {
    this.scanner = scanner;
    this.opportunities = opportunities;
  }

  /** What to send, and to which agent, to have an opportunity built. */
  public record Handover(String agent, String message, String opportunity, String segment) {}

  /** Best first. After an import, the answer waits for the scan. */
  @GET
  public Page<Opportunity> list(@RestQuery boolean dismissed, @BeanParam Paging paging) {
    scanner.catchUp();
    List<Opportunity> all = opportunities.ranked(dismissed);
    return new Page<>(
        all.stream().skip(paging.offset()).limit(paging.limit()).toList(), all.size());
  }

  @POST
  @Path("/scan")
  public Page<Opportunity> scan() {
    scanner.scanNow();
    List<Opportunity> all = opportunities.ranked(false);
    return new Page<>(all, all.size());
  }

  @GET
  @Path("/{id}")
  public Opportunity get(@RestPath String id) {
    return opportunities.get(id);
  }

  @POST
  @Path("/{id}/dismiss")
  public Opportunity dismiss(@RestPath String id) {
    return opportunities.mark(id, Status.DISMISSED);
  }

  @POST
  @Path("/{id}/restore")
  public Opportunity restore(@RestPath String id) {
    return opportunities.mark(id, Status.OPEN);
  }

  @POST
  @Path("/{id}/handover")
  public Handover handOver(@RestPath String id) {
    Opportunity opportunity = opportunities.mark(id, Status.HANDED_OVER);
    return new Handover(
        "launchpad", opportunity.request(), opportunity.id(), opportunity.segment());
  }
}
