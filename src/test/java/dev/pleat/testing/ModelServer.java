package dev.pleat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Model;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.PemKeyCertOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A model provider on loopback, which refuses what a real one would refuse. It turns each request
 * back into a {@link Prompt} and streams the answer of the {@link Model} that it was given.
 *
 * <ul>
 *   <li>Nothing is sent, not even headers, until the model emits.
 *   <li>A {@link ModelFailure} becomes the fitting status, or an error event once text has gone.
 *   <li>A stream that completes with no {@link Reply} cuts the connection.
 *   <li>A reply's {@code opaque}, as text, travels as reasoning, and comes back in later prompts.
 *   <li>Token counts are reported only where the reply has them.
 * </ul>
 *
 * The model is called on the server's one event loop, so it must not block.
 */
public final class ModelServer implements AutoCloseable {
  public static final String KEY = "sk-test-4f9a1c77e02b";
  public static final String MODEL = "test-model";

  /** A model that the provider has, and that no setting names. */
  public static final String OTHER_MODEL = "other-model";

  /** A request for this model is a prompt whose purpose is a summary. */
  public static final String SUMMARY_MODEL = "test-summary-model";

  /** The wire formats. */
  public enum Api {
    OPENAI,
    /** It also refuses tools on Chat Completions, as OpenAI's current models do. */
    OPENAI_RESPONSES,
    ANTHROPIC
  }

  /** A request as it arrived, whether or not it was accepted. */
  public record Request(MultiMap headers, JsonNode body) {}

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final Queue<Request> requests = new LinkedBlockingQueue<>();
  private final Queue<Prompt> prompts = new LinkedBlockingQueue<>();
  private final Queue<String> refusals = new LinkedBlockingQueue<>();
  private final Queue<Consumer<HttpServerResponse>> rawAnswers = new LinkedBlockingQueue<>();
  private final AtomicInteger closedByClient = new AtomicInteger();
  private final AtomicInteger connections = new AtomicInteger();
  private final Api api;
  private final Dialect dialect;
  private final String scheme;
  private final int port;
  private volatile Model model;

  private ModelServer(Api api, Model model, HttpServerOptions options) {
    this.scheme = options.isSsl() ? "https" : "http";
    this.api = api;
    this.dialect =
        switch (api) {
          case OPENAI -> new OpenAiDialect();
          case OPENAI_RESPONSES -> new ResponsesDialect();
          case ANTHROPIC -> new AnthropicDialect();
        };
    this.model = model;
    this.port =
        vertx
            .createHttpServer(options.setAcceptBacklog(4096))
            .connectionHandler(connection -> connections.incrementAndGet())
            .requestHandler(request -> request.body().onSuccess(body -> serve(request, body)))
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .actualPort();
  }

  /** Serves the model in OpenAI's format. */
  public static ModelServer start(Model model) {
    return start(Api.OPENAI, model);
  }

  public static ModelServer start(Api api, Model model) {
    return new ModelServer(api, model, new HttpServerOptions());
  }

  /** Serves over TLS, with a certificate that only {@link Loopback#trust} makes a client accept. */
  public static ModelServer startSecure(Api api, Model model) {
    PemKeyCertOptions identity =
        new PemKeyCertOptions()
            .setCertPath(Loopback.CERTIFICATE.toString())
            .setKeyPath(Loopback.KEY.toString());
    return new ModelServer(
        api, model, new HttpServerOptions().setSsl(true).setKeyCertOptions(identity));
  }

  /** A model made of one function. */
  public static Model model(Function<Prompt, Multi<Chunk>> answer) {
    return new Model() {
      @Override
      public String name() {
        return MODEL;
      }

      @Override
      public Multi<Chunk> stream(Prompt prompt) {
        return answer.apply(prompt);
      }
    };
  }

  /** Changes the model for later requests. */
  public void answerWith(Model next) {
    model = next;
  }

  /** Answers one accepted request by hand instead of from the model. Such answers queue up. */
  public void answerOnce(Consumer<HttpServerResponse> answer) {
    rawAnswers.add(answer);
  }

  public String url() {
    return scheme + "://127.0.0.1:" + port + "/v1";
  }

  /** What points a {@link PleatServer} here. */
  public Map<String, String> settings() {
    return Map.of(
        "PLEAT_MODEL_PROVIDER", api.name().toLowerCase(Locale.ROOT).replace('_', '-'),
        "PLEAT_MODEL_URL", url(),
        "PLEAT_MODEL_NAME", MODEL,
        "PLEAT_MODEL_SUMMARY_NAME", SUMMARY_MODEL,
        "PLEAT_MODEL_KEY", KEY);
  }

  public List<Request> requests() {
    return List.copyOf(requests);
  }

  /** The accepted requests, in the order of their arrival. */
  public List<Prompt> prompts() {
    return List.copyOf(prompts);
  }

  /** Why each refused request was refused. */
  public List<String> refusals() {
    return List.copyOf(refusals);
  }

  /** How many clients closed their connection before the model had finished. */
  public int closedByClient() {
    return closedByClient.get();
  }

  /** How many connections clients have opened. */
  public int connections() {
    return connections.get();
  }

  /** Forgets all that was recorded. */
  public void clear() {
    Stream.of(requests, prompts, refusals, rawAnswers).forEach(Queue::clear);
    closedByClient.set(0);
  }

  private void serve(HttpServerRequest request, Buffer bytes) {
    JsonNode body = Json.parse(bytes.toString(UTF_8)).orElseGet(Json::object);
    requests.add(new Request(request.headers(), body));
    HttpServerResponse response = request.response();
    if (api == Api.OPENAI_RESPONSES && request.uri().endsWith("completions") && body.has("tools")) {
      refuse(
          response,
          400,
          "Function tools with reasoning_effort are not supported for this model in"
              + " /v1/chat/completions. To use function tools, use /v1/responses or set"
              + " reasoning_effort to 'none'.");
    } else if (!(request.method() + " " + request.uri()).equals("POST " + dialect.path())) {
      refuse(response, 404, "No route for " + request.method() + " " + request.uri());
    } else if (!dialect.authorises(request.headers())) {
      refuse(response, 401, "Incorrect API key provided.");
    } else {
      try {
        Prompt prompt = dialect.prompt(request.headers(), body);
        prompts.add(prompt);
        Consumer<HttpServerResponse> raw = rawAnswers.poll();
        if (raw == null) {
          new Answer(request, dialect.events(body)).from(prompt);
        } else {
          raw.accept(response);
        }
      } catch (IllegalArgumentException e) {
        refuse(response, 400, e.getMessage());
      }
    }
  }

  private void refuse(HttpServerResponse response, int status, String reason) {
    refusals.add(reason);
    sendError(response, status, "invalid_request_error", reason);
  }

  private static void sendError(
      HttpServerResponse response, int status, String type, String message) {
    response
        .setStatusCode(status)
        .putHeader("Content-Type", "application/json")
        .end(Dialect.error(type, message).toString());
  }

  @Override
  public void close() {
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  /** One reply on its way out. */
  private final class Answer {
    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final Events events;
    private volatile boolean over;

    Answer(HttpServerRequest request, Events events) {
      this.request = request;
      this.response = request.response();
      this.events = events;
    }

    void from(Prompt prompt) {
      Cancellable streaming =
          Multi.createFrom()
              .deferred(() -> model.stream(prompt))
              .subscribe()
              .with(this::send, this::fail, this::cutUnlessOver);
      request
          .connection()
          .closeHandler(
              ignored -> {
                if (!over) {
                  streaming.cancel();
                  closedByClient.incrementAndGet();
                }
              });
    }

    private void send(Chunk chunk) {
      if (chunk instanceof Reply) {
        over = true;
        stream().end(events.of(chunk));
      } else {
        stream().write(events.of(chunk));
      }
    }

    private void fail(Throwable thrown) {
      over = true;
      ModelFailure failure =
          thrown instanceof ModelFailure known
              ? known
              : new ModelFailure(ModelFailure.Kind.PERMANENT, "The test's model threw " + thrown);
      boolean temporary = failure.kind() == ModelFailure.Kind.TEMPORARY;
      String type = temporary ? "api_error" : "invalid_request_error";
      String message =
          failure.kind() == ModelFailure.Kind.OVERFLOW
              ? dialect.overflow() + " " + failure.getMessage()
              : failure.getMessage();
      if (response.headWritten()) {
        response.end(events.ofError(Dialect.error(type, message)));
        return;
      }
      failure
          .retryAfter()
          .ifPresent(wait -> response.putHeader("Retry-After", "" + wait.toMillis() / 1000.0));
      int status = failure.busy() ? 429 : 500;
      sendError(response, temporary ? status : 400, type, message);
    }

    private void cutUnlessOver() {
      if (!over) {
        over = true;
        stream().write(": \n\n").onComplete(ignored -> request.connection().close());
      }
    }

    private HttpServerResponse stream() {
      return response.headWritten()
          ? response
          : response.setChunked(true).putHeader("Content-Type", "text/event-stream");
    }
  }
}
