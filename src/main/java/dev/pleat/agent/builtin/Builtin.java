package dev.pleat.agent.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Event;
import dev.pleat.tool.Outcome;
import io.smallrye.mutiny.Uni;
import org.jspecify.annotations.Nullable;

/** One of the engine's own tools. It is always safe to run again, and refuses as any tool does. */
public interface Builtin {
  ToolSpec spec();

  /** Called on a worker, with arguments that match the schema. */
  Uni<Done> run(JsonNode arguments, CallingThread thread);

  /** When in its batch a call runs. */
  default Timing timing() {
    return Timing.PARALLEL;
  }

  /**
   * The order within a batch. Only parallel calls run beside others, so only the rest may change
   * the thread's state.
   */
  enum Timing {
    PARALLEL,
    ALONE,
    AFTER_APPROVAL,
    LAST
  }

  /**
   * What a call came to.
   *
   * @param effect appended together with the result
   */
  record Done(Outcome outcome, @Nullable Event effect) {
    public static Done with(Outcome outcome) {
      return new Done(outcome, null);
    }
  }
}
