package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.json.Json;
import dev.pleat.route.Paging;
import dev.pleat.thread.Input;
import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** The agents, and stock AG-UI over server-sent events. */
@Path("/v1")
public class AgentRoutes {

  private final Engine engine;
  private final Threads threads;
  private final Caller caller;
  private final Approvals approvals;
  private final ServerInfo server;

  AgentRoutes(
      Engine engine, Threads threads, Caller caller, Approvals approvals, ServerInfo server) {
    this.engine = engine;
    this.threads = threads;
    this.caller = caller;
    this.approvals = approvals;
    this.server = server;
  }

  /** An agent, without its instructions or where its tools go. */
  public record Described(
      String id, String description, String start, List<DescribedPhase> phases, Budget budget) {
    static Described of(Agent agent) {
      List<DescribedPhase> phases =
          agent.phases().stream()
              .map(
                  each ->
                      new DescribedPhase(
                          each.name(), each.purpose(), each.tools(), each.requires()))
              .toList();
      return new Described(
          agent.id(), agent.description(), agent.start(), phases, agent.policy().budget());
    }
  }

  /** One of its phases. */
  public record DescribedPhase(
      String name, String purpose, List<String> tools, List<String> requires) {}

  @GET
  @Path("server")
  public ServerInfo server() {
    return server;
  }

  @GET
  @Path("agents")
  public Page<Described> agents(@BeanParam Paging paging) {
    return paging.of(engine.agents().stream().map(Described::of).toList());
  }

  /** The server owns the history: of the client's messages it takes only the last. */
  @POST
  @Path("agents/{agent}/run")
  @Consumes(MediaType.APPLICATION_JSON)
  public Uni<Void> run(
      @RestPath String agent, @Nullable JsonNode body, @Context HttpServerResponse response) {
    JsonNode request = requireNonNullElse(body, Json.object());
    Input input =
        request.path("resume").isEmpty()
            ? lastMessage(request.path("messages"))
            : Inbound.resume(request.path("resume"));
    String runId = request.path("runId").asText(input.id());
    User user = caller.user();
    Uni<RunStream.Wanted> posted =
        threads
            .meant(
                user.id(),
                request.path("threadId").asText(),
                agent,
                input instanceof Input.Say say ? say.text() : "")
            .call(thread -> approvals.permit(user, thread, input))
            .chain(
                thread ->
                    engine
                        .log()
                        .state(thread.id())
                        .chain(state -> post(thread, input, state, runId)));
    return posted.chain(wanted -> RunStream.to(response, engine, wanted));
  }

  /** A repeated message starts nothing: its run is replayed from the log. */
  private Uni<RunStream.Wanted> post(
      ThreadInfo thread, Input input, ThreadState state, String runId) {
    Turn turn = state.turn();
    if (input instanceof Input.Say
        && turn != null
        && turn.awaitsApproval()
        && !turn.messageId().equals(input.id())) {
      throw Refusal.conflict(
          "This thread is waiting for an approval. Answer it with resume first.");
    }
    return engine
        .send(thread, input)
        .map(
            fresh ->
                new RunStream.Wanted(
                    thread, input, fresh ? state.position() : 0, runId, state.memory().memory()));
  }

  private static Input lastMessage(JsonNode messages) {
    JsonNode last = messages.path(messages.size() - 1);
    if (!last.path("role").asText().equals("user")) {
      throw Refusal.invalid(
          "A run needs either resume, or messages that end with one of the user's.");
    }
    return Inbound.message(last.path("id"), last.path("content"), last.at("/metadata/pleat/pin"));
  }
}
