package dev.pleat.agent.loop;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.builtin.Action;
import dev.pleat.agent.builtin.CallingThread;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;

/** A tool that the client runs. The loop only offers it, and hands its calls over. */
record ClientTool(ToolSpec spec) implements Action {

  @Override
  public Traits traits() {
    return Traits.WRITES;
  }

  @Override
  public Uni<Done> run(JsonNode arguments, CallingThread thread) {
    throw new IllegalStateException(spec.name() + " runs at the client");
  }
}
