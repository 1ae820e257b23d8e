package dev.pleat.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import java.util.regex.Pattern;

/** Rewrites tool names and schemas into the form that every provider accepts. */
public final class ToolFormat {
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^a-zA-Z0-9_-]");
  private static final int MAX_NAME_LENGTH = 64;

  private ToolFormat() {}

  /**
   * Restricts an earlier call's name or id to the allowed characters and length. A model can invent
   * any name, and an invalid one would make every later request of its thread fail.
   */
  public static String safeName(String name) {
    String allowed = NOT_IN_A_NAME.matcher(name).replaceAll("_");
    return allowed.isEmpty()
        ? "_"
        : allowed.substring(0, Math.min(allowed.length(), MAX_NAME_LENGTH));
  }

  /** A tool's schema, with the {@code type} and {@code properties} that providers require. */
  public static ObjectNode schema(ToolSpec tool) {
    ObjectNode schema = Json.object().put("type", "object");
    tool.parameters().properties().forEach(field -> schema.set(field.getKey(), field.getValue()));
    schema.putIfAbsent("properties", Json.object());
    return schema;
  }
}
