package dev.pleat.connector.mcp;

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
record McpTool(ToolSpec spec, String remoteName, McpServer server) implements Tool {
  @Override
  public Traits traits() {
    return Traits.WRITES;
  }

  @Override
  public Uni<Outcome> run(Invocation call) {
    return server.call(remoteName, call.arguments());
  }
}
