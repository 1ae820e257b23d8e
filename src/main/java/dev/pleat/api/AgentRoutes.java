package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.Role;
import dev.pleat.api.auth.User;
import dev.pleat.json.Json;
import dev.pleat.route.Paging;
import dev.pleat.thread.FromClient;
import dev.pleat.thread.Input;
import dev.pleat.thread.Memory;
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
  private final Branches branches;
  private final Caller caller;
  private final ServerInfo server;

  AgentRoutes(Engine engine, Threads threads, Branches branches, Caller caller, ServerInfo server) {
    this.branches = branches;
    this.engine = engine;
    this.threads = threads;
    this.caller = caller;
    this.server = server;
  }

  /**
   * An agent, without its instructions or where its tools go.
   *
   * @param inspect whether the caller may inspect it. If not, they get no phases and no budget.
   * @param documents whether it searches documents, and the caller may see the ones that it shares
   */
  public record Described(
      String id,
      String description,
      boolean inspect,
      boolean documents,
      @Nullable String start,
      List<DescribedPhase> phases,
      @Nullable Budget budget) {
    static Described of(Agent agent, User user) {
      boolean documents =
          agent.tools().containsKey("search_documents")
              && (user.mayInspect(agent) || user.holds(Role.IMPORTER));
      if (!user.mayInspect(agent)) {
        return new Described(
            agent.id(), agent.description(), false, documents, null, List.of(), null);
      }
      List<DescribedPhase> phases =
          agent.phases().stream()
              .map(
                  each ->
                      new DescribedPhase(
                          each.name(), each.purpose(), each.tools(), each.requires()))
              .toList();
      return new Described(
          agent.id(),
          agent.description(),
          true,
          documents,
          agent.start(),
          phases,
          agent.policy().budget());
    }
  }

  /** One of its phases. */
  public record DescribedPhase(
      String name, String purpose, List<String> tools, List<String> requires) {}

  /** What its file defines, for those who may inspect it. */
  @GET
  @Path("agents/{agent}")
  public AgentDetail agent(@RestPath String agent) {
    User user = caller.user();
    Agent found = engine.agent(threads.usable(user, agent));
    if (!user.mayInspect(found)) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN, "This needs a role that may inspect the agent " + agent + ".");
    }
    return AgentDetail.of(found, engine::modelName);
  }

  @GET
  @Path("server")
  public ServerInfo server() {
    return server;
  }

  @GET
  @Path("agents")
  public Page<Described> agents(@BeanParam Paging paging) {
    User user = caller.user();
    return paging.of(
        threads.agentsFor(user).stream().map(agent -> Described.of(agent, user)).toList());
  }

  /**
   * The server owns the history: of the client's messages it takes only the last, and the results
   * of the calls that it handed over.
   */
  @POST
  @Path("agents/{agent}/run")
  @Consumes(MediaType.APPLICATION_JSON)
  public Uni<Void> run(
      @RestPath String agent, @Nullable JsonNode body, @Context HttpServerResponse response) {
    JsonNode request = requireNonNullElse(body, Json.object());
    User user = caller.user();
    Input input = inputOf(request, user);
    String runId = request.path("runId").asText(input.id());
    Uni<RunStream.Wanted> posted =
        threads
            .meant(
                user,
                request.path("threadId").asText(),
                agent,
                input instanceof Input.Say say ? say.text() : "")
            .chain(
                named ->
                    branches.forRun(
                        named, input, request.at("/forwardedProps/pleat/replaces").asText()))
            .chain(
                thread ->
                    engine
                        .log()
                        .state(thread.id())
                        .chain(
                            state ->
                                post(
                                    user,
                                    thread,
                                    withResults(input, request, state),
                                    state,
                                    runId,
                                    ClientInputs.ownState(request))));
    return posted.chain(wanted -> RunStream.to(response, engine, wanted));
  }

  /** A repeated message starts nothing: its run is replayed from the log. */
  private Uni<RunStream.Wanted> post(
      User user,
      ThreadInfo thread,
      Input input,
      ThreadState state,
      String runId,
      JsonNode clientState) {
    Turn turn = state.turn();
    if (input instanceof Input.Say
        && turn != null
        && turn.awaitsApproval()
        && !turn.messageId().equals(input.id())) {
      throw Refusal.conflict(
          "This thread is waiting for an approval. Answer it with resume first.");
    }
    Memory memory =
        ChatView.mayInspect(user, thread, engine.agents()) ? state.memory().memory() : null;
    return threads
        .send(user, thread, input)
        .map(
            sent ->
                new RunStream.Wanted(
                    user,
                    thread,
                    sent.input(),
                    sent.fresh() ? state.position() : 0,
                    runId,
                    memory,
                    clientState));
  }

  private static Input inputOf(JsonNode request, User user) {
    if (!request.path("resume").isEmpty()) {
      return Inbound.resume(request.path("resume"));
    }
    JsonNode last = request.path("messages").path(request.path("messages").size() - 1);
    FromClient client = new FromClient(ClientInputs.setup(request), List.of());
    return switch (last.path("role").asText()) {
      case "user" ->
          Inbound.message(
                  last.path("id"),
                  last.path("content"),
                  last.at("/metadata/pleat/pin"),
                  user.sender(request.path("forwardedProps")))
              .with(client);
      case "tool" -> new Input.Results(Inbound.newId(), client);
      default ->
          throw Refusal.invalid(
              "A run needs either resume, or messages that end with one of the user's or with a tool's result.");
    };
  }

  private static Input withResults(Input input, JsonNode request, ThreadState state) {
    FromClient client =
        new FromClient(input.setup(), ClientInputs.awaited(request.path("messages"), state));
    if (input instanceof Input.Say say) {
      return say.with(client);
    }
    return input instanceof Input.Results ? new Input.Results(input.id(), client) : input;
  }
}
