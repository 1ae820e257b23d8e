package dev.pleat.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.util.Map;
import java.util.UUID;

/** A stable 64-bit hash of a text. */
public final class Digest {
  private Digest() {}

  public static long of(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getMostSignificantBits();
  }

  /** The same for equal arguments, whatever their spacing or the order of their keys. */
  public static long ofCall(String tool, String arguments) {
    return of(tool + Json.parse(arguments).map(Digest::sorted).orElse(arguments));
  }

  /** JSON with no spacing, and its keys in order. */
  public static String sorted(JsonNode node) {
    if (node.isObject()) {
      return node.propertyStream()
          .sorted(Map.Entry.comparingByKey())
          .map(field -> Json.write(field.getKey()) + ":" + sorted(field.getValue()))
          .collect(joining(",", "{", "}"));
    }
    return node.isArray()
        ? node.valueStream().map(Digest::sorted).collect(joining(",", "[", "]"))
        : node.toString();
  }
}
