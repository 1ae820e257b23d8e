package dev.pleat.agent.workspace;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.async.Capacity;
import dev.pleat.async.Signal;
import dev.pleat.model.Chunk;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Outcome;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a sub-agent's loop works. Its log is kept inside its parent's, entry by entry, so it needs
 * no lease, and it is streamed, audited and deleted with the thread.
 */
public final class SubAgentWorkspace implements Workspace {
  private final Workspace parent;
  private final String handle;
  private final Input task;
  private volatile ThreadState state = ThreadState.EMPTY;
  private volatile String answer = "";
  private volatile @Nullable Outcome outcome;

  public SubAgentWorkspace(Workspace parent, String handle, String task) {
    this.parent = parent;
    this.handle = handle;
    this.task = new Input.Say("task-" + handle, task, false, parent.state().activeTurn().sender());
  }

  /** What the parent gets. Absent if the loop came to rest because the process is shutting down. */
  public Optional<Outcome> outcome() {
    return outcome == null && !leaving()
        ? Optional.of(Outcome.failure("The sub-agent did not start."))
        : Optional.ofNullable(outcome);
  }

  /** Takes an entry of the parent's log, so as to carry on where an earlier process stopped. */
  public void restore(Entry entry) {
    if (entry.event() instanceof Event.Delegated logged && logged.handle().equals(handle)) {
      state = state.after(logged.entry());
      note(logged.entry().event());
    }
  }

  @Override
  public Uni<List<Input>> inbox() {
    if (state.position() == 0) {
      return Uni.createFrom().item(List.of(task));
    }
    return Uni.createFrom()
        .item(
            state.turn() != null && cancel().raised()
                ? List.of(new Input.Cancel("cancel"))
                : List.of());
  }

  @Override
  public Uni<Void> append(Consumer<Draft> change) {
    return parent.append(
        outer -> {
          Draft inner = new Draft(state, Instant.now());
          if (state.position() == 0) {
            inner.add(new Event.ConstraintsChanged(outer.state().root().constraints()));
          }
          change.accept(inner);
          inner.results().forEach(outer::store);
          for (Entry entry : inner.entries()) {
            outer.add(new Event.Delegated(handle, renumbered(entry, outer.state())));
            note(entry.event());
          }
          // Safe before the write: if that fails, the lease is given up and this is dropped.
          state = inner.state();
        });
  }

  /** The ledger numbers every call of a thread in one sequence. */
  private static Entry renumbered(Entry entry, ThreadState outer) {
    if (!(entry.event() instanceof Event.CallStarted call)) {
      return entry;
    }
    Event event =
        new Event.CallStarted(
            outer.counts().calls() + 1,
            call.messageId(),
            call.model(),
            call.tokens(),
            call.fullHistory(),
            call.aside());
    return new Entry(entry.v(), entry.position(), entry.at(), entry.run(), entry.phase(), event);
  }

  private void note(Event event) {
    if (event instanceof Event.Replied reply) {
      answer = reply.text();
    } else if (event instanceof Event.TurnEnded ended) {
      outcome =
          ended.ending() == Event.Ending.ANSWERED
              ? Outcome.text(answer)
              : Outcome.failure(
                  "The sub-agent did not finish. "
                      + requireNonNullElse(ended.message(), "The user stopped the turn."));
    }
  }

  /** A sub-agent's text reaches clients a whole message at a time, from the log. */
  @Override
  public void stream(Chunk piece) {}

  @Override
  public ThreadInfo thread() {
    return parent.thread();
  }

  @Override
  public ThreadState state() {
    return state;
  }

  @Override
  public String prefix() {
    return handle + ".";
  }

  @Override
  public Capacity.Claim claim() {
    return parent.claim();
  }

  @Override
  public CallHistory history() {
    return parent.history();
  }

  @Override
  public Signal cancel() {
    return parent.cancel();
  }

  @Override
  public boolean leaving() {
    return parent.leaving();
  }
}
