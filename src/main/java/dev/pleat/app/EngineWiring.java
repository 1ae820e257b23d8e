package dev.pleat.app;

import dev.pleat.agent.Engine;
import dev.pleat.agent.loop.Limits;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.api.ServerInfo;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Agents;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** Makes the engine, starts it with the server, and drains it before the stores close. */
@Singleton
class EngineWiring {
  private static final Logger LOG = Logger.getLogger(EngineWiring.class);
  private static final int AFTER_OTHERS = 9_000;

  /** For background work, which would outlive the stores if start-up were then refused. */
  static final int ONCE_NOTHING_CAN_REFUSE = AFTER_OTHERS + 1;

  private volatile Runnable drain = () -> {};

  @Produces
  @Singleton
  Engine engine(ThreadStore store, Agents agents, Models models, LimitSettings settings) {
    Limits limits =
        new Limits(
            settings.modelTimeout(),
            settings.modelAttempts(),
            settings.retryDelay(),
            settings.lease(),
            settings.runs(),
            settings.runsPerUser(),
            settings.queued(),
            settings.turnTokens());
    PricedModel work = new PricedModel(models.work(), models.workPrices());
    try {
      return new Engine(
          store, agents, work, new PricedModel(models.summary(), models.summaryPrices()), limits);
    } catch (IllegalArgumentException misfit) {
      throw new StartupProblem(String.valueOf(misfit.getMessage()));
    }
  }

  @Produces
  @Singleton
  ServerInfo server(Models models, Config config) {
    return new ServerInfo(
        config.getValue("quarkus.application.version", String.class),
        models.work().name(),
        models.playbook(),
        config.getOptionalValue("pleat.demo", Boolean.class).orElse(false));
  }

  void start(
      @Observes @Priority(AFTER_OTHERS) StartupEvent event, Engine engine, LimitSettings settings) {
    engine.start();
    drain =
        () -> {
          LOG.infof("Handing over %d runs", engine.activeRuns());
          engine.stop(settings.drain()).await().indefinitely();
        };
  }

  void stop(@Observes @Priority(1) ShutdownEvent event) {
    drain.run();
  }
}
