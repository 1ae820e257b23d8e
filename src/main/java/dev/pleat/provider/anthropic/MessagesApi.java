package dev.pleat.provider.anthropic;

import io.smallrye.mutiny.Multi;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.jspecify.annotations.Nullable;

/** The one call that Pleat makes to Anthropic. */
@Path("v1/messages")
public interface MessagesApi {
  @POST
  @Consumes(MediaType.APPLICATION_JSON)
  @Produces(MediaType.SERVER_SENT_EVENTS)
  Multi<byte[]> create(
      @HeaderParam("anthropic-version") String version,
      @HeaderParam("Authorization") @Nullable String bearer,
      @HeaderParam("x-api-key") @Nullable String key,
      @HeaderParam("anthropic-beta") @Nullable String betas,
      byte[] request);
}
