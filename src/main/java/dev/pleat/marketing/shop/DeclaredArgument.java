package dev.pleat.marketing.shop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Bundled;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Proposal;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.stream.Stream;

/**
 * A tool whose object argument gets its properties from a schema file. A model that is held to the
 * schema could otherwise write only an empty object. The file is loose on purpose: the tool's own
 * reader explains a mistake better than a schema can.
 */
public record DeclaredArgument(Tool tool, ToolSpec spec) implements Tool {

  /** Applies {@code schemas/ARGUMENT.json} to each of the tools that has that argument. */
  public static List<Tool> in(String argument, Tool... tools) {
    ObjectNode declared =
        Json.read(Bundled.text("schemas/" + argument + ".json"), ObjectNode.class);
    return Stream.of(tools).map(tool -> declare(tool, argument, declared)).toList();
  }

  private static Tool declare(Tool tool, String argument, ObjectNode declared) {
    ToolSpec spec = tool.spec();
    JsonNode parameters = spec.parameters().deepCopy();
    if (!(parameters.path("properties").path(argument) instanceof ObjectNode schema)) {
      return tool;
    }
    schema.setAll(declared);
    return new DeclaredArgument(tool, new ToolSpec(spec.name(), spec.description(), parameters));
  }

  @Override
  public Traits traits() {
    return tool.traits();
  }

  @Override
  public Uni<Outcome> run(Invocation call) {
    return tool.run(call);
  }

  @Override
  public Uni<Proposal> propose(Invocation call) {
    return tool.propose(call);
  }
}
