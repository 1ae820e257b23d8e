package dev.pleat.pack;

import dev.pleat.model.Model;
import dev.pleat.route.Access;
import dev.pleat.tool.Toolbox;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An optional product: agents, and all that they need. Name the class in {@code
 * META-INF/services/dev.pleat.pack.Pack}. It is made before the server starts, and also when the
 * pack is off, so it only describes the pack. The work is in its {@link Services}.
 */
public interface Pack {
  /** Its name in {@code PLEAT_PACKS}. */
  String name();

  /** The classpath resources that define its agents. */
  List<String> agentFiles();

  /** The bean that does its work. It is made only if the pack is on. */
  Class<? extends Services> services();

  /** The path prefixes of all its routes and console files. They are 404 while the pack is off. */
  default Map<Access, List<String>> routes() {
    return Map.of();
  }

  /** Whether a route streams its body to disk, and so may take more than the usual 10 MB. */
  default boolean takesLargeBody(String path) {
    return false;
  }

  /** With JWT sign-in, these tools always need an approver's consent. */
  default Set<String> guardedTools() {
    return Set.of();
  }

  /** These need it too, unless {@code PLEAT_JWT_GUARDED_TOOLS} is set and leaves them out. */
  default Set<String> guardedToolsByDefault() {
    return Set.of();
  }

  /** Its picocli subcommands of {@code pleat}. */
  default List<Class<?>> commands() {
    return List.of();
  }

  /** The URL of the JavaScript module that adds its pages and approval cards to the console. */
  default Optional<String> consoleModule() {
    return Optional.empty();
  }

  /** A scripted model that answers when no language model is set. */
  default Optional<Model> playbook() {
    return Optional.empty();
  }

  /**
   * The running part of a pack. Migrations belong in the producers of the beans that it injects.
   */
  interface Services {
    /** The tools and briefings that any agent file may name. */
    List<Toolbox> toolboxes();

    /** Starts background jobs. Called once start-up can no longer be refused. */
    default void start() {}

    /** Stops them. Called only after {@link #start}, and before the stores close. */
    default void stop() {}
  }
}
