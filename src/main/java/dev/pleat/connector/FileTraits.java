package dev.pleat.connector;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Gives a tool the traits that an agent file sets. */
final class FileTraits {
  private static final Map<String, Duration> UNITS =
      Map.of(
          "ms", Duration.ofMillis(1),
          "", Duration.ofSeconds(1),
          "s", Duration.ofSeconds(1),
          "m", Duration.ofMinutes(1),
          "h", Duration.ofHours(1));

  private FileTraits() {}

  static Tool apply(Tool tool, Entry entry) {
    Traits usual = tool.traits();
    JsonNode given = entry.value();
    List<String> keep = entry.each("keep").stream().map(Entry::text).toList();
    return tool.with(
        new Traits(
            given.path("repeatable").asBoolean(usual.repeatable()),
            given.path("approval").asBoolean(usual.approval()),
            given.path("transient").asBoolean(usual.isTransient()),
            usual.document(),
            given.has("keep") ? keep : usual.keep(),
            entry.find("timeout").map(FileTraits::duration).orElse(usual.timeout())));
  }

  private static Duration duration(Entry time) {
    if (time.value().isNumber()) {
      return Duration.ofSeconds(time.value().asLong());
    }
    String text = time.text();
    String unit = text.replaceAll("[\\d ]", "");
    return requireNonNull(UNITS.get(unit)).multipliedBy(Long.parseLong(text.replaceAll("\\D", "")));
  }
}
