package dev.pleat.provider;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.util.stream.Stream;

/**
 * A provider's error, which may be nested, flat, inside an array or not JSON at all.
 *
 * @param codes its type and codes, separated by spaces
 * @param status the HTTP status that it names, or 0
 */
record ErrorBody(String message, String codes, int status) {

  static boolean isError(JsonNode event) {
    return wrapped(event).isContainerNode()
        || wrapped(event).isTextual()
        || event.path("object").asText().equals("error")
        || event.path("type").asText().equals("error");
  }

  static ErrorBody of(String body) {
    JsonNode json = Json.parse(body).orElseGet(Json::object);
    JsonNode outer = json.isArray() ? json.path(0) : json;
    JsonNode error = wrapped(outer).isMissingNode() ? outer : wrapped(outer);
    String codes =
        Stream.of("/type", "/code", "/status", "/details/error_code")
            .map(field -> error.at(field).asText())
            .collect(joining(" "));
    int code = error.path("code").asInt();
    int status = code >= 400 && code < 600 ? code : 0;
    String message = text(error.isTextual() ? error : error.path("message"), body);
    // OpenRouter says only "Provider returned error", and puts what the provider said here.
    JsonNode raw = error.at("/metadata/raw");
    if (raw.isMissingNode() || raw.isNull()) {
      return new ErrorBody(message, codes, status);
    }
    ErrorBody cause = of(text(raw, ""));
    return new ErrorBody(message + ": " + cause.message, codes + " " + cause.codes, status);
  }

  /** Where each API puts an error inside a larger object. */
  private static JsonNode wrapped(JsonNode outer) {
    for (JsonNode place :
        new JsonNode[] {outer, outer.path("response"), outer.path("choices").path(0)}) {
      if (place.hasNonNull("error")) {
        return place.path("error");
      }
    }
    return Json.MAPPER.missingNode();
  }

  /** Mistral's message is an object when it refuses a field. */
  private static String text(JsonNode message, String otherwise) {
    return message.isContainerNode() ? message.toString() : message.asText(otherwise);
  }
}
