package dev.pleat.app;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads a model's extra headers. No complaint quotes a value, as it can be secret. */
final class ModelHeaders {
  private static final String NAME = "[\\w-]+";
  private static final Pattern BETWEEN_PAIRS = Pattern.compile("\\R|,(?=\\s*" + NAME + "\\s*[:=])");
  private static final Pattern SET_BY_THE_CLIENT =
      Pattern.compile("(?i)host|connection|transfer-encoding|content-(length|type)");

  private ModelHeaders() {}

  /** Takes a JSON object, or {@code Name: value} pairs separated by commas or line breaks. */
  static Map<String, String> parse(String variable, String text) {
    Map<String, String> headers = new LinkedHashMap<>();
    if (text.startsWith("{")) {
      JsonNode object = Json.parse(text).orElseThrow(() -> malformed(variable));
      object.forEachEntry((name, value) -> headers.put(name, value.asText("")));
    } else {
      for (String pair : BETWEEN_PAIRS.split(text, -1)) {
        String[] parts = pair.split("[:=]", 2);
        headers.put(parts[0].strip(), parts.length == 2 ? parts[1].strip() : "");
      }
    }
    headers.forEach(
        (name, value) -> {
          if (!name.matches(NAME) || !value.matches("\\p{Print}+")) {
            throw malformed(variable);
          }
          if (SET_BY_THE_CLIENT.matcher(name).matches()) {
            throw new StartupProblem(variable + " holds " + name + ", which Pleat sets itself.");
          }
        });
    return headers;
  }

  private static StartupProblem malformed(String variable) {
    return new StartupProblem(
        variable + " must be a JSON object of ASCII text, such as {\"api-key\": \"...\"}.");
  }
}
