package dev.pleat.connector.agentfile;

import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.FileTraits;
import dev.pleat.connector.config.ParameterSchemas;
import dev.pleat.connector.config.Suggestion;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Toolbox;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Resolves the tool names in one agent file. The file's own tool wins over a toolbox's. */
final class ToolCatalog {
  private final FileEntry root;
  private final Map<String, Tool> offered = new TreeMap<>();
  private final Map<String, Tool> chosen = new LinkedHashMap<>();
  private final ParameterSchemas parameters = new ParameterSchemas();
  private final SourceTools sources;

  ToolCatalog(
      FileEntry root, List<Toolbox> toolboxes, Connections connections, SourceTools sources) {
    this.sources = sources;
    this.root = root;
    toolboxes.forEach(box -> box.tools().forEach(tool -> offered.put(tool.spec().name(), tool)));
    EnvVariables variables = connections.variablesOf(root);
    for (FileEntry entry : root.each("tools")) {
      if (Agent.RESERVED.contains(entry.key())) {
        throw entry.mistake("Pleat has a tool of its own with this name. Choose another.");
      }
      Tool tool =
          entry.find("http").isPresent()
              ? connections.httpTool(specOf(entry), entry.get("http"), variables)
              : fromToolbox(entry);
      offered.put(entry.key(), FileTraits.apply(tool, entry));
    }
    Set<String> inUse = new HashSet<>(offered.keySet());
    inUse.addAll(Agent.RESERVED);
    sources.refresh(inUse);
  }

  /** Gives the agent the tools that an entry names, and returns their names in the prompt. */
  List<String> choose(FileEntry reference) {
    String name = reference.text();
    return take(name.contains(":") ? sources.named(reference) : List.of(named(name, reference)));
  }

  /** Gives the agent every tool that the file declares, and every tool of its servers and specs. */
  List<String> chooseOwn() {
    Stream<Tool> own = root.each("tools").stream().map(entry -> named(entry.key(), entry));
    return take(Stream.concat(own, sources.all().stream()).toList());
  }

  /** The names of the chosen tools that a rule's entry stands for. */
  List<String> ruledBy(FileEntry reference) {
    String name = reference.text();
    if (name.equals("*")) {
      return List.copyOf(chosen.keySet());
    }
    if (name.contains(":")) {
      return sources.named(reference).stream().map(tool -> tool.spec().name()).toList();
    }
    checkChosen(name, reference);
    return List.of(name);
  }

  /** A name passes while a server is down, as it may be one of that server's. */
  void checkChosen(String name, FileEntry place) {
    if (!chosen.containsKey(name) && !Agent.RESERVED.contains(name) && sources.isComplete()) {
      throw place.mistake(
          "The agent has no tool \"%s\". %s"
              .formatted(name, Suggestion.among(name, chosen.keySet())));
    }
  }

  Map<String, Tool> chosen() {
    return Collections.unmodifiableMap(chosen);
  }

  /** Whether the agent has one of a toolbox's tools, and not just an HTTP tool of that name. */
  boolean uses(Toolbox toolbox) {
    return toolbox.tools().stream()
        .map(tool -> tool.spec().name())
        .anyMatch(
            name -> chosen.containsKey(name) && !root.value().path("tools").path(name).has("http"));
  }

  void warnOfUnused() {
    for (FileEntry entry : root.each("tools")) {
      if (!chosen.containsKey(entry.key())) {
        sources.warnOnce(entry.mistake("No phase lists this tool, so it is never offered."));
      }
    }
  }

  private List<String> take(List<Tool> tools) {
    tools.forEach(tool -> chosen.put(tool.spec().name(), tool));
    return tools.stream().map(tool -> tool.spec().name()).toList();
  }

  private ToolSpec specOf(FileEntry entry) {
    return new ToolSpec(
        entry.key(),
        entry.text("description").orElse(""),
        entry.find("parameters").map(parameters::read).orElseGet(ParameterSchemas::none));
  }

  /** An entry without {@code http} sets the traits of a toolbox's tool. */
  private Tool fromToolbox(FileEntry entry) {
    if (entry.value().has("description") || entry.value().has("parameters")) {
      throw entry.mistake("The key \"http\" is missing. Add it, with the tool's method and url.");
    }
    Tool tool = named(entry.key(), entry);
    if (tool.traits().approval() && !entry.value().path("approval").asBoolean(true)) {
      throw entry.get("approval").mistake("This tool always needs approval. Remove this line.");
    }
    return tool;
  }

  private Tool named(String name, FileEntry place) {
    Tool tool = offered.get(name);
    if (tool == null) {
      throw place.mistake("Unknown tool \"%s\". %s".formatted(name, fixFor(name)));
    }
    return tool;
  }

  /** The file's own names come first, so that they lead a long list. */
  private String fixFor(String name) {
    Set<String> names = new LinkedHashSet<>();
    root.each("tools").stream()
        .map(FileEntry::key)
        .filter(offered::containsKey)
        .forEach(names::add);
    sources.keys().forEach(source -> names.add(source + ":TOOL"));
    names.addAll(offered.keySet());
    return Suggestion.among(name, names);
  }
}
