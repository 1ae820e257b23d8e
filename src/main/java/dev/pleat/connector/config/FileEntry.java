package dev.pleat.connector.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.ValidationMessage;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A value in an agent file, which knows where it was written.
 *
 * @param path the keys that lead here, such as {@code phases.triage.tools[0]}
 * @param key the last of those keys, or the index in a list
 * @param children the members of a map or the items of a list, in the file's order
 */
public record FileEntry(
    String file, int line, String path, String key, JsonNode value, List<FileEntry> children) {

  public Optional<FileEntry> find(String name) {
    return children.stream().filter(child -> child.key.equals(name)).findFirst();
  }

  /** A member that the schema requires. */
  public FileEntry get(String name) {
    return find(name).orElseThrow();
  }

  /** The children of a member; none if it is absent. */
  public List<FileEntry> each(String name) {
    return find(name).map(FileEntry::children).orElse(List.of());
  }

  public String text() {
    return value.asText().strip();
  }

  public Optional<String> text(String name) {
    return find(name).map(FileEntry::text);
  }

  /** The items of a list, or a single text as a list of one; none if the member is absent. */
  public List<String> texts(String name) {
    List<FileEntry> items = value.path(name).isTextual() ? List.of(get(name)) : each(name);
    return items.stream().map(FileEntry::text).toList();
  }

  /**
   * Wraps a value that is not in the file, so that its mistakes are reported at this entry's line.
   */
  public FileEntry holding(String name, JsonNode other) {
    FileEntry place = new FileEntry(file, line, path + "." + name, name, other, List.of());
    Stream<FileEntry> inner =
        other.isArray()
            ? IntStream.range(0, other.size())
                .mapToObj(i -> place.holding(String.valueOf(i), other.get(i)))
            : other.properties().stream()
                .map(each -> place.holding(each.getKey(), each.getValue()));
    return new FileEntry(file, line, place.path, name, other, inner.toList());
  }

  /** The entry, at or below this one, that a schema validator's message is about. */
  public FileEntry placeOf(ValidationMessage message) {
    FileEntry entry = this;
    for (int i = 0; i < message.getInstanceLocation().getNameCount(); i++) {
      entry = entry.get(message.getInstanceLocation().getName(i));
    }
    return switch (message.getType()) {
      case "additionalProperties" -> entry.get(message.getProperty());
      case "propertyNames" -> entry.get(String.valueOf(message.getArguments()[0]));
      default -> entry;
    };
  }

  public void warn(String problem) {
    mistake(problem).warn();
  }

  public AgentFileError mistake(String problem) {
    return AgentFileError.at(file, line, path.isEmpty() ? problem : path + ": " + problem);
  }
}
