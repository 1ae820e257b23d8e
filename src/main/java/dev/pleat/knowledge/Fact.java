package dev.pleat.knowledge;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.pleat.tool.Refusal;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Something that stays true of a user from one thread to the next.
 *
 * @param source who said so: {@code thread:<id>} if an agent wrote it
 */
public record Fact(String key, Type type, String value, String source, Instant updatedAt) {

  /** What a key is about. */
  public enum Type {
    PREFERENCE,
    PROFILE,
    PROJECT,
    DECISION,
    OTHER;

    @JsonValue
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    public static Type named(String word) {
      String known = Stream.of(values()).map(Type::word).collect(joining(", "));
      return Stream.of(values())
          .filter(type -> type.word().equalsIgnoreCase(word))
          .findFirst()
          .orElseThrow(() -> Refusal.invalid("A fact's type is one of " + known + "."));
    }
  }

  /**
   * Its one line in the prompt. It has no date, so saving the same fact again keeps the prompt
   * cache valid.
   */
  String line() {
    String label = type == Type.OTHER ? key : key + " (" + type.word() + ")";
    return "- " + label + ": " + value.replaceAll("\\s*\\R\\s*", " ");
  }
}
