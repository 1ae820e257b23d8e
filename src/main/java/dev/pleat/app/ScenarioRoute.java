package dev.pleat.app;

import dev.pleat.agent.Engine;
import dev.pleat.api.Threads;
import dev.pleat.eval.scenario.Recorder;
import dev.pleat.eval.scenario.Scenarios;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.jboss.resteasy.reactive.RestPath;

/** Exports a thread for evaluation. It joins {@code api} and {@code eval}, so it lives here. */
@Path("/v1/threads/{id}/scenario")
public class ScenarioRoute {

  private final Engine engine;
  private final Threads threads;

  ScenarioRoute(Engine engine, Threads threads) {
    this.engine = engine;
    this.threads = threads;
  }

  @GET
  @Produces(MediaType.APPLICATION_JSON)
  public Uni<String> scenario(@RestPath String id) {
    return threads
        .inspected(id)
        .chain(thread -> Recorder.of(thread, engine.agent(thread.agent()), engine.log()))
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .map(Scenarios::write);
  }
}
