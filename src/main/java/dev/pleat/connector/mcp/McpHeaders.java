package dev.pleat.connector.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.http.HeaderTemplates;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The HTTP headers in which revision 2026-07-28 repeats parts of a request, for proxies. */
final class McpHeaders {
  private static final String ANNOTATION = "x-mcp-header";
  private static final Pattern PLAIN = Pattern.compile("(?!=\\?base64\\?)(?! )[ -~]*(?<! )");
  private static final Set<String> FORBIDDEN_TYPES = Set.of("number", "object", "array");

  private final Map<String, JsonPointer> arguments = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * Finds the arguments that a tool's schema marks for a header.
   *
   * @throws AgentFileError if a mark breaks the specification's rules
   */
  McpHeaders(FileEntry schema) {
    collect(schema.value(), JsonPointer.empty());
    long marks =
        schema.value().findValues(ANNOTATION).stream().filter(JsonNode::isValueNode).count();
    if (marks != arguments.size()) {
      throw schema.mistake(
          "Each x-mcp-header must be a distinct header name, on a string, integer or boolean property. Ask the server's author to correct it.");
    }
  }

  Map<String, String> of(String tool, JsonNode values) {
    Map<String, String> headers = new HashMap<>(Map.of("Mcp-Name", encode(tool)));
    arguments.forEach(
        (name, pointer) -> {
          JsonNode value = values.at(pointer);
          if (value.isValueNode() && !value.isNull()) {
            headers.put("Mcp-Param-" + name, encode(value.asText()));
          }
        });
    return headers;
  }

  private void collect(JsonNode schema, JsonPointer path) {
    String name = schema.path(ANNOTATION).asText();
    if (HeaderTemplates.isName(name) && !FORBIDDEN_TYPES.contains(schema.path("type").asText())) {
      arguments.put(name, path);
    }
    schema
        .path("properties")
        .forEachEntry((key, inner) -> collect(inner, path.appendProperty(key)));
  }

  private static String encode(String value) {
    return PLAIN.matcher(value).matches()
        ? value
        : "=?base64?" + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + "?=";
  }
}
