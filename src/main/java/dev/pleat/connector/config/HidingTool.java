package dev.pleat.connector.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Proposal;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.List;
import java.util.Optional;

/**
 * A tool whose results lose the fields that its {@code hide} names, before anything stores them. A
 * name means that field at any depth, and {@code card.number} means the one inside the other.
 */
record HidingTool(Tool tool, List<String> fields) implements Tool {
  @Override
  public ToolSpec spec() {
    return tool.spec();
  }

  @Override
  public Traits traits() {
    return tool.traits();
  }

  @Override
  public Uni<Proposal> propose(Invocation call) {
    return tool.propose(call);
  }

  @Override
  public Uni<Outcome> run(Invocation call) {
    return tool.run(call).emitOn(Infrastructure.getDefaultWorkerPool()).map(this::clean);
  }

  private Outcome clean(Outcome outcome) {
    return outcome.saying(
        ofJson(outcome.text(), "")
            .or(() -> ofLines(outcome.text()))
            .orElse(
                "[The call %s. Its result is withheld, because it is not JSON and may hold a hidden field.]"
                    .formatted(outcome.failed() ? "failed" : "succeeded")));
  }

  /** Empty unless the text is a JSON object or list. */
  private Optional<String> ofJson(String text, String path) {
    return Json.parse(text)
        .filter(JsonNode::isContainerNode)
        .map(
            json -> {
              JsonNode rest = without(json, path);
              return rest.equals(json) ? text : Json.write(rest);
            });
  }

  /**
   * For an error's status line and its body, and for JSON with a value on each line. Empty if a
   * hidden field is named where it cannot be taken out.
   */
  private Optional<String> ofLines(String text) {
    String[] halves = text.split("\n", 2);
    if (halves.length == 2 && !mentionsField(halves[0])) {
      Optional<String> body = ofJson(halves[1], "");
      if (body.isPresent()) {
        return Optional.of(halves[0] + "\n" + body.get());
      }
    }
    if (!mentionsField(text)) {
      return Optional.of(text);
    }
    String rest = text.lines().map(line -> ofJson(line, "").orElse(line)).collect(joining("\n"));
    return Optional.of(rest).filter(left -> !mentionsField(left));
  }

  private boolean mentionsField(String text) {
    return fields.stream()
        .anyMatch(field -> text.contains(field.substring(field.lastIndexOf('.') + 1)));
  }

  /** Text that holds JSON is cleaned too, as MCP servers and gateways wrap results so. */
  private JsonNode without(JsonNode node, String path) {
    if (node.isArray()) {
      return Json.array().addAll(node.valueStream().map(item -> without(item, path)).toList());
    }
    if (node.isTextual() && mentionsField(node.asText())) {
      return TextNode.valueOf(ofJson(node.asText(), path).orElse(node.asText()));
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode kept = Json.object();
    node.forEachEntry(
        (name, value) -> {
          String inner = path + "." + name;
          if (fields.stream().noneMatch(field -> inner.endsWith("." + field))) {
            kept.set(name, without(value, inner));
          }
        });
    return kept;
  }
}
