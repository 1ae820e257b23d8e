package dev.pleat.api.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.api.auth.User;
import dev.pleat.async.Worker;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Answers requests to the model APIs. */
public final class Gateway {
  private static final Logger LOG = Logger.getLogger(Gateway.class);
  private static final String THREAD_HEADER = "Pleat-Thread";
  private static final String UNEXPLAINED = "The agent could not finish.";

  private final Engine engine;
  private final Placement placement;

  /** How many requests of each key this replica is serving. */
  private final Map<String, Integer> serving = new ConcurrentHashMap<>();

  /**
   * Whom a request is from.
   *
   * @param prepare is given the request's thread before anything is posted to it
   */
  public record Client(
      User user, HttpServerRequest request, Function<ThreadInfo, Uni<Void>> prepare) {}

  /**
   * A caller's own thread expires when it has not been used for {@code life}, as any bookmark does.
   */
  public Gateway(Engine engine, Duration life) {
    this.engine = engine;
    this.placement = new Placement(engine, life);
  }

  /** Writes the whole response. It is cancelled if the caller goes away. */
  public Uni<Void> serve(Wire wire, byte[] bytes, Client client) {
    return Worker.start(
            () -> {
              ObjectNode body = parse(bytes);
              Uni<Optional<References.Earlier>> resolved =
                  wire == Wire.RESPONSES
                      ? new References(engine.log(), client.user().id()).resolve(body)
                      : Uni.createFrom().item(Optional.empty());
              return resolved.chain(previous -> new Exchange(wire, body, client, previous).run());
            })
        .onFailure()
        .invoke(failure -> Delivery.refuse(client.request().response(), wire, ApiError.of(failure)))
        .onFailure()
        .recoverWithNull();
  }

  private static ObjectNode parse(byte[] bytes) {
    if (Json.parse(new String(bytes, UTF_8)).orElse(null) instanceof ObjectNode body) {
      return body;
    }
    throw Refusal.invalid("The body must be a JSON object.");
  }

  /** One request, from its posting to its answer. */
  private final class Exchange {
    private final Wire wire;
    private final ObjectNode body;
    private final Client client;
    private final boolean streams;
    private final Optional<Agent> agent;
    private final Ask ask;
    private final String key;

    Exchange(Wire wire, ObjectNode body, Client client, Optional<References.Earlier> previous) {
      CallerRequest request = wire.read(body, client.request().getHeader("anthropic-beta"));
      this.wire = wire;
      this.body = body;
      this.client = client;
      this.streams = request.stream();
      this.agent =
          engine.agents().stream().filter(each -> each.id().equals(request.model())).findFirst();
      if (!agent
          .map(client.user()::mayUse)
          .orElseGet(() -> !client.user().onlyChats(engine.agents()))) {
        throw new Refusal(
            Refusal.Kind.FORBIDDEN,
            "Your token has no role that may use "
                + Excerpt.of(request.model(), 64)
                + ". /v1/models lists what you may use.");
      }
      this.ask =
          Ask.of(
              request,
              agent.isPresent(),
              client.user(),
              requireNonNullElse(client.request().getHeader(THREAD_HEADER), ""),
              previous);
      this.key = ask.key();
    }

    /**
     * A retry takes up the run of the request that it repeats. Two that are served at once are no
     * retry.
     */
    Uni<Void> run() {
      boolean alone = serving.merge(key, 1, Integer::sum) == 1;
      Uni<Optional<Placement.Place>> earlier =
          alone && isResumable()
              ? placement.unanswered(ask, key)
              : Uni.createFrom().item(Optional.empty());
      return earlier
          .chain(
              found ->
                  found.isPresent()
                      ? client
                          .prepare()
                          .apply(found.get().thread())
                          .chain(() -> answer(found.get(), false))
                      : placement.post(ask, client.prepare()).chain(place -> answer(place, true)))
          .eventually(
              () -> {
                serving.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1);
              });
    }

    /** A caller's own first request has nothing to lose by starting afresh. */
    private boolean isResumable() {
      return !ask.relayed() || ask.messages().size() > 1;
    }

    /**
     * A run that is taken up may have failed attempts behind it, and JSON must be checked: neither
     * streams.
     */
    private Uni<Void> answer(Placement.Place place, boolean fresh) {
      ThreadInfo thread = place.thread();
      boolean json = ask.setup().output() != null || agent.map(Agent::output).isPresent();
      RunId id = new RunId(thread.id(), place.position(), streams && fresh && !json);
      HttpServerResponse response =
          client.request().response().putHeader(THREAD_HEADER, thread.id());
      Delivery delivery = new Delivery(response, wire, wire.format(body, id), streams);
      Run run = new Run(id, ask.relayed(), delivery);
      Uni<Void> marked =
          fresh && isResumable()
              ? placement.markUnanswered(key, place, false)
              : Uni.createFrom().voidItem();
      return Uni.combine()
          .all()
          .unis(
              delivery.during(Follower.follow(engine, thread.id(), run)),
              marked,
              placement.renew(thread))
          .discardItems()
          .onCancellation()
          .invoke(() -> abandon(thread, run))
          .map(ended -> run.answer())
          .call(
              answer ->
                  Uni.combine()
                      .all()
                      .unis(
                          placement.bookmark(
                              ask, answer, new Placement.Place(thread, run.position())),
                          close())
                      .discardItems())
          .invoke(delivery::answer)
          .replaceWithVoid()
          .onFailure()
          .recoverWithUni(
              failure ->
                  fail(ApiError.of(failure), place, run).invoke(delivery::fail).replaceWithVoid());
    }

    /** Gives the error as this user may see it. A run that goes on stays open to a retry. */
    private Uni<ApiError> fail(ApiError error, Placement.Place place, Run run) {
      boolean explained =
          agent.map(client.user()::mayInspect).orElse(true)
              || error.code() == null
              || error.status() == 409
              || Oversight.LIMIT_CODE.equals(error.code());
      ApiError shown = explained ? error : new ApiError(error.status(), error.code(), UNEXPLAINED);
      Uni<Void> noted =
          run.awaitsApproval()
              ? placement.markUnanswered(key, place, true)
              : run.turnEnded() ? close() : stop(place.thread());
      return noted.onFailure().recoverWithNull().replaceWith(shown);
    }

    private void abandon(ThreadInfo thread, Run run) {
      if (!run.over()) {
        stop(thread).subscribe().with(done -> {});
      }
    }

    /** A model stops when its caller has gone. An agent finishes what it was asked to do. */
    private Uni<Void> stop(ThreadInfo thread) {
      if (!ask.relayed()) {
        return Uni.createFrom().voidItem();
      }
      return close()
          .call(() -> engine.send(thread, new Input.Cancel(UUID.randomUUID().toString())))
          .onFailure()
          .invoke(failure -> LOG.debugf(failure, "Thread %s was not stopped", thread.id()))
          .onFailure()
          .recoverWithNull();
    }

    private Uni<Void> close() {
      return isResumable() ? placement.markAnswered(key) : Uni.createFrom().voidItem();
    }
  }
}
