package dev.pleat.thread;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.Overrides;
import dev.pleat.model.ToolSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a calling program brings to a thread. It holds until an input brings another.
 *
 * @param instructions they follow the agent's, and are never cut
 * @param tools those that the program runs itself
 * @param output the JSON Schema of the answer, in place of the agent's
 * @param replyTokens its limit on a reply
 */
public record ClientSetup(
    String instructions,
    List<ToolSpec> tools,
    @Nullable JsonNode output,
    @Nullable Integer replyTokens,
    Overrides overrides) {
  public static final ClientSetup NONE = of("", List.of());

  public static ClientSetup of(String instructions, List<ToolSpec> tools) {
    return new ClientSetup(instructions, tools, null, null, Overrides.NONE);
  }

  public boolean hasTool(String name) {
    return tools.stream().anyMatch(tool -> tool.name().equals(name));
  }
}
