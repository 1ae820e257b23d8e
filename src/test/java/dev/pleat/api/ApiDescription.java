package dev.pleat.api;

import static dev.pleat.api.Desk.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import dev.pleat.json.Json;
import java.net.http.HttpResponse;
import java.util.Locale;

/** Holds real requests and answers to what {@code /q/openapi} says of them. */
final class ApiDescription {
  final JsonNode document = SERVER.json("/q/openapi?format=json");
  private final JsonNode closed = closed(document.get("components").deepCopy());

  /** Makes the request, whose body, status, media type and answer must all be as described. */
  JsonNode send(String method, String route, String path, String body) {
    JsonNode operation = document.path("paths").path(route).path(method.toLowerCase(Locale.ROOT));
    assertThat(operation.has("requestBody"))
        .as("%s %s takes a body", method, route)
        .isEqualTo(!body.isEmpty());
    if (!body.isEmpty()) {
      conforms(body, operation.at("/requestBody/content/application~1json/schema"));
    }
    HttpResponse<String> response = SERVER.send(method, path, body);
    JsonNode described = operation.path("responses").path("" + response.statusCode());
    assertThat(described.isObject()).as("%s %s is described", response, response.body()).isTrue();
    String type = response.headers().firstValue("Content-Type").orElse("").split(";", -1)[0];
    assertThat(described.path("content").has(type))
        .as("%s as %s", response, type)
        .isEqualTo(!response.body().isEmpty());
    return type.equals("application/json")
        ? conforms(response.body(), described.path("content").path(type).path("schema"))
        : TextNode.valueOf(response.body());
  }

  private JsonNode conforms(String json, JsonNode schema) {
    JsonNode value = Json.read(json, JsonNode.class);
    JsonNode whole = schema.<ObjectNode>deepCopy().set("components", closed);
    assertThat(
            JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                .getSchema(whole)
                .validate(value))
        .as("%s", schema)
        .isEmpty();
    return value;
  }

  /** Makes a field that is not described an error. */
  private static JsonNode closed(JsonNode node) {
    node.forEach(ApiDescription::closed);
    if (node instanceof ObjectNode schema
        && schema.has("properties")
        && !schema.has("additionalProperties")) {
      schema.put("additionalProperties", false);
    }
    return node;
  }
}
