package dev.pleat.provider.anthropic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.Overrides;
import dev.pleat.model.Prompt;
import dev.pleat.provider.Adapter;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Quirk;
import dev.pleat.provider.StreamingClient;
import dev.pleat.provider.Target;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Vertx;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** A model behind Anthropic's Messages API. It needs a running Quarkus. */
public final class AnthropicModel extends Adapter {
  /** Anthropic's SDK sends this version together with the key as a bearer token. */
  private static final String API_VERSION = "2026-10-21";

  private final StreamingClient<MessagesApi> client;

  /** The endpoint's address may end in {@code /v1}, or leave it out as Anthropic's SDKs do. */
  public AnthropicModel(Vertx vertx, Endpoint endpoint) {
    super(
        endpoint.at(URI.create(endpoint.url().toString().replaceFirst("/v1$", ""))),
        endpoint.key() == null
            ? Set.of(Quirk.INVALID_REASONING, Quirk.NO_IMAGES)
            : Set.of(Quirk.INVALID_REASONING, Quirk.NO_IMAGES, Quirk.API_KEY_HEADER),
        Set.of());
    this.client = new StreamingClient<>(vertx, this.endpoint, MessagesApi.class);
  }

  @Override
  protected Multi<Chunk> send(Prompt prompt, Target target, Set<Quirk> quirks, Duration silence) {
    MessagesRequest request = MessagesRequest.of(target.endpoint(), prompt);
    ObjectNode body = target.completed(request.body(), Overrides.Api.MESSAGES);
    byte[] bytes = Json.write(body).getBytes(UTF_8);
    PrefixHash prefix = request.prefix();
    String key = endpoint.key();
    boolean bearer = key != null && !quirks.contains(Quirk.API_KEY_HEADER);
    return client.stream(
        api ->
            api.create(
                API_VERSION,
                bearer ? "Bearer " + key : null,
                bearer ? null : key,
                target.overrides().betas(),
                bytes),
        () -> new MessagesReader(prefix),
        silence);
  }

  @Override
  protected List<Message.Assistant> unsentReasoning(
      Prompt prompt, Endpoint target, Set<Quirk> quirks) {
    return MessagesRequest.of(target, prompt).withoutThinking();
  }
}
