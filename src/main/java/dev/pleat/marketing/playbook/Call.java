package dev.pleat.marketing.playbook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;

/** A tool call. Two are the same call if their tools and arguments are. */
record Call(String tool, ObjectNode arguments) {
  static Call to(String tool) {
    return new Call(tool, Json.object());
  }

  static Call read(String id) {
    return to("resource").with("id", id);
  }

  Call with(String name, Object value) {
    // Through text, so that a number is the kind of node that it will be when read back.
    JsonNode node = Json.read(Json.write(value), JsonNode.class);
    return new Call(tool, arguments.deepCopy().set(name, node));
  }
}
