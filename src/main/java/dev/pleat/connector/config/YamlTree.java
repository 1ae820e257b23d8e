package dev.pleat.connector.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads YAML into entries. Only what JSON would call a number or a boolean is one, so {@code no},
 * {@code 007} and {@code 12:30} stay text.
 */
public final class YamlTree {
  private static final int MAX_DEPTH = 50;

  private final String file;
  private final int maxEntries;
  private int entries;

  private YamlTree(String file, int maxEntries) {
    this.maxEntries = maxEntries;
    this.file = file;
  }

  /**
   * Parses one document.
   *
   * @param maxEntries bounds what aliases can expand to
   */
  public static FileEntry read(String file, String text, int maxEntries) {
    try {
      Node root = new Yaml(options(maxEntries)).compose(new StringReader(text));
      if (root == null) {
        throw AgentFileError.at(
            file, 1, "The file is empty. An agent needs an id and instructions.");
      }
      return new YamlTree(file, maxEntries).entry(root, lineOf(root), "", "", 0);
    } catch (MarkedYAMLException e) {
      throw AgentFileError.at(file, e.getProblemMark().getLine() + 1, explain(e, text));
    } catch (YAMLException e) {
      throw new AgentFileError(file + ": This cannot be parsed: " + e.getMessage() + ".");
    }
  }

  /** Lifts the parser's limit on length, because each caller checks the size of its file. */
  public static LoaderOptions options(int maxAliases) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setMaxAliasesForCollections(maxAliases);
    return options;
  }

  private static String explain(MarkedYAMLException e, String text) {
    int line = e.getProblemMark().getLine();
    String nearby =
        text.lines().limit(line + 1L).skip(Math.max(0, line - 1)).collect(joining("\n"));
    if (nearby.contains("\u00A0")) {
      return "There is a no-break space on this line or the one above. Type a plain space.";
    }
    if (nearby.contains("```")) {
      return "A Markdown fence is no part of the file. Remove the lines of ```.";
    }
    if (nearby.lines().anyMatch(each -> each.strip().startsWith("//"))) {
      return "A comment cannot start with //. Remove it, or use #.";
    }
    if (e.getProblem().contains("(TAB)")) {
      return "YAML does not allow a tab here. Use spaces.";
    }
    if (e.getProblem().contains("another document")) {
      return "A second document starts here. Give each agent a file of its own.";
    }
    String context =
        e.getContext() == null || e.getContextMark() == null
            ? ""
            : " (%s from line %d)".formatted(e.getContext(), e.getContextMark().getLine() + 1);
    return "This cannot be parsed: %s%s. Check the indentation, and quote text that holds any of : { } [ ] * #"
        .formatted(e.getProblem(), context);
  }

  private FileEntry entry(Node node, int line, String path, String key, int depth) {
    if (depth > MAX_DEPTH || ++entries > maxEntries) {
      throw AgentFileError.at(file, line, "Aliases make this file too large. Write the value out.");
    }
    List<FileEntry> children = new ArrayList<>();
    JsonNode value;
    if (node instanceof MappingNode map) {
      children.addAll(members(map, path, depth));
      ObjectNode object = Json.object();
      children.forEach(child -> object.set(child.key(), child.value()));
      value = object;
    } else if (node instanceof SequenceNode list) {
      for (Node item : list.getValue()) {
        String index = String.valueOf(children.size());
        children.add(entry(item, lineOf(item), path + "[" + index + "]", index, depth + 1));
      }
      value = Json.array().addAll(children.stream().map(FileEntry::value).toList());
    } else {
      value = scalar((ScalarNode) node);
    }
    return new FileEntry(file, line, path, key, value, children);
  }

  private Collection<FileEntry> members(MappingNode map, String path, int depth) {
    Map<String, FileEntry> members = new LinkedHashMap<>();
    List<FileEntry> merged = new ArrayList<>();
    for (NodeTuple pair : map.getValue()) {
      int line = lineOf(pair.getKeyNode());
      if (!(pair.getKeyNode() instanceof ScalarNode name)) {
        throw AgentFileError.at(
            file, line, "A key must be text. Quote a value that starts with {.");
      }
      if (name.getTag().equals(Tag.MERGE)) {
        FileEntry source = entry(pair.getValueNode(), line, path, "", depth + 1);
        List<FileEntry> maps = source.value().isArray() ? source.children() : List.of(source);
        maps.forEach(each -> merged.addAll(each.children()));
        continue;
      }
      String key = name.getValue();
      String place = path.isEmpty() ? key : path + "." + key;
      FileEntry member = entry(pair.getValueNode(), line, place, key, depth + 1);
      FileEntry first = members.putIfAbsent(key, member);
      if (first != null) {
        throw member.mistake("This key is already on line " + first.line() + ". Keep only one.");
      }
    }
    merged.forEach(member -> members.putIfAbsent(member.key(), member));
    return members.values();
  }

  private static JsonNode scalar(ScalarNode node) {
    JsonNode text = TextNode.valueOf(node.getValue());
    if (node.getTag().equals(Tag.NULL)) {
      return NullNode.getInstance();
    }
    if (!node.isPlain() || node.getTag().equals(Tag.STR)) {
      return text;
    }
    return Json.parse(node.getValue().toLowerCase(Locale.ROOT)).orElse(text);
  }

  private static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
