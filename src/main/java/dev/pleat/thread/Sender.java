package dev.pleat.thread;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.util.List;

/**
 * What is known of the user who sent a message, beyond their id. It is logged, so it never holds a
 * credential.
 *
 * @param claims an object: the claims of the user's token
 * @param context an object: what the calling program sent along, as {@code forwardedProps}
 */
public record Sender(List<String> roles, JsonNode claims, JsonNode context) {
  public static final Sender UNKNOWN = new Sender(List.of(), Json.object(), Json.object());
}
