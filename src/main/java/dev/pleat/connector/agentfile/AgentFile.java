package dev.pleat.connector.agentfile;

import dev.pleat.connector.config.AgentFileError;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.YamlTree;
import dev.pleat.connector.openapi.OpenApiSpec;
import dev.pleat.text.Bundled;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** An agent file that is well formed and fits the published schema. */
public record AgentFile(FileEntry root) {
  private static final Pattern NAME = Pattern.compile("(?i)[^.].*\\.(ya?ml|json)");
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_ENTRIES = 100_000;

  public AgentFile {
    FileSchema.check(root);
  }

  private AgentFile(String name, String text) {
    this(YamlTree.read(name, name.matches("(?i).*\\.json") ? asYaml(text) : text, MAX_ENTRIES));
  }

  public static AgentFile bundled(String path) {
    return new AgentFile(path, Bundled.text(path));
  }

  /**
   * The folder's {@code .yaml}, {@code .yml} and {@code .json} files that are not hidden and are
   * not OpenAPI specs.
   */
  public static List<AgentFile> allIn(Path folder) {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths
          .filter(path -> NAME.matcher(path.getFileName().toString()).matches())
          .filter(path -> !OpenApiSpec.isSpec(path))
          .sorted()
          .map(AgentFile::at)
          .toList();
    } catch (IOException e) {
      throw new AgentFileError(
          "PLEAT_AGENTS_DIR is %s, which is not a folder that Pleat can read. Point it at the folder that holds your agent files."
              .formatted(folder.toAbsolutePath()));
    }
  }

  public static AgentFile at(Path path) {
    try (Reader reader = new UnicodeReader(Files.newInputStream(path))) {
      if (Files.size(path) > MAX_BYTES) {
        throw new AgentFileError(path + ": An agent file may hold at most 1 MB. Shorten it.");
      }
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return new AgentFile(path.toString(), text.toString());
    } catch (CharacterCodingException e) {
      throw new AgentFileError(path + ": The file is not in UTF-8. Save it as UTF-8.");
    } catch (IOException e) {
      throw new AgentFileError(
          path + ": The file cannot be read (" + e + "). Check its permissions.");
    }
  }

  /** JSON is parsed as YAML, to get line numbers. YAML lacks only its tabs and escaped slashes. */
  private static String asYaml(String json) {
    return json.replace('\t', ' ').replaceAll("(\\\\\\\\)|\\\\(/)", "$1$2");
  }

  FileEntry id() {
    return root.get("id");
  }
}
