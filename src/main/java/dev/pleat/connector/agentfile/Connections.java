package dev.pleat.connector.agentfile;

import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.Secrets;
import dev.pleat.connector.config.ToolSource;
import dev.pleat.connector.http.HttpApi;
import dev.pleat.connector.http.HttpTool;
import dev.pleat.connector.mcp.McpToolSource;
import dev.pleat.connector.openapi.OpenApiToolSource;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Tool;
import dev.pleat.tool.UserTokens;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.PoolOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** What agent files reach outside Pleat: the environment, HTTP servers and MCP servers. */
public final class Connections implements AutoCloseable {
  private static final int CONNECTIONS_PER_HOST = 1_000;

  /** Many servers silently close a connection that is idle for five seconds. */
  private static final int IDLE_SECONDS = 3;

  private final Map<String, String> environment;
  private final Secrets secrets = new Secrets();
  private final HttpClient http;
  private final UserTokens tokens;
  private final Duration patience;
  private final List<McpToolSource> servers = new CopyOnWriteArrayList<>();

  public Connections(Vertx vertx, Map<String, String> environment, UserTokens tokens) {
    this(vertx, environment, tokens, Duration.ofSeconds(5));
  }

  /**
   * Nothing is connected yet.
   *
   * @param patience how long start-up waits for an MCP server to list its tools
   */
  public Connections(
      Vertx vertx, Map<String, String> environment, UserTokens tokens, Duration patience) {
    this.tokens = tokens;
    this.patience = patience;
    this.environment = environment;
    this.http =
        vertx.createHttpClient(
            new HttpClientOptions()
                .setDecompressionSupported(true)
                .setConnectTimeout(10_000)
                .setMaxHeaderSize(64 << 10)
                .setKeepAliveTimeout(IDLE_SECONDS),
            new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_HOST));
  }

  EnvVariables variablesOf(FileEntry root) {
    return new EnvVariables(environment, root.texts("not_secret"), secrets);
  }

  Tool httpTool(ToolSpec spec, FileEntry entry, EnvVariables variables) {
    return new HttpTool(spec, entry, variables, api(entry, variables));
  }

  HttpApi api(FileEntry entry, EnvVariables variables) {
    return new HttpApi(entry, variables, http, secrets, tokens);
  }

  ToolSource mcpServer(FileEntry entry, EnvVariables variables) {
    McpToolSource server = new McpToolSource(entry, variables, http, secrets, tokens);
    servers.add(server);
    server.start(patience);
    return server;
  }

  ToolSource openApi(FileEntry entry, EnvVariables variables) {
    return new OpenApiToolSource(entry, variables, api(entry, variables));
  }

  /** Ends every MCP session and child process, and waits a few seconds at most for that. */
  @Override
  public void close() {
    servers.stream().map(McpToolSource::close).toList().forEach(CompletableFuture::join);
    http.close();
  }
}
