package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.Overrides;
import dev.pleat.model.Prompt;
import dev.pleat.provider.Adapter;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Quirk;
import dev.pleat.provider.StreamingClient;
import dev.pleat.provider.Target;
import io.quarkiverse.langchain4j.openai.common.OpenAiRestApi.ApiMetadata;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A model behind Chat Completions or the Responses API. It needs a running Quarkus. */
public final class OpenAiModel extends Adapter {
  private final StreamingClient<OpenAiStreamApi> client;
  private final ApiMetadata metadata;

  /** Uses Chat Completions, until the server says to use the Responses API. */
  public OpenAiModel(Vertx vertx, Endpoint endpoint) {
    this(vertx, endpoint, Set.of());
  }

  private OpenAiModel(Vertx vertx, Endpoint endpoint, Set<Quirk> known) {
    super(endpoint, EnumSet.complementOf(EnumSet.of(Quirk.API_KEY_HEADER)), known);
    this.client = new StreamingClient<>(vertx, endpoint, OpenAiStreamApi.class);
    this.metadata = ApiMetadata.builder().openAiApiKey(endpoint.key()).build();
  }

  /** Uses the Responses API. */
  public static OpenAiModel responses(Vertx vertx, Endpoint endpoint) {
    return new OpenAiModel(vertx, endpoint, Set.of(Quirk.RESPONSES_API));
  }

  @Override
  protected Multi<Chunk> send(Prompt prompt, Target target, Set<Quirk> quirks, Duration silence) {
    Endpoint at = target.endpoint();
    if (quirks.contains(Quirk.RESPONSES_API)) {
      ObjectNode body =
          target.completed(new ResponsesRequest(at, quirks).of(prompt), Overrides.Api.RESPONSES);
      return client.stream(
          api -> api.responseBytes(body, metadata), () -> new ResponsesReader(at), silence);
    }
    ObjectNode body = target.completed(new ChatRequest(at, quirks).of(prompt), Overrides.Api.CHAT);
    return client.stream(
        api -> api.chatCompletionBytes(body, metadata), () -> new ChatReader(at.model()), silence);
  }

  @Override
  protected List<Message.Assistant> unsentReasoning(
      Prompt prompt, Endpoint target, Set<Quirk> quirks) {
    // A server may yet ask for the Responses API, so what was saved from there stays in either
    // case.
    return prompt.messages().stream()
        .filter(Message.Assistant.class::isInstance)
        .map(Message.Assistant.class::cast)
        .filter(reply -> !OutputItems.areSaved(reply, target))
        .filter(
            reply ->
                quirks.contains(Quirk.RESPONSES_API)
                    || !SavedReasoning.isFrom(target.model(), reply.opaque()))
        .toList();
  }
}
