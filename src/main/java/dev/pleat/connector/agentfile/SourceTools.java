package dev.pleat.connector.agentfile;

import static java.util.Objects.requireNonNull;

import dev.pleat.connector.config.AgentFileError;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.FileTraits;
import dev.pleat.connector.config.Suggestion;
import dev.pleat.connector.config.ToolSource;
import dev.pleat.tool.Tool;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The tools of all the MCP servers and OpenAPI specs in one agent file, as they last listed them.
 */
final class SourceTools {
  private record Source(FileEntry entry, ToolSource tools) {}

  private final FileEntry root;
  private final Map<String, Source> sources = new LinkedHashMap<>();
  private final PromptNames names = new PromptNames();
  private final Set<String> warned = new HashSet<>();

  /** By source. One that has not listed its tools yet is absent. */
  private Map<String, ToolSource.Listing> listings = Map.of();

  /** After start-up, a tool that is missing or unusable is a warning and not a mistake. */
  private boolean running;

  /** Begins to connect to each server, without waiting for any. */
  SourceTools(FileEntry root, Connections connections) {
    this.root = root;
    EnvVariables variables = connections.variablesOf(root);
    for (FileEntry entry : root.each("mcp")) {
      sources.put(entry.key(), new Source(entry, connections.mcpServer(entry, variables)));
    }
    for (FileEntry entry : root.each("openapi")) {
      if (sources.containsKey(entry.key())) {
        throw entry.mistake("An MCP server has the same name. Change one of them.");
      }
      sources.put(entry.key(), new Source(entry, connections.openApi(entry, variables)));
    }
  }

  /** Ends start-up. From now, {@code rebuild} runs whenever a list changes, never twice at once. */
  void follow(Runnable rebuild) {
    Runnable ifChanged =
        () -> {
          synchronized (this) {
            running = true;
            if (!currentListings().equals(listings)) {
              rebuild.run();
            }
          }
        };
    sources.values().forEach(source -> source.tools().onChange(ifChanged));
    ifChanged.run();
  }

  /** Takes the current lists, for one building of the agent. */
  void refresh(Set<String> namesInUse) {
    listings = currentListings();
    listings.forEach(
        (key, listing) -> listing.tools().keySet().forEach(tool -> names.claim(key, tool)));
    sources.forEach(
        (key, source) -> {
          if (listings.containsKey(key)) {
            source.entry().each("tools").forEach(traits -> has(key, traits.key(), traits));
          } else {
            namedInFile(source.entry()).forEach(tool -> names.claim(key, tool));
            warnOnce(
                source.entry().mistake("The agent lacks this server's tools until it lists them."));
          }
        });
    names.settle(namesInUse);
  }

  /** Whether every tool that the file names is known to be there. */
  boolean isComplete() {
    return !running && listings.size() == sources.size();
  }

  Set<String> keys() {
    return sources.keySet();
  }

  List<Tool> all() {
    return sources.keySet().stream().flatMap(key -> allOf(key).stream()).toList();
  }

  /** The tools that {@code SOURCE:TOOL} or {@code SOURCE:*} stands for; none while it is down. */
  List<Tool> named(FileEntry reference) {
    String[] parts = reference.text().split(":", 2);
    if (!sources.containsKey(parts[0])) {
      String section = root.value().has("openapi") ? "mcp or openapi" : "mcp";
      throw reference.mistake(
          "There is no \"%s\" under %s. %s"
              .formatted(parts[0], section, Suggestion.among(parts[0], keys())));
    }
    if (parts[1].equals("*")) {
      return allOf(parts[0]);
    }
    return has(parts[0], parts[1], reference) ? build(parts[0], parts[1], !running) : List.of();
  }

  /** What the model is told wherever it has this source's tools. */
  Optional<String> noteOn(String key) {
    ToolSource.Listing listing = listings.get(key);
    if (listing == null) {
      return Optional.of(
          "# Tool server " + key + "\nIt is down, so its tools are missing for now.");
    }
    return Optional.of(listing.instructions())
        .filter(text -> !text.isEmpty())
        .map(text -> "# Tool server " + key + "\nIts own guidance on using its tools:\n" + text);
  }

  void warnOnce(AgentFileError problem) {
    if (warned.add(problem.getMessage())) {
      problem.warn();
    }
  }

  private Map<String, ToolSource.Listing> currentListings() {
    Map<String, ToolSource.Listing> current = new HashMap<>();
    sources.forEach(
        (key, source) -> source.tools().listing().ifPresent(listing -> current.put(key, listing)));
    return current;
  }

  /** These keep their claim to a name while their server is down. */
  private Stream<String> namedInFile(FileEntry server) {
    String prefix = server.key() + ":";
    Stream<String> inPhases =
        root.each("phases").stream()
            .flatMap(phase -> phase.texts("tools").stream())
            .filter(reference -> reference.startsWith(prefix) && !reference.endsWith(":*"))
            .map(reference -> reference.substring(prefix.length()));
    return Stream.concat(inPhases, server.each("tools").stream().map(FileEntry::key));
  }

  private Map<String, ToolSource.ListedTool> toolsOf(String key) {
    ToolSource.Listing listing = listings.get(key);
    return listing == null ? Map.of() : listing.tools();
  }

  private List<Tool> allOf(String key) {
    return toolsOf(key).keySet().stream()
        .flatMap(name -> build(key, name, false).stream())
        .toList();
  }

  private boolean has(String key, String name, FileEntry place) {
    Set<String> listed = toolsOf(key).keySet();
    if (listings.containsKey(key) && !listed.contains(name)) {
      AgentFileError mistake =
          place.mistake(
              "The server has no tool \"%s\". %s".formatted(name, Suggestion.among(name, listed)));
      if (!running) {
        throw mistake;
      }
      warnOnce(mistake);
    }
    return listed.contains(name);
  }

  /** The tool, with the file's traits; or, if it is unusable and not required, a warning. */
  private List<Tool> build(String key, String name, boolean required) {
    FileEntry entry = requireNonNull(sources.get(key)).entry();
    ToolSource.ListedTool listed = requireNonNull(toolsOf(key).get(name));
    FileEntry own = entry.find("tools").flatMap(tools -> tools.find(name)).orElse(entry);
    try {
      Tool tool = listed.build().apply(names.of(key, name));
      if (listed.destructive() && !entry.value().has("approval") && !own.value().has("approval")) {
        warnOnce(
            entry.mistake(
                "The tool \"%s\" is destructive and needs no approval. Under tools, give it \"approval: true\", or \"approval: false\" if you mean that."
                    .formatted(name)));
      }
      return List.of(FileTraits.apply(FileTraits.apply(tool, entry), own));
    } catch (AgentFileError unusable) {
      if (required) {
        throw unusable;
      }
      warnOnce(new AgentFileError("A tool is left out. " + unusable.getMessage()));
      return List.of();
    }
  }
}
