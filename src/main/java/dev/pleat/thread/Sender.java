package dev.pleat.thread;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the user who sent a message, beyond their id. It is logged, so it never holds a
 * credential.
 *
 * @param claims an object: the claims of the user's token
 * @param context an object: what the calling program sent along, as {@code forwardedProps}
 * @param trace the trace that the message came in. A tool is given its own call's place in it.
 */
public record Sender(
    List<String> roles, JsonNode claims, JsonNode context, @Nullable TraceContext trace) {
  public static final Sender UNKNOWN = new Sender(List.of(), Json.object(), Json.object());

  public Sender(List<String> roles, JsonNode claims, JsonNode context) {
    this(roles, claims, context, null);
  }

  public Sender in(TraceContext other) {
    return new Sender(roles, claims, context, other);
  }

  /** The headers that carry the trace on, if there is one. */
  public Map<String, String> traceHeaders() {
    return trace == null ? Map.of() : trace.headers();
  }
}
