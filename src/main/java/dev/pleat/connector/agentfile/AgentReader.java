package dev.pleat.connector.agentfile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.Suggestion;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Audience;
import dev.pleat.tool.Briefing;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Toolbox;
import io.smallrye.mutiny.Uni;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Builds agents from their files, or throws the first {@link AgentFileError} in them. */
public final class AgentReader {
  private static final Logger LOG = Logger.getLogger(AgentReader.class);
  private static final String FACTS = "facts";

  private final List<Toolbox> toolboxes;
  private final Connections connections;

  private final Function<List<String>, Budget> defaultBudget;

  public AgentReader(List<Toolbox> toolboxes, Connections connections) {
    this(toolboxes, connections, models -> Budget.DEFAULT);
  }

  /**
   * A reader whose default budget depends on the models.
   *
   * @param defaultBudget for an agent that may call these models; none means the default model
   */
  public AgentReader(
      List<Toolbox> toolboxes,
      Connections connections,
      Function<List<String>, Budget> defaultBudget) {
    this.defaultBudget = defaultBudget;
    this.toolboxes = toolboxes;
    this.connections = connections;
  }

  public Agents readAll(List<AgentFile> bundled, List<AgentFile> own) {
    return readAll(bundled, own, UnaryOperator.identity());
  }

  /**
   * One of the operator's own files takes the place of a bundled one with the same id. An agent is
   * built again whenever one of its MCP servers lists other tools.
   *
   * @param finish applied to each agent, each time that it is built
   */
  public Agents readAll(List<AgentFile> bundled, List<AgentFile> own, UnaryOperator<Agent> finish) {

    // All servers connect at once, so that start-up waits for the slowest and not for their sum.
    Map<SourceTools, Supplier<Agent>> builders = new LinkedHashMap<>();
    for (AgentFile file : inForce(bundled, own)) {
      SourceTools sources = new SourceTools(file.root(), connections);
      builders.put(sources, () -> finish.apply(build(file, sources)));
    }
    Agents agents = new Agents(builders.values().stream().map(Supplier::get).toList());
    builders.forEach((sources, builder) -> sources.follow(() -> rebuild(builder, agents)));
    return agents;
  }

  /** The files, without the bundled ones that the operator's own replace. */
  public static List<AgentFile> inForce(List<AgentFile> bundled, List<AgentFile> own) {
    Map<String, AgentFile> files = byId(bundled);
    files.putAll(byId(own));
    return List.copyOf(files.values());
  }

  /** The agent with its servers' tools as they are now. */
  public Agent read(AgentFile file) {
    return build(file, new SourceTools(file.root(), connections));
  }

  private static void rebuild(Supplier<Agent> builder, Agents agents) {
    try {
      Agent agent = builder.get();
      agents.replace(agent);
      LOG.infof(
          "Agent %s now has %d tools, as a tool list changed.", agent.id(), agent.tools().size());
    } catch (AgentFileError | IllegalArgumentException e) {
      LOG.errorf("A tool list changed, but the agent keeps its former tools. %s", e.getMessage());
    }
  }

  private Agent build(AgentFile file, SourceTools sources) {
    FileEntry root = file.root();
    ToolCatalog catalog = new ToolCatalog(root, toolboxes, connections, sources);
    PhaseReader phases = new PhaseReader(root, catalog, sources);
    catalog.warnOfUnused();
    RuleReader rules = new RuleReader(catalog, connections, connections.variablesOf(root));
    return new Agent(
        file.id().text(),
        root.text("description").orElse(""),
        root.get("instructions").text(),
        phases.start(),
        phases.all(),
        catalog.chosen(),
        phases.extras(),
        briefings(root),
        resources(catalog),
        policy(root, usualBudget(root, phases.all())),
        root.texts("model"),
        root.each("rules").stream().map(rules::read).toList(),
        audience(root),
        root.find("output").map(FileEntry::value).orElse(null));
  }

  private static Audience audience(FileEntry root) {
    Optional<FileEntry> access = root.find("access");
    boolean forwardsToken =
        root.value().findValues("headers").stream()
            .anyMatch(value -> value.toString().contains("{token}"));
    return new Audience(
        access.isPresent(),
        access.map(roles -> roles.texts("use")).orElse(List.of()),
        access.map(roles -> roles.texts("inspect")).orElse(List.of()),
        root.each("rules").stream().flatMap(rule -> rule.texts("approvers").stream()).toList(),
        forwardsToken);
  }

  private static Map<String, AgentFile> byId(List<AgentFile> files) {
    Map<String, AgentFile> byId = new LinkedHashMap<>();
    for (AgentFile file : files) {
      AgentFile first = byId.putIfAbsent(file.id().text(), file);
      if (first != null) {
        throw file.id().mistake(first.id().file() + " has the same id. Change one of them.");
      }
    }
    return byId;
  }

  private List<Briefing> briefings(FileEntry root) {
    Map<String, Briefing> offered = new TreeMap<>();
    toolboxes.forEach(toolbox -> offered.putAll(toolbox.briefings()));
    for (FileEntry name : root.each("briefings")) {
      if (!offered.containsKey(name.text())) {
        throw name.mistake("Unknown briefing. " + Suggestion.among(name.text(), offered.keySet()));
      }
    }
    Stream<String> names = Stream.concat(root.texts("briefings").stream(), Stream.of(FACTS));
    return names.distinct().map(offered::get).filter(Objects::nonNull).toList();
  }

  /** Looks in each toolbox that the agent uses, until one knows the id. */
  private Optional<Resources> resources(ToolCatalog catalog) {
    return toolboxes.stream()
        .filter(catalog::uses)
        .flatMap(toolbox -> toolbox.resources().stream())
        .reduce(AgentReader::either);
  }

  private static Resources either(Resources first, Resources second) {
    return id ->
        first
            .find(id)
            .chain(found -> found.isPresent() ? Uni.createFrom().item(found) : second.find(id));
  }

  /** The smallest of the phases' default budgets. */
  private Budget usualBudget(FileEntry root, List<Phase> phases) {
    return phases.stream()
        .map(
            phase ->
                defaultBudget.apply(
                    phase.models().isEmpty() ? root.texts("model") : phase.models()))
        .min(Comparator.comparingInt(Budget::total))
        .orElseThrow();
  }

  private static Policy policy(FileEntry root, Budget usual) {
    return new Policy(
        root.find("budget").map(entry -> budget(entry.value(), usual)).orElse(usual),
        root.text("history")
            .map(name -> Policy.History.valueOf(name.toUpperCase(Locale.ROOT)))
            .orElse(Policy.DEFAULT.history()),
        root.value().path("max_steps").asInt(Policy.DEFAULT.maxSteps()));
  }

  private static Budget budget(JsonNode given, Budget usual) {
    if (given.isNumber()) {
      return Budget.DEFAULT.scaledTo(given.asInt());
    }
    Map<Budget.Region, Integer> caps =
        Stream.of(Budget.Region.values())
            .filter(region -> given.has(region.key()))
            .collect(Collectors.toMap(region -> region, region -> given.get(region.key()).asInt()));
    return usual.fixing(caps, given.path("reply").asInt(usual.reply()));
  }
}
