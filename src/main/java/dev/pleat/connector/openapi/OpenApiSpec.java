package dev.pleat.connector.openapi;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.ParameterSchemas;
import dev.pleat.connector.config.YamlTree;
import dev.pleat.json.Json;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** An OpenAPI 3 document, as a JSON tree. Nothing that it refers to is ever fetched. */
public final class OpenApiSpec {
  private static final int MAX_MEGABYTES = 32;
  private static final int MAX_YAML_ENTRIES = 2_000_000;
  private static final int MAX_REFERENCE_CHAIN = 20;
  private static final Set<String> VERSION_KEYS = Set.of("openapi", "swagger");

  private final JsonNode root;

  /** Reads the file that an entry names, relative to the agent file. */
  OpenApiSpec(FileEntry name) {
    if (name.text().matches("(?i)https?://.*")) {
      throw name.mistake("Pleat fetches no spec. Save it as a file, and give that file's path.");
    }
    Path path = Path.of(name.file()).resolveSibling(name.text());
    try {
      if (Files.size(path) > MAX_MEGABYTES << 20) {
        throw name.mistake(
            "A spec may hold at most "
                + MAX_MEGABYTES
                + " MB. Remove the paths that the agent does not use.");
      }
      root = isJson(path) ? Json.MAPPER.readTree(path.toFile()) : readYaml(path);
    } catch (JsonProcessingException e) {
      throw AgentFileError.at(
          path.toString(),
          e.getLocation() == null ? 1 : e.getLocation().getLineNr(),
          "This cannot be parsed: " + e.getOriginalMessage() + ".");
    } catch (IOException e) {
      throw name.mistake("The spec cannot be read (" + e + "). Its path is relative to this file.");
    }
    if (!root.path("openapi").asText().startsWith("3.")) {
      throw name.mistake("This is not an OpenAPI 3 spec. If it is Swagger 2.0, convert it first.");
    }
  }

  /** Whether a file declares a version of OpenAPI, which no agent file does. */
  public static boolean isSpec(Path path) {
    JsonFactory format =
        isJson(path)
            ? new JsonFactory()
            : YAMLFactory.builder().loaderOptions(YamlTree.options(MAX_YAML_ENTRIES)).build();
    try (JsonParser parser = format.createParser(path.toFile())) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        if (VERSION_KEYS.contains(key)) {
          return String.valueOf(parser.getText()).matches("\\d\\.\\d.*");
        }
        parser.skipChildren();
      }
      return false;
    } catch (IOException reportedWhenReadAsAnAgentFile) {
      return false;
    }
  }

  JsonNode paths() {
    return root.path("paths");
  }

  /** The node, or what it points to if it is a {@code $ref}. The keys beside a reference win. */
  JsonNode resolve(JsonNode node) {
    JsonNode resolved = node;
    for (int i = 0; resolved.path("$ref").isTextual(); i++) {
      JsonNode target = target(resolved.path("$ref").asText());
      if (i == MAX_REFERENCE_CHAIN) {
        throw new UnusableOperation("Its references form a circle.");
      }
      if (!(target instanceof ObjectNode object)) {
        return target;
      }
      ObjectNode siblings = resolved.<ObjectNode>deepCopy().without("$ref");
      resolved = Json.object().<ObjectNode>setAll(object).setAll(siblings);
    }
    return resolved;
  }

  JsonNode target(String reference) {
    if (!reference.startsWith("#/")) {
      throw new UnusableOperation(
          "It refers to " + reference + ", outside the spec. Bundle the spec into one file.");
    }
    return ParameterSchemas.target(reference, root)
        .orElseThrow(
            () -> new UnusableOperation("It refers to " + reference + ", which the spec lacks."));
  }

  private static boolean isJson(Path path) {
    return path.toString().toLowerCase(Locale.ROOT).endsWith(".json");
  }

  private static JsonNode readYaml(Path path) throws IOException {
    try (Reader reader = new UnicodeReader(Files.newInputStream(path))) {
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return text.toString().isBlank()
          ? Json.object()
          : YamlTree.read(path.toString(), text.toString(), MAX_YAML_ENTRIES).value();
    }
  }
}
