package dev.pleat.agent.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Event;
import dev.pleat.thread.Result;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Proposal;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import org.jspecify.annotations.Nullable;

/** A tool as the loop runs it, whether it is one of the engine's or the agent's. */
public interface Action {
  ToolSpec spec();

  /** Called on a worker, with arguments that match the schema. */
  Uni<Done> run(JsonNode arguments, CallingThread thread);

  default Traits traits() {
    return Traits.READS;
  }

  /** When in its batch a call runs. */
  default Timing timing() {
    return Timing.PARALLEL;
  }

  /** The action's own part in the decision about a call. It does no I/O. */
  default Verdict judge(JsonNode arguments, CallingThread thread) {
    return Verdict.UNOPPOSED;
  }

  /** Describes a call to the person who is asked about it. */
  default Uni<Proposal> propose(JsonNode arguments, CallingThread thread) {
    return Uni.createFrom().item(Proposal.toRun(spec().name()));
  }

  /**
   * Whether it keeps its own limits and heeds a cancel, so that the loop never interrupts it. Such
   * an action logs its own progress, and carries on from there after a crash.
   */
  default boolean endsItself() {
    return false;
  }

  /**
   * The order within a batch. A call that changes the thread's state comes first or last, and runs
   * alone.
   */
  enum Timing {
    FIRST,
    PARALLEL,
    LAST
  }

  /**
   * How a call ended.
   *
   * @param effect appended together with the result
   */
  record Done(Outcome outcome, Result.Status status, @Nullable Event effect) {
    /** The process is shutting down, and the next one carries on with the call. */
    public static final Done LEFT_OPEN = notRun("Left for the next holder of the lease.");

    public Done(Outcome outcome, @Nullable Event effect) {
      this(outcome, outcome.failed() ? Result.Status.FAILED : Result.Status.OK, effect);
    }

    public static Done with(Outcome outcome) {
      return new Done(outcome, null);
    }

    /** An unrepeatable call that failed in such a way that it may have taken effect. */
    public static Done unknown(String what) {
      String text = what.strip() + "\nIt may have taken effect, so check before you repeat it.";
      return new Done(
          Outcome.unknown(text).summarised("outcome unknown"), Result.Status.UNKNOWN, null);
    }

    public static Done denied(String reason) {
      return new Done(
          Outcome.failure("Denied, so it was not run. " + reason), Result.Status.DENIED, null);
    }

    public static Done notRun(String reason) {
      return new Done(Outcome.failure(reason), Result.Status.NOT_RUN, null);
    }
  }
}
