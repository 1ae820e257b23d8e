package dev.pleat.connector.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.quarkus.runtime.configuration.DurationConverter;
import java.time.Duration;

/** Gives a tool the traits that an agent file sets. */
public final class FileTraits {
  private FileTraits() {}

  public static Tool apply(Tool tool, FileEntry entry) {
    Traits usual = tool.traits();
    JsonNode given = entry.value();
    Tool hiding = given.has("hide") ? new HidingTool(tool, entry.texts("hide")) : tool;
    return hiding.with(
        new Traits(
            given.path("repeatable").asBoolean(usual.repeatable()),
            given.path("approval").asBoolean(usual.approval()),
            given.path("transient").asBoolean(usual.isTransient()),
            usual.document(),
            given.has("keep") ? entry.texts("keep") : usual.keep(),
            entry.find("timeout").map(FileTraits::duration).orElse(usual.timeout())));
  }

  public static Duration duration(FileEntry time) {
    String text = time.value().isNumber() ? time.value().asLong() + "s" : time.text();
    return DurationConverter.parseDuration(text.replace(" ", ""));
  }
}
