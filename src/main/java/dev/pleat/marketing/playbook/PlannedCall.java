package dev.pleat.marketing.playbook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;

/** A tool call. Two are the same call if their tools and arguments are. */
record PlannedCall(String tool, ObjectNode arguments) {
  static PlannedCall to(String tool) {
    return new PlannedCall(tool, Json.object());
  }

  static PlannedCall read(String id) {
    return to("resource").with("id", id);
  }

  PlannedCall with(String name, Object value) {
    // Through text, so that a number is the kind of node that it will be when read back.
    JsonNode node = Json.read(Json.write(value), JsonNode.class);
    return new PlannedCall(tool, arguments.deepCopy().set(name, node));
  }
}
