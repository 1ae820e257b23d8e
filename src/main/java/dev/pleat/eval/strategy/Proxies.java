package dev.pleat.eval.strategy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.async.Worker;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.core.buffer.Buffer;
import io.vertx.mutiny.core.http.HttpClient;
import io.vertx.mutiny.core.http.HttpServer;
import io.vertx.mutiny.core.http.HttpServerRequest;
import io.vertx.mutiny.core.http.HttpServerResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Makes strategies of proxies that rewrite Chat Completions requests. The full history is sent to
 * the proxy, which must forward it to a loopback port that this class listens on. What arrives
 * there is the prompt that the model gets, so it is measured like any other.
 */
public final class Proxies {
  private static final String PATH = "/chat/completions";

  /** A proxy that writes summaries asks for them under this model's name. */
  private static final String SUMMARY_MODEL = "summary";

  private final HttpClient client;
  private final HttpServer upstream;

  /** The call that is at the proxy. An evaluation makes one at a time. */
  private volatile @Nullable Exchange current;

  private record Exchange(
      Model model,
      Model summariser,
      Prompt sent,
      AtomicInteger arrivals,
      CompletableFuture<Reply> reply) {}

  public Proxies(Vertx vertx) {
    this.client = vertx.createHttpClient();
    this.upstream =
        vertx
            .createHttpServer(new HttpServerOptions().setHandle100ContinueAutomatically(true))
            .requestHandler(this::serve);
  }

  /** Starts to listen for what proxies forward, and gives the port. */
  public Uni<Integer> listen(int port) {
    return upstream
        .listen(port, "127.0.0.1")
        .map(HttpServer::actualPort)
        .onFailure()
        .transform(
            failure ->
                Refusal.invalid(
                    "Port " + port + " cannot be listened on: " + failure.getMessage()));
  }

  public Uni<Void> close() {
    return client.close().chain(upstream::close);
  }

  /**
   * The strategy of one proxy.
   *
   * @param base its API's address, such as {@code http://127.0.0.1:8787/v1}
   */
  public Strategy at(String name, String base) {
    String url = base.replaceAll("/+$", "") + PATH;
    return new Strategy() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Conversation open(Setup setup) {
        Model proxied = new Proxied(url, setup.work(), setup.summary());
        return Strategies.FULL.open(
            new Setup(
                setup.agent(), proxied, setup.summary(), setup.interrupted(), setup.onResult()));
      }

      /** From outside, a result that was cut looks like one that was shrunk without loss. */
      @Override
      public boolean reportsCuts() {
        return false;
      }
    };
  }

  private final class Proxied implements Model {
    private final String url;
    private final Model model;
    private final Model summariser;

    Proxied(String url, Model model, Model summariser) {
      this.summariser = summariser;
      this.url = url;
      this.model = model;
    }

    @Override
    public String name() {
      return model.name();
    }

    @Override
    public Multi<Chunk> stream(Prompt prompt) {
      Exchange exchange =
          new Exchange(model, summariser, prompt, new AtomicInteger(), new CompletableFuture<>());
      current = exchange;
      return post(ChatWire.request(model.name(), prompt))
          .invoke(answer -> requireOneArrival(exchange, answer))
          .<Chunk>chain(() -> Uni.createFrom().completionStage(exchange.reply()))
          .toMulti();
    }

    /** Gives the proxy's status and the start of its answer. */
    private Uni<String> post(JsonNode body) {
      RequestOptions options =
          new RequestOptions()
              .setMethod(HttpMethod.POST)
              .setAbsoluteURI(url)
              .putHeader("Content-Type", "application/json")
              .putHeader("Authorization", "Bearer none");
      return client
          .request(options)
          .chain(
              request ->
                  request
                      .send(Buffer.buffer(body.toString()))
                      .chain(
                          response ->
                              response
                                  .body()
                                  .map(
                                      text ->
                                          response.statusCode()
                                              + " "
                                              + Excerpt.of(text.toString(), 200))))
          .onFailure()
          .transform(
              failure ->
                  Refusal.invalid("No proxy answers at " + url + ": " + failure.getMessage()));
    }

    private void requireOneArrival(Exchange exchange, String answer) {
      if (exchange.arrivals().get() != 1) {
        throw Refusal.invalid(
            "The proxy must forward each request once to http://127.0.0.1:%d, and forwarded this one %d times. It answered %s"
                .formatted(upstream.actualPort(), exchange.arrivals().get(), answer));
      }
    }
  }

  private void serve(HttpServerRequest request) {
    Exchange exchange = current;
    if (exchange == null || !request.path().endsWith(PATH)) {
      request.response().setStatusCode(404).endAndForget();
      return;
    }
    request
        .body()
        .chain(body -> Worker.start(() -> answer(exchange, body.toString(), request.response())))
        .subscribe()
        .with(
            sent -> {},
            failure -> {
              exchange.reply().completeExceptionally(failure);
              request.response().setStatusCode(400).endAndForget();
            });
  }

  private static Uni<Void> answer(Exchange exchange, String body, HttpServerResponse response) {
    JsonNode request =
        Json.parse(body)
            .orElseThrow(() -> Refusal.invalid("The proxy forwarded a request that is not JSON."));
    boolean summary = request.path("model").asText().equals(SUMMARY_MODEL);
    if (!summary && exchange.arrivals().incrementAndGet() > 1) {
      return response.setStatusCode(409).end();
    }
    Model model = summary ? exchange.summariser() : exchange.model();
    Prompt.Purpose purpose = summary ? Prompt.Purpose.SUMMARY : exchange.sent().purpose();
    return model.stream(ChatWire.prompt(request, purpose, exchange.sent().maxReplyTokens()))
        .collect()
        .last()
        .map(Reply.class::cast)
        .chain(
            reply -> {
              if (!summary) {
                exchange.reply().complete(reply);
              }
              JsonNode whole = ChatWire.response(model.name(), reply);
              return request.path("stream").asBoolean()
                  ? response
                      .putHeader("Content-Type", "text/event-stream")
                      .end(ChatWire.streamed(whole))
                  : response.putHeader("Content-Type", "application/json").end(whole.toString());
            });
  }
}
