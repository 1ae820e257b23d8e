package dev.pleat.marketing.audience;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.jboss.resteasy.reactive.RestPath;

/** Segments, for a console or a script. */
@Path("/v1/segments")
public class SegmentRoutes {

  private final Segments segments;
  private final Profiles profiles;

  SegmentRoutes(Segments segments, Profiles profiles) {
    this.segments = segments;
    this.profiles = profiles;
  }

  /** Counts who matches the condition in the body. */
  @POST
  @Path("/preview")
  @RequestBody(
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = Condition.class)))
  public AudienceSize preview(String body) {
    JsonNode json =
        Json.parse(body)
            .orElseThrow(() -> Refusal.invalid("The body must be a condition, in JSON."));
    return segments.count(Condition.parse(json));
  }

  /** The newest first, in plain words and with counts. */
  @GET
  public Page<SegmentView> list(@BeanParam Paging paging) {
    Page<Segment> page = segments.list(paging.offset(), paging.limit());
    return new Page<>(
        page.items().stream().map(each -> SegmentView.of(each, segments)).toList(), page.total());
  }

  @GET
  @Path("/{id}")
  public SegmentView get(@RestPath String id) {
    return SegmentView.of(segments.get(id), segments);
  }

  /** The members, highest net spend first. */
  @GET
  @Path("/{id}/customers")
  public Page<Profile> members(@RestPath String id, @BeanParam Paging paging) {
    return profiles.page(segments, segments.get(id).condition(), paging);
  }

  /** Every member, for a spreadsheet. */
  @GET
  @Path("/{id}/customers.csv")
  @APIResponse(
      responseCode = "200",
      description = "The members.",
      content = @Content(mediaType = "text/csv"))
  public Response csv(@RestPath String id) {
    Segment segment = segments.get(id);
    StreamingOutput body =
        out -> new SegmentCsv(segments, profiles).write(segment.condition(), out);
    return Response.ok(body, "text/csv; charset=utf-8")
        .header("Content-Disposition", "attachment; filename=" + segment.id() + ".csv")
        .build();
  }
}
