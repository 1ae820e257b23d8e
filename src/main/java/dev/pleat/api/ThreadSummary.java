package dev.pleat.api;

import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.thread.Standing;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A thread, as a list shows it.
 *
 * @param lastTurn how the latest turn ended; absent before the first, and while one is in progress
 * @param family the same for a thread and its branches: the id of the oldest of them
 */
public record ThreadSummary(
    String id,
    String agent,
    String owner,
    String title,
    Instant createdAt,
    Standing.Status status,
    Instant lastActivity,
    Standing.@Nullable LastTurn lastTurn,
    String family) {

  /** With the status of a state that was read just before, so that the two agree. */
  ThreadSummary asOf(ThreadState state) {
    Standing.Status then = Standing.Status.of(state);
    return new ThreadSummary(
        id,
        agent,
        owner,
        title,
        createdAt,
        then,
        lastActivity,
        then == status ? lastTurn : null,
        family);
  }

  static Uni<ThreadSummary> of(ThreadInfo thread, User user, Engine engine) {
    ThreadLog log = engine.log();
    boolean inspects = ChatView.mayInspect(user, thread, engine.agents());
    return Uni.combine()
        .all()
        .unis(log.title(thread), log.standing(thread), log.family(thread.id()))
        .with(
            (title, standing, family) ->
                new ThreadSummary(
                    thread.id(),
                    thread.agent(),
                    thread.owner(),
                    title,
                    thread.createdAt(),
                    standing.status(),
                    standing.lastActivity(),
                    inspects ? standing.lastTurn() : ChatView.lastTurn(standing.lastTurn()),
                    family.ids().get(0)));
  }
}
