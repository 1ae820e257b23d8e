package dev.pleat.app;

import dev.pleat.connector.agentfile.AgentFile;
import dev.pleat.connector.agentfile.AgentReader;
import dev.pleat.connector.agentfile.Connections;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.credential.TokenVault;
import dev.pleat.pack.Pack;
import dev.pleat.pack.Packs;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Toolbox;
import io.quarkus.runtime.Startup;
import io.vertx.core.Vertx;
import jakarta.enterprise.inject.Disposes;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Reads the packs' agent files and the operator's own at start-up. */
class AgentWiring {

  @Singleton
  Connections connections(Vertx vertx, TokenVault vault) {
    return new Connections(vertx, System.getenv(), vault);
  }

  void close(@Disposes Connections connections) {
    connections.close();
  }

  @Singleton
  AgentFiles files(Packs packs, @ConfigProperty(name = "pleat.agents-dir") Optional<Path> folder) {
    try {
      List<AgentFile> bundled =
          packs.collect(Pack::agentFiles).stream().map(AgentFile::bundled).toList();
      List<AgentFile> own = folder.map(AgentFile::allIn).orElse(List.of());
      if (bundled.isEmpty() && own.isEmpty()) {
        throw new StartupProblem(
            "There is no agent to run. Set PLEAT_AGENTS_DIR to a folder of agent files, such as examples/support/agents, or name a pack in PLEAT_PACKS.");
      }
      return new AgentFiles(AgentReader.inForce(bundled, own));
    } catch (AgentFileError mistake) {
      throw new StartupProblem(mistake.getMessage());
    }
  }

  @Singleton
  @Startup
  Agents agents(
      AgentFiles files,
      List<Toolbox> toolboxes,
      Packs packs,
      Connections connections,
      AuthSettings auth,
      Config config) {
    try {
      GuardedTools guarded = GuardedTools.of(auth, packs);
      return new AgentReader(toolboxes, connections, new ModelWindows(config)::budgetFor)
          .readAll(List.of(), files.all(), guarded::applyTo);
    } catch (AgentFileError mistake) {
      throw new StartupProblem(mistake.getMessage());
    }
  }
}
