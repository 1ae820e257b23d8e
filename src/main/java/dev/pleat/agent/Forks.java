package dev.pleat.agent;

import dev.pleat.thread.Branching;
import dev.pleat.thread.CallsElsewhere;
import dev.pleat.thread.Family;
import dev.pleat.thread.ForkPoint;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Branches threads. A branch is a thread like any other, of the same agent and owner. */
final class Forks {
  /** A branch reads its family's calls at the start of each turn, so a family's size is bounded. */
  private static final int LARGEST_FAMILY = 500;

  private final Engine engine;
  private final ThreadLog log;

  Forks(Engine engine) {
    this.engine = engine;
    this.log = engine.log();
  }

  /** See {@link Engine#fork}. */
  Uni<ThreadInfo> fork(ThreadInfo source, long position, String branchId, @Nullable String alias) {
    Instant now = Instant.now();
    Predicate<String> unrepeatable =
        source.agent().equals(Agent.RELAY)
            ? tool -> false
            : engine.agent(source.agent())::isUnrepeatable;
    Uni<ForkPoint> point =
        log.entries(source.id(), 0)
            .collect()
            .in(() -> new ForkPoint(position, now), ForkPoint::take)
            .invoke(read -> check(read.state(), position));
    Uni<CallsElsewhere> later =
        log.family(source.id())
            .invoke(Forks::checkSize)
            .chain(family -> CallsElsewhere.read(log, family, source.id(), position, unrepeatable));
    Uni<ThreadInfo> branch =
        log.title(source)
            .map(title -> new ThreadInfo(branchId, source.agent(), source.owner(), title, now));
    return Uni.combine()
        .all()
        .unis(point, later, branch)
        .with((start, calls, thread) -> start.fork(source.id(), thread, calls.news(), alias))
        .call(fork -> log.branch(source, fork).invoke(Forks::checkMade))
        .map(Branching.Fork::branch);
  }

  private static void check(ThreadState state, long position) {
    if (state.position() != position) {
      throw Refusal.invalid("This thread has no position " + position + ".");
    }
    if (state.turn() != null && state.turn().midStep()) {
      throw Refusal.invalid("A thread cannot branch inside a model call or a tool call.");
    }
  }

  private static void checkSize(Family family) {
    if (family.members().size() >= LARGEST_FAMILY) {
      throw new Refusal(
          Refusal.Kind.TOO_MANY,
          "This conversation has "
              + LARGEST_FAMILY
              + " branches, which is the limit. Delete one, or start a new thread.");
    }
  }

  private static void checkMade(Branching.Outcome outcome) {
    if (outcome == Branching.Outcome.ID_TAKEN) {
      throw Refusal.conflict("That thread id is taken. Choose another.");
    }
    if (outcome == Branching.Outcome.NO_SOURCE) {
      throw Refusal.notFound("This thread has been deleted.");
    }
  }
}
