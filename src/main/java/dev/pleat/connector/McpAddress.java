package dev.pleat.connector;

import dev.pleat.json.Json;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** How an MCP server is reached. */
sealed interface McpAddress {
  int MAX_MESSAGE_BYTES = 16 << 20;

  /**
   * Makes a transport for one session. May block.
   *
   * @param log takes each line that a program prints beside its messages
   */
  McpClientTransport open(Consumer<String> log);

  static McpAddress of(Entry entry, Variables variables) {
    boolean remote = entry.find("url").isPresent();
    if (remote == entry.find("command").isPresent()) {
      throw entry.mistake("Give either \"url\" or \"command\".");
    }
    Optional<Entry> stray = entry.find(remote ? "env" : "headers");
    if (stray.isPresent()) {
      throw stray.get().mistake("Use \"headers\" with \"url\", and \"env\" with \"command\".");
    }
    return remote ? Remote.of(entry, variables) : Program.of(entry, variables);
  }

  private static McpJsonMapper json() {
    return new JacksonMcpJsonMapper(Json.MAPPER);
  }

  /** Streamable HTTP. Redirects are not followed. */
  record Remote(URI url, Map<String, String> headers) implements McpAddress {
    static Remote of(Entry entry, Variables variables) {
      UrlTemplate url = new UrlTemplate(entry.get("url"), variables);
      Headers headers = new Headers(entry.each("headers"), variables);
      if (!url.placeholders().isEmpty() || headers.namesTheUser()) {
        throw entry.mistake(
            "All users share one session with an MCP server, so it takes no {placeholder}. Remove it, or use an HTTP tool.");
      }
      return new Remote(url.fixed(), headers.of(""));
    }

    @Override
    public McpClientTransport open(Consumer<String> log) {
      HttpRequest.Builder request = HttpRequest.newBuilder();
      headers.forEach(request::header);
      return HttpClientStreamableHttpTransport.builder(url.toString())
          .endpoint(url.toString())
          .requestBuilder(request)
          .jsonMapper(json())
          .maxResponseSize(MAX_MESSAGE_BYTES)
          .build();
    }
  }

  /** A child process, whose whole environment is {@code PATH} and what the file gives it. */
  record Program(List<String> command, Map<String, String> environment) implements McpAddress {
    static Program of(Entry entry, Variables variables) {
      Map<String, String> environment = new HashMap<>();
      variables.path().ifPresent(path -> environment.put("PATH", path));
      entry.each("env").forEach(each -> environment.put(each.key(), variables.fill(each)));
      return new Program(entry.each("command").stream().map(variables::fill).toList(), environment);
    }

    @Override
    public McpClientTransport open(Consumer<String> log) {
      ProcessBuilder builder = new ProcessBuilder(command);
      builder.environment().clear();
      builder.environment().putAll(environment);
      try {
        return new ProcessTransport(builder.start(), json(), log);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
