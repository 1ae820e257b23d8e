package dev.pleat.provider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.model.Overrides;

/** Where one request goes, and what a calling program has chosen about it. */
public record Target(Endpoint endpoint, Overrides overrides) {

  static Target of(Endpoint configured, Overrides overrides) {
    String model = requireNonNullElse(overrides.model(), configured.model());
    return new Target(
        new Endpoint(
            configured.url(), model, configured.key(), configured.options(), configured.headers()),
        overrides);
  }

  /** A request's body with the caller's settings, which win over the operator's options. */
  public ObjectNode completed(ObjectNode body, Overrides.Api api) {
    overrides
        .fieldsFor(api)
        .forEachEntry((name, value) -> body.set(name, merged(body.path(name), value)));
    for (JsonNode tool : body.path("tools")) {
      ObjectNode function = (ObjectNode) (tool.has("function") ? tool.path("function") : tool);
      if (overrides.strictTools().contains(function.path("name").asText())) {
        function.put("strict", true);
      }
    }
    return body;
  }

  private static JsonNode merged(JsonNode configured, JsonNode chosen) {
    boolean both = configured.isObject() && chosen.isObject() && !chosen.has("type");
    return both ? configured.<ObjectNode>deepCopy().setAll((ObjectNode) chosen) : chosen;
  }
}
