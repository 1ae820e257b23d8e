package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.api.gateway.Gateway;
import dev.pleat.api.gateway.Wire;
import dev.pleat.json.Json;
import dev.pleat.tool.Agent;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The model APIs. */
@Path("/v1")
public class GatewayRoutes {
  private final Gateway gateway;
  private final Engine engine;
  private final Threads threads;
  private final Caller caller;
  private final ServerInfo server;

  GatewayRoutes(Gateway gateway, Engine engine, Threads threads, Caller caller, ServerInfo server) {
    this.gateway = gateway;
    this.engine = engine;
    this.threads = threads;
    this.caller = caller;
    this.server = server;
  }

  @POST
  @Path("chat/completions")
  public Uni<Void> chatCompletions(byte @Nullable [] body, @Context HttpServerRequest request) {
    return serve(Wire.CHAT, body, request);
  }

  @POST
  @Path("responses")
  public Uni<Void> responses(byte @Nullable [] body, @Context HttpServerRequest request) {
    return serve(Wire.RESPONSES, body, request);
  }

  @POST
  @Path("messages")
  public Uni<Void> messages(byte @Nullable [] body, @Context HttpServerRequest request) {
    return serve(Wire.MESSAGES, body, request);
  }

  /**
   * The caller's agents and the default model, with the fields of both OpenAI's list and
   * Anthropic's.
   */
  @GET
  @Path("models")
  public ObjectNode models() {
    User user = caller.user();
    Stream<String> provided =
        server.playbook() || user.onlyChats(engine.agents())
            ? Stream.empty()
            : Stream.ofNullable(server.model());
    List<String> ids =
        Stream.concat(threads.agentsFor(user).stream().map(Agent::id), provided)
            .distinct()
            .toList();
    ObjectNode list = Json.object().put("object", "list").put("has_more", false);
    list.put("first_id", ids.isEmpty() ? null : ids.get(0))
        .put("last_id", ids.isEmpty() ? null : ids.get(ids.size() - 1));
    ArrayNode data = list.putArray("data");
    for (String id : ids) {
      data.addObject()
          .put("id", id)
          .put("object", "model")
          .put("created", 0)
          .put("owned_by", "pleat")
          .put("type", "model")
          .put("display_name", id)
          .put("created_at", Instant.EPOCH.toString());
    }
    return list;
  }

  private Uni<Void> serve(Wire wire, byte @Nullable [] body, HttpServerRequest request) {
    User user = caller.user();
    Uni<Void> served =
        gateway.serve(
            wire,
            requireNonNullElse(body, new byte[0]),
            new Gateway.Client(user, request, thread -> threads.renewToken(user, thread)));
    // Quarkus still sets up the response after it subscribes, so a worker must not end it before
    // then.
    var eventLoop = Vertx.currentContext();
    return served.runSubscriptionOn(start -> eventLoop.runOnContext(later -> start.run()));
  }
}
