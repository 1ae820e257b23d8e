package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.context.Projection;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.route.Paging;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Input;
import dev.pleat.thread.Item;
import dev.pleat.thread.Page;
import dev.pleat.thread.Result;
import dev.pleat.thread.Root;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Schemas;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.time.Duration;
import java.util.List;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/** What a thread remembers, and the user's own control of its constraints. */
@Path("/v1/threads/{id}")
public class MemoryRoutes {
  private static final int MOST_CONSTRAINT_CHARS = 20_000;
  private static final Duration LOOK_EVERY = Duration.ofMillis(40);
  private static final int MOST_LOOKS = 50;

  private final Engine engine;
  private final Threads threads;

  MemoryRoutes(Engine engine, Threads threads) {
    this.engine = engine;
    this.threads = threads;
  }

  /** The three tiers as they stand now, with the constraints and the summary. */
  @GET
  @Path("memory")
  public Uni<ObjectNode> memory(@RestPath String id) {
    return threads.inspected(id).chain(() -> engine.log().state(id)).map(MemoryRoutes::tiers);
  }

  @GET
  @Path("constraints")
  public Uni<Page<Constraint>> constraints(@RestPath String id, @BeanParam Paging paging) {
    return state(id).map(state -> paging.of(state.root().constraints().pinned()));
  }

  @POST
  @Path("constraints")
  public Uni<RestResponse<Page<Constraint>>> pin(@RestPath String id, @Nullable JsonNode body) {
    return change(id, new Input.Pin(Inbound.newId(), words(body), null, check(body)));
  }

  @PUT
  @Path("constraints/{constraint}")
  public Uni<RestResponse<Page<Constraint>>> replace(
      @RestPath String id, @RestPath String constraint, @Nullable JsonNode body) {
    return change(id, new Input.Pin(Inbound.newId(), words(body), constraint, check(body)));
  }

  @DELETE
  @Path("constraints/{constraint}")
  public Uni<RestResponse<Page<Constraint>>> lift(
      @RestPath String id, @RestPath String constraint) {
    return change(id, new Input.Lift(Inbound.newId(), constraint));
  }

  private static String words(@Nullable JsonNode body) {
    JsonNode given = requireNonNullElse(body, Json.object());
    return Inbound.text(
        given.has("quote") ? given.path("quote") : given.path("text"),
        "A constraint",
        MOST_CONSTRAINT_CHARS);
  }

  private static Constraint.@Nullable Check check(@Nullable JsonNode body) {
    if (body == null || !body.hasNonNull("check")) {
      return null;
    }
    if (!body.at("/check/tool").isTextual()) {
      throw Refusal.invalid(
          "A check needs the name of a tool, and may have a condition: {\"tool\": …, \"when\": …}.");
    }
    return Schemas.bind(body.get("check"), Constraint.Check.class);
  }

  /**
   * Answers 200 once the change is made, or 202 if it is stored and waits for a long step to end.
   */
  private Uni<RestResponse<Page<Constraint>>> change(String id, Input input) {
    Uni<Boolean> taken =
        engine.log().store().inboxIds(id).map(waiting -> !waiting.contains(input.id()));
    return threads
        .own(id)
        .chain(thread -> engine.send(thread, input))
        .chain(
            () ->
                taken
                    .repeat()
                    .withDelay(LOOK_EVERY)
                    .atMost(MOST_LOOKS)
                    .filter(done -> done)
                    .toUni())
        .chain(
            done ->
                engine
                    .log()
                    .state(id)
                    .map(state -> state.root().constraints().pinned())
                    .map(
                        pinned ->
                            RestResponse.status(
                                done == null
                                    ? RestResponse.Status.ACCEPTED
                                    : RestResponse.Status.OK,
                                new Page<>(pinned, pinned.size()))));
  }

  private Uni<ThreadState> state(String id) {
    return threads.own(id).chain(() -> engine.log().state(id));
  }

  private static ObjectNode tiers(ThreadState state) {
    Root root = state.root();
    Turn turn = state.turn();
    ObjectNode json = Json.object();
    ArrayNode views = json.putArray("transient");
    for (Item.Step step : state.transcript().steps()) {
      for (Result result : step.results()) {
        views
            .addObject()
            .put("handle", result.handle())
            .put("tool", step.callOf(result).name())
            .put("tokens", result.view().tokens());
      }
    }
    ObjectNode message = json.putObject("message").put("phase", root.phase());
    message.set(
        "tools", Json.tree(state.phasePrompt().tools().stream().map(ToolSpec::name).toList()));
    message.set("gates", Json.tree(turn == null ? List.of() : turn.gates()));
    ObjectNode lasting = json.putObject("root");
    lasting.set("artifacts", Json.tree(root.notes()));
    lasting.set("briefings", Json.tree(state.memory().memory().briefings()));
    lasting.set("mission", Json.tree(root.mission()));
    lasting.set("missionKinds", Json.tree(root.missionKinds()));
    json.set("constraints", Json.tree(root.constraints().pinned()));
    json.set("manifest", Json.tree(root.manifest()));
    json.set("summary", Json.tree(state.transcript().summary()));
    return json.set("tokens", Json.tree(Projection.regions(state)));
  }
}
