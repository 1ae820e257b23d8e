package dev.pleat.connector.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.FileTraits;
import dev.pleat.connector.config.ParameterSchemas;
import dev.pleat.connector.config.Suggestion;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Tool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** The tools of all the MCP servers in one agent file, under names that every provider accepts. */
public final class McpTools {
  private static final Logger LOG = Logger.getLogger(McpTools.class);
  private static final int MAX_NAME = 64;

  private record Listing(FileEntry entry, McpServer server, Map<String, JsonNode> tools) {}

  private final Map<String, Listing> listings = new LinkedHashMap<>();
  private final Map<String, String> promptNames = new HashMap<>();
  private final ParameterSchemas parameters;

  /** Connects to each server and reads its list. */
  public McpTools(
      List<FileEntry> entries,
      Function<FileEntry, McpServer> servers,
      Set<String> namesInUse,
      ParameterSchemas parameters) {
    this.parameters = parameters;
    for (FileEntry entry : entries) {
      McpServer server = servers.apply(entry);
      Listing listing = new Listing(entry, server, server.listTools());
      entry.each("tools").forEach(tool -> check(listing, tool.key(), tool));
      listings.put(entry.key(), listing);
    }
    name(namesInUse);
  }

  public List<Tool> all() {
    return listings.values().stream().flatMap(listing -> all(listing).stream()).toList();
  }

  /** The tools that {@code SERVER:TOOL} or {@code SERVER:*} stands for. */
  public List<Tool> named(FileEntry reference) {
    String[] parts = reference.text().split(":", 2);
    Listing listing = listings.get(parts[0]);
    if (listing == null) {
      throw reference.mistake(
          "There is no \"%s\" under mcp. %s"
              .formatted(parts[0], Suggestion.among(parts[0], listings.keySet())));
    }
    if (parts[1].equals("*")) {
      return all(listing);
    }
    check(listing, parts[1], reference);
    return List.of(tool(listing, parts[1]));
  }

  /** Skips, with a warning, each tool whose schema is not valid. */
  private List<Tool> all(Listing listing) {
    List<Tool> tools = new ArrayList<>();
    for (String name : listing.tools().keySet()) {
      try {
        tools.add(tool(listing, name));
      } catch (AgentFileError mistake) {
        LOG.warnf("A tool is left out. %s", mistake.getMessage());
      }
    }
    return tools;
  }

  private Tool tool(Listing listing, String name) {
    FileEntry entry = listing.entry();
    JsonNode listed = requireNonNull(listing.tools().get(name));
    JsonNode schema = listed.path("inputSchema");
    ToolSpec spec =
        new ToolSpec(
            requireNonNull(promptNames.get(entry.key() + ":" + name)),
            listed.path("description").asText(listed.path("title").asText(name)),
            schema.isObject()
                ? parameters.read(entry.holding(name + ".inputSchema", schema))
                : ParameterSchemas.none());
    Tool tool = FileTraits.apply(new McpTool(spec, name, listing.server()), entry);
    Optional<FileEntry> own = entry.find("tools").flatMap(tools -> tools.find(name));
    return own.map(traits -> FileTraits.apply(tool, traits)).orElse(tool);
  }

  private static void check(Listing listing, String name, FileEntry place) {
    if (!listing.tools().containsKey(name)) {
      throw place.mistake(
          "The server has no tool \"%s\". %s"
              .formatted(name, Suggestion.among(name, listing.tools().keySet())));
    }
  }

  /** A tool keeps its own name unless another has it; then it gets its server's in front. */
  private void name(Set<String> namesInUse) {
    Map<String, List<String>> claims = new TreeMap<>();
    for (Listing listing : listings.values()) {
      for (String tool : new TreeSet<>(listing.tools().keySet())) {
        String reference = listing.entry().key() + ":" + tool;
        claims.computeIfAbsent(acceptable(tool), name -> new ArrayList<>()).add(reference);
      }
    }
    Set<String> taken = new HashSet<>(namesInUse);
    taken.addAll(claims.keySet());
    claims.forEach(
        (name, references) -> {
          boolean free = references.size() == 1 && !namesInUse.contains(name);
          references.forEach(each -> promptNames.put(each, free ? name : unused(each, taken)));
        });
  }

  private static String unused(String reference, Set<String> taken) {
    String base = acceptable(reference);
    String name = base;
    for (int n = 2; !taken.add(name); n++) {
      name = shortened(base, MAX_NAME - ("_" + n).length()) + "_" + n;
    }
    return name;
  }

  private static String acceptable(String name) {
    String plain = name.replaceAll("[^A-Za-z0-9_-]", "_");
    return shortened(plain.matches("[A-Za-z_].*") ? plain : "_" + plain, MAX_NAME);
  }

  private static String shortened(String name, int length) {
    return name.substring(0, Math.min(name.length(), length));
  }
}
