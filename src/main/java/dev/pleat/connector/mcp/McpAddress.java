package dev.pleat.connector.mcp;

import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.http.HeaderTemplates;
import dev.pleat.connector.http.ToolUrl;
import dev.pleat.json.Json;
import io.vertx.core.http.HttpClient;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** How an MCP server is reached. */
public interface McpAddress {
  int MAX_MESSAGE_BYTES = 16 << 20;
  String TOO_LARGE = "it sent a message of more than " + MAX_MESSAGE_BYTES + " bytes";

  /**
   * Makes a transport for one session. May block.
   *
   * @param log receives each line that a child process prints and that is not an MCP message
   */
  McpTransport open(Consumer<String> log) throws IOException;

  /** Where the tools are listed. They are called there too, unless a call needs a user's values. */
  static McpAddress of(FileEntry entry, EnvVariables variables, HttpClient http) {
    boolean remote = entry.find("url").isPresent();
    if (remote == entry.find("command").isPresent()) {
      throw entry.mistake("Give either \"url\" or \"command\".");
    }
    Optional<FileEntry> stray =
        remote ? entry.find("env") : entry.find("headers").or(() -> entry.find("list"));
    if (stray.isPresent()) {
      throw stray
          .get()
          .mistake(
              "Use \"headers\" with \"url\", and \"env\" with \"command\". Only a url takes \"list\".");
    }
    return remote ? remote(entry, variables, http) : program(entry, variables);
  }

  private static McpAddress remote(FileEntry entry, EnvVariables variables, HttpClient http) {
    Optional<FileEntry> list = entry.find("list");
    FileEntry place = list.flatMap(own -> own.find("url")).orElse(entry.get("url"));
    ToolUrl template = new ToolUrl(place, variables);
    HeaderTemplates own =
        new HeaderTemplates(list.map(each -> each.each("headers")).orElse(List.of()), variables);
    if (!template.placeholders().isEmpty() || own.arePersonal()) {
      throw place.mistake(
          "Tools are listed before any user calls one. Under \"list\", give a url and any headers with no {placeholder}.");
    }
    URI url = template.fill(name -> Json.object(), Json.object());
    Map<String, String> headers = new HeaderTemplates(entry.each("headers"), variables).shared();
    headers.putAll(own.shared());
    return log -> new HttpTransport(http, url, () -> headers);
  }

  /** A child process, whose whole environment is {@code PATH} and what the file gives it. */
  private static McpAddress program(FileEntry entry, EnvVariables variables) {
    var builder = new ProcessBuilder(entry.each("command").stream().map(variables::fill).toList());
    Map<String, String> environment = builder.environment();
    environment.clear();
    variables.path().ifPresent(path -> environment.put("PATH", path));
    entry.each("env").forEach(each -> environment.put(each.key(), variables.fill(each)));
    entry.each("command").forEach(variables::warnOfFolders);
    entry.each("env").forEach(variables::warnOfFolders);
    return log -> new ProcessTransport(builder.start(), log);
  }
}
