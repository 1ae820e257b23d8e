package dev.pleat.thread;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a whole log, and gathers what a branch at one of its positions begins with. */
public final class ForkPoint {
  private final long position;
  private final Set<String> handles = new LinkedHashSet<>();
  private final Set<String> messageIds = new HashSet<>();
  private final Map<String, Integer> subAgentCalls = new HashMap<>();
  private ThreadState state = ThreadState.EMPTY;
  private Standing standing;
  private Constraints constraints = Constraints.NONE;
  private Constraints latest = Constraints.NONE;
  private boolean afterMessage;

  public ForkPoint(long position, Instant now) {
    this.position = position;
    this.standing = new Standing(Standing.Status.IDLE, now, null);
  }

  public void take(Entry entry) {
    if (entry.position() <= position) {
      share(entry);
    } else if (entry.event() instanceof Event.ConstraintsChanged changed) {
      if (!afterMessage) {
        carry(changed.constraints());
      }
      latest = changed.constraints();
    }
    afterMessage = entry.event() instanceof Event.TurnStarted;
  }

  /** The state at the position, or at the log's end if that comes first. */
  public ThreadState state() {
    return state;
  }

  /** The branch, with its first entries. */
  public Branching.Fork fork(
      String sourceId, ThreadInfo branch, Optional<Event> news, @Nullable String alias) {
    Draft draft = new Draft(state, branch.createdAt());
    draft.add(new Event.Branched(sourceId));
    if (!constraints.equals(state.root().constraints())) {
      draft.add(new Event.ConstraintsChanged(constraints));
    }
    news.ifPresent(draft::add);
    int turn = state.counts().turns() + (state.turn() == null ? 1 : 0);
    Standing now = new Standing(standing.status(), branch.createdAt(), standing.lastTurn());
    return new Branching.Fork(
        branch, ThreadLog.encodeStart(draft, now, messageIds), handles, turn, alias);
  }

  private void share(Entry entry) {
    state = state.after(entry);
    standing = Standing.after(entry).orElse(standing);
    constraints = state.root().constraints();
    latest = constraints;
    StoredFiles.in(entry).forEach(file -> handles.add(requireNonNull(file.handle())));
    Event event = entry.innermost();
    if (entry.event() instanceof Event.TurnStarted started) {
      messageIds.add(started.messageId());
    }
    if (event instanceof Event.TurnStarted started) {
      handles.add(started.handle());
    } else if (event instanceof Event.ToolFinished done) {
      handles.add(done.result().handle());
    } else if (event instanceof Event.Quoted quoted) {
      handles.add(quoted.handle());
    } else if (event instanceof Event.CallStarted call) {
      // A reply that is too long for the prompt is stored under the number of its call.
      handles.add(
          entry.event() instanceof Event.Delegated delegated
              ? delegated.handle() + ".a" + subAgentCalls.merge(delegated.handle(), 1, Integer::sum)
              : "a" + call.call());
    }
  }

  /**
   * What the user pinned or lifted by hand later on holds in the branch too. What came from a later
   * message goes with that message.
   */
  private void carry(Constraints changed) {
    List<Constraint> added = Lists.without(changed.pinned(), latest.pinned()::contains);
    if (added.stream().anyMatch(each -> each.by() != Constraint.PinnedBy.USER)) {
      return;
    }
    int turn = state.counts().turns();
    for (Constraint lifted : Lists.without(latest.pinned(), changed.pinned()::contains)) {
      for (Constraint held : constraints.pinned()) {
        constraints =
            held.quote().equals(lifted.quote()) ? constraints.without(held, turn) : constraints;
      }
    }
    for (Constraint pinned : added) {
      constraints = constraints.with(pinned.quote(), turn, pinned.by(), pinned.check());
    }
  }
}
