package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkiverse.langchain4j.openai.common.OpenAiRestApi;
import io.smallrye.mutiny.Multi;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.rest.client.annotation.RegisterProvider;

/**
 * Extends Quarkus LangChain4j's REST client with calls that send a JSON tree and return the raw
 * response. The client's own request types are internal to LangChain4j, and its response types drop
 * errors and thought signatures.
 */
@Path("")
@RegisterProvider(OpenAiRestApi.OpenAiRestApiJacksonWriter.class)
public interface OpenAiStreamApi extends OpenAiRestApi {
  @POST
  @Path("chat/completions")
  @Consumes(MediaType.APPLICATION_JSON)
  @Produces(MediaType.SERVER_SENT_EVENTS)
  Multi<byte[]> chatCompletionBytes(ObjectNode request, @BeanParam ApiMetadata metadata);

  @POST
  @Path("responses")
  @Consumes(MediaType.APPLICATION_JSON)
  @Produces(MediaType.SERVER_SENT_EVENTS)
  Multi<byte[]> responseBytes(ObjectNode request, @BeanParam ApiMetadata metadata);
}
