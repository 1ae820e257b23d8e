package dev.pleat.app;

import dev.pleat.agent.Engine;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.api.ServerInfo;
import dev.pleat.api.Sockets;
import dev.pleat.api.gateway.Gateway;
import dev.pleat.pack.Packs;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Agents;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** Makes the engine, starts it with the server, and drains it before the stores close. */
@Singleton
class EngineWiring {
  private static final Logger LOG = Logger.getLogger(EngineWiring.class);
  private static final int AFTER_OTHERS = 9_000;

  /**
   * Background jobs start last. Had one started before a refused start-up, it would outlive the
   * stores.
   */
  static final int AFTER_ENGINE_START = AFTER_OTHERS + 1;

  private volatile Runnable drain = () -> {};

  @Singleton
  Clock clock() {
    return Clock.systemUTC();
  }

  @Singleton
  Engine engine(
      ThreadStore store,
      Agents agents,
      ModelsByName models,
      LimitSettings settings,
      Oversight oversight,
      Config config) {
    ModelWindows windows = new ModelWindows(config);
    try {
      return new Engine(
          store,
          agents,
          name -> models.find(name).map(found -> found.priced(windows.budgetFor(List.of(name)))),
          settings.toLimits(),
          oversight);
    } catch (IllegalArgumentException misfit) {
      throw new StartupProblem(String.valueOf(misfit.getMessage()));
    }
  }

  @Singleton
  Sockets sockets(LimitSettings limits) {
    return new Sockets(limits.sockets(), limits.socketsPerUser());
  }

  @Singleton
  Gateway gateway(Engine engine, StorageSettings storage) {
    return new Gateway(engine, Retention.ofCallers(storage));
  }

  @Singleton
  ServerInfo server(Models models, Packs packs, Config config) {
    boolean hasModel = models.work() != NoModel.NONE;
    return new ServerInfo(
        config.getValue("quarkus.application.version", String.class),
        hasModel ? models.work().name() : null,
        hasModel && models.playbook(),
        config.getOptionalValue("pleat.demo", Boolean.class).orElse(false),
        packs.collect(pack -> pack.consoleModule().stream().toList()));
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
