package dev.pleat.agent.workspace;

import dev.pleat.async.Capacity;
import dev.pleat.async.Signal;
import dev.pleat.model.Chunk;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.function.Consumer;

/** Where a loop works: a thread whose lease this process holds, or a sub-agent's log inside one. */
public interface Workspace {
  ThreadInfo thread();

  /** The state after the last append. */
  ThreadState state();

  /** The prefix of every handle and message id made here. It is empty except in a sub-agent. */
  String prefix();

  default boolean isSubAgent() {
    return !prefix().isEmpty();
  }

  /** The calls of the whole thread, its sub-agents' too. */
  CallHistory history();

  /** A new claim on this replica's room for large texts. */
  Capacity.Claim claim();

  /** The inputs that wait, oldest first. */
  Uni<List<Input>> inbox();

  /**
   * Appends what a change adds to a draft, all or nothing. Changes run on a worker, one at a time,
   * each on the state that the last one left.
   */
  Uni<Void> append(Consumer<Draft> change);

  /** Passes on a piece of the reply in flight. */
  void stream(Chunk piece);

  /** Raised while a cancel waits in the inbox. */
  Signal cancel();

  /** Whether the process is shutting down, so that no new step should begin. */
  boolean leaving();
}
