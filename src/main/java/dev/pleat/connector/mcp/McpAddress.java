package dev.pleat.connector.mcp;

import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.http.HeaderTemplates;
import dev.pleat.connector.http.ToolUrl;
import dev.pleat.json.Json;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** How an MCP server is reached. */
public interface McpAddress {
  int MAX_MESSAGE_BYTES = 16 << 20;
  McpJsonMapper JSON = new JacksonMcpJsonMapper(Json.MAPPER);

  /**
   * Makes a transport for one session. May block.
   *
   * @param log receives each line that a child process prints and that is not an MCP message
   */
  McpClientTransport open(Consumer<String> log) throws IOException;

  static McpAddress of(FileEntry entry, EnvVariables variables) {
    boolean remote = entry.find("url").isPresent();
    if (remote == entry.find("command").isPresent()) {
      throw entry.mistake("Give either \"url\" or \"command\".");
    }
    Optional<FileEntry> stray = entry.find(remote ? "env" : "headers");
    if (stray.isPresent()) {
      throw stray.get().mistake("Use \"headers\" with \"url\", and \"env\" with \"command\".");
    }
    return remote ? remote(entry, variables) : program(entry, variables);
  }

  /** Streamable HTTP. Redirects are not followed. */
  private static McpAddress remote(FileEntry entry, EnvVariables variables) {
    ToolUrl template = new ToolUrl(entry.get("url"), variables);
    HeaderTemplates headers = new HeaderTemplates(entry.each("headers"), variables);
    if (!template.placeholders().isEmpty() || headers.namesTheUser()) {
      throw entry.mistake(
          "All users share one session with an MCP server, so it takes no {placeholder}. Remove it, or use an HTTP tool.");
    }
    String url = template.fill(name -> Json.object(), Json.object()).toString();
    HttpRequest.Builder request = HttpRequest.newBuilder();
    headers.of("").forEach(request::header);
    return log ->
        HttpClientStreamableHttpTransport.builder(url)
            .endpoint(url)
            .requestBuilder(request.copy())
            .jsonMapper(JSON)
            .maxResponseSize(MAX_MESSAGE_BYTES)
            .build();
  }

  /** A child process, whose whole environment is {@code PATH} and what the file gives it. */
  private static McpAddress program(FileEntry entry, EnvVariables variables) {
    var builder = new ProcessBuilder(entry.each("command").stream().map(variables::fill).toList());
    Map<String, String> environment = builder.environment();
    environment.clear();
    variables.path().ifPresent(path -> environment.put("PATH", path));
    entry.each("env").forEach(each -> environment.put(each.key(), variables.fill(each)));
    return log -> new ProcessTransport(builder.start(), log);
  }
}
