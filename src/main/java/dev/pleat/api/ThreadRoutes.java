package dev.pleat.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.json.Json;
import dev.pleat.route.Paging;
import dev.pleat.thread.Counts;
import dev.pleat.thread.Input;
import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestPath;

/** A user's threads. */
@Path("/v1/threads")
public class ThreadRoutes {

  private final Engine engine;
  private final Threads threads;
  private final Caller caller;

  ThreadRoutes(Engine engine, Threads threads, Caller caller) {
    this.engine = engine;
    this.threads = threads;
    this.caller = caller;
  }

  @GET
  public Uni<Page<ThreadInfo>> list(@BeanParam Paging paging) {
    return engine.log().store().list(caller.id(), paging.offset(), paging.limit());
  }

  /** The thread, where it stands, and its messages. */
  @GET
  @Path("{id}")
  public Uni<ObjectNode> get(@RestPath String id) {
    User user = caller.user();
    return threads
        .own(id)
        .chain(
            thread ->
                describe(thread)
                    .map(
                        whole ->
                            ChatView.mayInspect(user, thread, engine.agents())
                                ? whole
                                : ChatView.thread(whole)));
  }

  @DELETE
  @Path("{id}")
  public Uni<Void> delete(@RestPath String id) {
    return threads.own(id).chain(() -> engine.delete(id));
  }

  /** Stops the turn in progress, for clients with no socket. */
  @POST
  @Path("{id}/cancel")
  public Uni<Void> cancel(@RestPath String id) {
    return threads
        .own(id)
        .chain(thread -> engine.send(thread, new Input.Cancel(Inbound.newId())))
        .replaceWithVoid();
  }

  private Uni<ObjectNode> describe(ThreadInfo thread) {
    return engine
        .log()
        .state(thread.id())
        .chain(
            state ->
                History.upTo(state.position(), thread.id(), engine.log())
                    .map(messages -> describe(thread, state).set("messages", messages)));
  }

  private static ObjectNode describe(ThreadInfo thread, ThreadState state) {
    Turn turn = state.turn();
    Counts counts = state.counts();
    ObjectNode json = Json.MAPPER.valueToTree(thread);
    json.put("status", "idle").put("phase", state.root().phase());
    json.put("turns", counts.turns())
        .put("calls", counts.calls())
        .put("toolCalls", counts.toolCalls())
        .put("repeatedToolCalls", counts.repeats());
    ArrayNode interrupts = json.putArray("interrupts");
    if (turn != null) {
      json.put(
          "status",
          turn.awaitsClient()
              ? "awaiting_tools"
              : turn.awaitsApproval() ? "awaiting_approval" : "running");
      turn.batch()
          .questions()
          .forEach(
              question ->
                  interrupts.add(AgUi.interrupt(question, state.root().constraints().pinned())));
    }
    return json;
  }
}
