package dev.pleat.agent.loop;

import dev.pleat.thread.Charge;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.TraceContext;
import io.smallrye.mutiny.Uni;
import java.util.Optional;

/** What the engine tells the server about all its threads together, and asks of it. */
public interface Oversight {
  /** The code of a turn that ended because its user had reached a limit. */
  String LIMIT_CODE = "daily_limit";

  /** Sets no limit, and keeps nothing. */
  Oversight NONE = new Oversight() {};

  /** Why the user may make no more model calls for now, if that is so. Asked before each one. */
  default Uni<Optional<String>> limitReached(String user) {
    return Uni.createFrom().item(Optional.empty());
  }

  /** Whether a limit is set on cost, which a model with no prices would escape. */
  default boolean limitsCost() {
    return false;
  }

  /** A model call has ended. This comes before its ending is logged, and must not fail. */
  default Uni<Void> charge(ThreadInfo thread, Charge charge) {
    return Uni.createFrom().voidItem();
  }

  /**
   * A request for approval is about to be logged, and will leave the thread in this state. It is
   * logged only if this succeeds, and even then a crash may prevent it.
   */
  default Uni<Void> asking(ThreadInfo thread, ThreadState state) {
    return Uni.createFrom().voidItem();
  }

  /** The span of a tool call that has been logged as started, if the server makes spans. */
  default Optional<TraceContext> spanOf(ThreadInfo thread, String handle) {
    return Optional.empty();
  }
}
