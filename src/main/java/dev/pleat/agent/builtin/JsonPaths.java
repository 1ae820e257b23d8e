package dev.pleat.agent.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.spi.json.JacksonJsonNodeJsonProvider;
import com.jayway.jsonpath.spi.mapper.JacksonMappingProvider;
import dev.pleat.context.Rows;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import java.util.regex.Pattern;

/** JSONPath, without the forms whose cost has no bound. */
final class JsonPaths {
  private static final Configuration JACKSON =
      Configuration.builder()
          .jsonProvider(new JacksonJsonNodeJsonProvider(Json.MAPPER))
          .mappingProvider(new JacksonMappingProvider(Json.MAPPER))
          .build();
  private static final Pattern UNBOUNDED = Pattern.compile("=~|\\.\\..*\\.\\.|\\?\\(.*\\$[.\\[]");

  private JsonPaths() {}

  static JsonNode parse(CallingThread.Stored stored) {
    return Json.parse(stored.text())
        .orElseThrow(
            () ->
                Refusal.invalid(
                    stored.handle() + " is plain text, not JSON. Use grep, lines or offset."));
  }

  static JsonNode select(JsonNode json, String path) {
    if (path.isBlank() || path.strip().equals("$")) {
      return json;
    }
    if (path.length() > 500 || UNBOUNDED.matcher(path).find()) {
      throw Refusal.invalid(
          "A path has at most 500 characters and one '..', and no '=~' or '$' in a filter. Use sql or grep instead.");
    }
    Object found;
    try {
      found = JsonPath.using(JACKSON).parse(json).read(path.startsWith("[") ? "$" + path : path);
    } catch (PathNotFoundException e) {
      found = null;
    } catch (JsonPathException | IllegalArgumentException | UnsupportedOperationException e) {
      throw Refusal.invalid(
          "The path is not valid JSONPath: " + Excerpt.of(String.valueOf(e.getMessage()), 200));
    }
    // An index past the end of an array reads as null too.
    if (found == null || (found instanceof JsonNode node && node.isNull())) {
      String hint =
          Rows.in(json)
              .map(
                  rows ->
                      " There are %d rows at %s, from index 0."
                          .formatted(rows.rows().size(), rows.path()))
              .orElse("");
      throw Refusal.notFound("Nothing is at " + path + "." + hint);
    }
    return found instanceof JsonNode node ? node : Json.tree(found);
  }

  /** A text as itself, and anything else as JSON. */
  static String text(JsonNode value) {
    return value.isTextual() ? value.asText() : value.toString();
  }
}
