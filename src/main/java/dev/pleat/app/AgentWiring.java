package dev.pleat.app;

import dev.pleat.connector.agentfile.AgentFile;
import dev.pleat.connector.agentfile.AgentReader;
import dev.pleat.connector.agentfile.Connections;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Toolbox;
import io.quarkus.arc.All;
import io.quarkus.runtime.Startup;
import io.vertx.core.Vertx;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Reads the bundled agent files and the operator's own, once, at start-up. */
class AgentWiring {
  private static final List<String> BUNDLED =
      List.of("agents/launchpad.yaml", "agents/compass.yaml");

  @Produces
  @Singleton
  Connections connections(Vertx vertx) {
    return new Connections(vertx, System.getenv());
  }

  void close(@Disposes Connections connections) {
    connections.close();
  }

  @Produces
  @Singleton
  @Startup
  Agents agents(
      @All List<Toolbox> toolboxes,
      Connections connections,
      AuthSettings auth,
      @ConfigProperty(name = "pleat.agents-dir") Optional<Path> folder) {
    try {
      List<AgentFile> bundled = BUNDLED.stream().map(AgentFile::bundled).toList();
      List<AgentFile> own = folder.map(AgentFile::allIn).orElse(List.of());
      Agents agents = new AgentReader(toolboxes, connections).readAll(bundled, own);
      return GuardedTools.of(auth).guard(agents);
    } catch (AgentFileError mistake) {
      throw new StartupProblem(mistake.getMessage());
    }
  }
}
