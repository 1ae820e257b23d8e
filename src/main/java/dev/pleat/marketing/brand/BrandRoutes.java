package dev.pleat.marketing.brand;

import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;

/** The brand's settings. */
@Path("/v1/brand")
public class BrandRoutes {

  private final Brands brands;

  BrandRoutes(Brands brands) {
    this.brands = brands;
  }

  @GET
  public Brand read() {
    return brands.current();
  }

  @PUT
  @RequestBody(
      content =
          @Content(mediaType = "application/json", schema = @Schema(implementation = Brand.class)))
  public Brand replace(String settings) {
    return brands.replace(settings);
  }

  @DELETE
  public void clear() {
    brands.clear();
  }
}
