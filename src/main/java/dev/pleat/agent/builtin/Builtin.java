package dev.pleat.agent.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Event;
import dev.pleat.thread.Result;
import dev.pleat.tool.Outcome;
import io.smallrye.mutiny.Uni;
import org.jspecify.annotations.Nullable;

/** One of the engine's own tools. It is always safe to run again. */
public interface Builtin {
  ToolSpec spec();

  /** Called on a worker, with arguments that match the schema. */
  Uni<Done> run(JsonNode arguments, CallingThread thread);

  /** When in its batch a call runs. */
  default Timing timing() {
    return Timing.PARALLEL;
  }

  /**
   * The order within a batch. A parallel call runs beside others, so it must not change the
   * thread's state.
   */
  enum Timing {
    PARALLEL,
    ALONE,
    AFTER_APPROVAL,
    LAST
  }

  /**
   * How a call ended.
   *
   * @param effect appended together with the result
   */
  record Done(Outcome outcome, Result.Status status, @Nullable Event effect) {
    public Done(Outcome outcome, @Nullable Event effect) {
      this(outcome, outcome.failed() ? Result.Status.FAILED : Result.Status.OK, effect);
    }

    public static Done with(Outcome outcome) {
      return new Done(outcome, null);
    }

    public static Done notRun(String reason) {
      return new Done(Outcome.failure(reason), Result.Status.NOT_RUN, null);
    }
  }
}
