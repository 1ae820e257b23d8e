package dev.pleat.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import java.util.regex.Pattern;

/** What both APIs demand of the tools and calls in a request. */
public final class Wire {
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^a-zA-Z0-9_-]");
  private static final int MAX_NAME_LENGTH = 64;

  private Wire() {}

  /**
   * A past call's name or id in the characters allowed. A model can make up any name, and one that
   * was refused would spoil every later request of its thread.
   */
  public static String name(String name) {
    String allowed = NOT_IN_A_NAME.matcher(name).replaceAll("_");
    return allowed.isEmpty()
        ? "_"
        : allowed.substring(0, Math.min(allowed.length(), MAX_NAME_LENGTH));
  }

  /** A tool's schema, which has to spell out that it is an object with properties. */
  public static ObjectNode schema(ToolSpec tool) {
    ObjectNode schema = Json.object().put("type", "object");
    tool.parameters().properties().forEach(field -> schema.set(field.getKey(), field.getValue()));
    schema.putIfAbsent("properties", Json.object());
    return schema;
  }
}
