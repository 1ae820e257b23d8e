package dev.pleat.connector.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.ParameterSchemas;
import dev.pleat.connector.config.ToolSource;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;

/**
 * A tool of an MCP server.
 *
 * @param remoteName the server's own name for it, which the prompt's may differ from
 */
record McpTool(
    ToolSpec spec, Traits traits, String remoteName, McpHeaders headers, McpToolSource source)
    implements Tool {

  /** Reads one item of the server's list. */
  static ToolSource.ListedTool listed(
      JsonNode item,
      FileEntry entry,
      ParameterSchemas schemas,
      McpToolSource source,
      boolean needsHeaders) {
    String name = item.path("name").asText();
    String description = item.path("description").asText(item.path("title").asText(name));
    boolean readOnly = item.at("/annotations/readOnlyHint").asBoolean();
    boolean destructive = !readOnly && item.at("/annotations/destructiveHint").asBoolean();
    return new ToolSource.ListedTool(
        destructive,
        promptName -> {
          FileEntry schema = entry.holding(name + ".inputSchema", item.path("inputSchema"));
          JsonNode parameters =
              schema.value().isObject() ? schemas.read(schema) : ParameterSchemas.none();
          return new McpTool(
              new ToolSpec(promptName, description, parameters),
              readOnly ? Traits.READS : Traits.WRITES,
              name,
              new McpHeaders(needsHeaders ? schema : entry.holding(name, Json.object())),
              source);
        });
  }

  @Override
  public Uni<Outcome> run(Invocation call) {
    return source.call(
        call, server -> server.call(remoteName, call, headers.of(remoteName, call.arguments())));
  }
}
