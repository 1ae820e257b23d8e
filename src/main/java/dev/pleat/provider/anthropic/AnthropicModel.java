package dev.pleat.provider.anthropic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.StreamingClient;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Vertx;
import java.net.URI;

/** A model behind Anthropic's Messages API. It needs a running Quarkus. */
public final class AnthropicModel implements Model {
  private static final String API_VERSION = "2026-10-21";

  private final Endpoint endpoint;
  private final StreamingClient<MessagesApi> client;

  /** The endpoint's address may end in {@code /v1}, or leave it out as Anthropic's SDKs do. */
  public AnthropicModel(Vertx vertx, Endpoint endpoint) {
    URI root = URI.create(endpoint.url().toString().replaceFirst("/v1$", ""));
    this.endpoint = new Endpoint(root, endpoint.model(), endpoint.key(), endpoint.options());
    this.client = new StreamingClient<>(vertx, this.endpoint, MessagesApi.class);
  }

  @Override
  public String name() {
    return endpoint.model();
  }

  @Override
  public Multi<Chunk> stream(Prompt prompt) {
    MessagesRequest request = MessagesRequest.of(endpoint, prompt);
    PrefixHash prefix = request.prefix();
    return client.stream(
        api -> api.create(API_VERSION, endpoint.key(), Json.write(request.body()).getBytes(UTF_8)),
        () -> new MessagesReader(prefix));
  }
}
