package dev.pleat.connector.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.ParameterSchemas;
import dev.pleat.connector.config.ToolSource;
import dev.pleat.connector.http.HttpApi;
import dev.pleat.connector.http.ToolUrl;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An entry under {@code openapi}: each operation of its spec is a tool. */
public final class OpenApiToolSource implements ToolSource {
  private static final Set<String> METHODS =
      Set.of("get", "put", "post", "delete", "options", "head", "patch", "trace", "query");

  private final FileEntry entry;
  private final HttpApi api;
  private final ToolUrl base;
  private final OpenApiSpec spec;
  private final ParameterSchemas schemas = new ParameterSchemas();
  private final Map<String, ListedTool> tools = new LinkedHashMap<>();

  public OpenApiToolSource(FileEntry entry, EnvVariables variables, HttpApi api) {
    this.entry = entry;
    this.api = api;
    base = new ToolUrl(entry.get("url"), variables);
    base.checkPlaceholders(entry.get("url"));
    spec = new OpenApiSpec(entry.get("spec"));
    spec.paths().forEachEntry(this::addPath);
    if (tools.isEmpty()) {
      throw entry.get("spec").mistake("This spec has no operations under \"paths\".");
    }
  }

  @Override
  public Optional<Listing> listing() {
    return Optional.of(new Listing(tools, ""));
  }

  private void addPath(String path, JsonNode given) {
    try {
      JsonNode item = spec.resolve(given);
      item.propertyStream()
          .map(Map.Entry::getKey)
          .filter(METHODS::contains)
          .forEach(method -> add(path, item, method));
    } catch (UnusableOperation e) {
      entry.warn("The path " + path + " is left out. " + e.getMessage());
    }
  }

  /** An operation without an id of its own is named for its method and path. */
  private void add(String path, JsonNode item, String method) {
    String id = item.path(method).path("operationId").asText("");
    String route = (method + path).replaceAll("[^A-Za-z0-9]+", "_").replaceFirst("_$", "");
    String name = id.isBlank() || tools.containsKey(id) ? route : id;
    for (int n = 2; tools.containsKey(name); n++) {
      name = route + "_" + n;
    }
    FileEntry place = entry.holding(name, Json.object());
    tools.put(
        name,
        new ListedTool(
            method.equals("delete"), promptName -> build(promptName, path, item, method, place)));
  }

  private Tool build(String name, String path, JsonNode item, String method, FileEntry place) {
    try {
      Operation operation = new Operation(spec, path, item, method, base, api.headers(), place);
      JsonNode parameters = schemas.read(place.holding("arguments", operation.argumentSchema()));
      return new OperationTool(
          new ToolSpec(name, operation.description(), parameters), operation, api);
    } catch (UnusableOperation e) {
      throw place.mistake("This operation cannot be a tool. " + e.getMessage());
    }
  }

  private record OperationTool(ToolSpec spec, Operation operation, HttpApi api) implements Tool {
    @Override
    public Traits traits() {
      return operation.onlyReads() ? Traits.READS : Traits.WRITES;
    }

    @Override
    public Uni<Outcome> run(Invocation call) {
      return api.call(call, user -> operation.request(call.arguments(), user));
    }
  }
}
