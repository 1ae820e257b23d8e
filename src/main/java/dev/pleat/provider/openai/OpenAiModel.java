package dev.pleat.provider.openai;

import dev.pleat.model.Chunk;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.StreamingClient;
import io.quarkiverse.langchain4j.openai.common.OpenAiRestApi.ApiMetadata;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Vertx;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** A model behind any server that speaks Chat Completions. It needs a running Quarkus. */
public final class OpenAiModel implements Model {
  private final Endpoint endpoint;
  private final StreamingClient<OpenAiStreamApi> client;
  private final ApiMetadata metadata;
  private final Set<Quirk> learned = ConcurrentHashMap.newKeySet();

  public OpenAiModel(Vertx vertx, Endpoint endpoint) {
    this.endpoint = endpoint;
    this.client = new StreamingClient<>(vertx, endpoint, OpenAiStreamApi.class);
    this.metadata = ApiMetadata.builder().openAiApiKey(endpoint.key()).build();
  }

  @Override
  public String name() {
    return endpoint.model();
  }

  @Override
  public Multi<Chunk> stream(Prompt prompt) {
    return Multi.createFrom().deferred(() -> stream(prompt, Set.copyOf(learned)));
  }

  /** If the error names a new quirk, the model never ran, so the request is adapted and resent. */
  private Multi<Chunk> stream(Prompt prompt, Set<Quirk> applied) {
    ChatRequest request = new ChatRequest(endpoint, applied);
    AtomicBoolean started = new AtomicBoolean();
    return client.stream(
            api -> api.streamingChatCompletionBytes(request.of(prompt), metadata),
            () -> new ChatReader(endpoint.model()))
        .invoke(() -> started.set(true))
        .onFailure(failure -> !started.get() && !applied.containsAll(Quirk.namedIn(failure)))
        .recoverWithMulti(
            failure -> {
              learned.addAll(Quirk.namedIn(failure));
              return stream(prompt);
            });
  }
}
