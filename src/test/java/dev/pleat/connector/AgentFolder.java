package dev.pleat.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.agentfile.AgentFile;
import dev.pleat.connector.agentfile.AgentReader;
import dev.pleat.connector.agentfile.Connections;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.json.Json;
import dev.pleat.thread.Sender;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Toolbox;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.StreamHandler;
import org.assertj.core.api.AbstractStringAssert;
import org.eclipse.microprofile.context.spi.ContextManagerProvider;

/** Reads agent files as start-up does, with an environment and toolboxes of the test's own. */
final class AgentFolder implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);
  static final String HEAD = "id: desk\ninstructions: Help.\n";

  static {
    // Outside Quarkus, Mutiny's first use fails if two threads make it at the same moment.
    ContextManagerProvider.instance();
  }

  final Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH")));
  final List<Toolbox> toolboxes = new ArrayList<>();

  /** By user. */
  final Map<String, String> tokens = new HashMap<>();

  /** What Pleat has logged since this was made. */
  final List<String> logged = new CopyOnWriteArrayList<>();

  private final java.util.logging.Logger log = java.util.logging.Logger.getLogger("dev.pleat");
  private final Handler recorder =
      new StreamHandler() {
        @Override
        public synchronized void publish(LogRecord line) {
          Object[] values = line.getParameters();
          logged.add(values == null ? line.getMessage() : line.getMessage().formatted(values));
        }
      };
  private final Vertx vertx = Vertx.vertx();
  private final Connections connections =
      new Connections(
          vertx,
          environment,
          call -> Uni.createFrom().item(Optional.ofNullable(tokens.get(call.user()))),
          PATIENCE);
  private final Path folder;

  AgentFolder(Path folder) {
    this.folder = folder;
    log.addHandler(recorder);
  }

  AgentReader reader() {
    return new AgentReader(toolboxes, connections);
  }

  Path write(String name, byte[] content) {
    try {
      return Files.write(folder.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Agent read(String name, byte[] content) {
    return reader().read(AgentFile.at(write(name, content)));
  }

  /** Reads the text as the rest of a file, which so begins on line 3. */
  Agent read(String yaml) {
    return read("desk.yaml", (HEAD + yaml).getBytes(UTF_8));
  }

  /** The same, but the agent follows its servers' tool lists. */
  Agents follow(String yaml) {
    write("desk.yaml", (HEAD + yaml).getBytes(UTF_8));
    return reader().readAll(List.of(), AgentFile.allIn(folder));
  }

  AbstractStringAssert<?> mistakeIn(String yaml) {
    AgentFileError mistake = assertThrows(AgentFileError.class, () -> read(yaml));
    return assertThat(mistake.getMessage().replace(folder + "/", ""));
  }

  /** Calls a tool with no arguments, for a user with these claims and this context. */
  static Outcome runFor(Tool tool, String user, String claims, String context) {
    Sender sender =
        new Sender(
            List.of(),
            Json.read(claims.replace('\'', '"'), JsonNode.class),
            Json.read(context.replace('\'', '"'), JsonNode.class));
    return tool.run(
            new Invocation(Json.object(), "thread", user, "key-1", List.of(), null, sender, "desk"))
        .await()
        .atMost(PATIENCE);
  }

  static Uni<Outcome> start(Tool tool, String user, String arguments) {
    JsonNode values = Json.read(arguments, JsonNode.class);
    return tool.run(new Invocation(values, "thread", user, "key-1", List.of(), null));
  }

  /** Single quotes in the arguments stand for double ones. */
  static Outcome run(Tool tool, String arguments) {
    return start(tool, "ana", arguments.replace('\'', '"')).await().atMost(PATIENCE);
  }

  @Override
  public void close() {
    log.removeHandler(recorder);
    connections.close();
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }
}
