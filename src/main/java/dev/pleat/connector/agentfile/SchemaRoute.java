package dev.pleat.connector.agentfile;

import dev.pleat.text.Bundled;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** Publishes the schema of agent files, for editors and for checks in a pipeline. */
@Path("/" + FileSchema.PATH)
public class SchemaRoute {
  @GET
  @Produces("application/schema+json")
  @Operation(summary = "The JSON Schema of an agent file")
  public String schema() {
    return Bundled.text(FileSchema.PATH);
  }
}
