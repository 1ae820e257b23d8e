package dev.pleat.marketing.privacy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.jboss.resteasy.reactive.RestPath;

/** Exports and erases a customer, by the {@code id} in their profile. */
@Path("/v1/customers")
public class PrivacyRoutes {
  private final CustomerData data;
  private final Erasure erasure;

  PrivacyRoutes(CustomerData data, Erasure erasure) {
    this.data = data;
    this.erasure = erasure;
  }

  /** All that is kept about a customer. */
  @GET
  @Path("/{id}/export")
  @APIResponse(
      responseCode = "200",
      description = "All that is kept about the customer.",
      content =
          @Content(mediaType = "application/json", schema = @Schema(type = SchemaType.OBJECT)))
  public ObjectNode export(@RestPath long id) {
    return data.export(id);
  }

  /** Erases a customer, for good. */
  @DELETE
  @Path("/{id}")
  public Erasure.Receipt erase(@RestPath long id) {
    return erasure.erase(id);
  }
}
