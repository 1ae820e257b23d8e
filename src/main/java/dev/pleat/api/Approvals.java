package dev.pleat.api;

import dev.pleat.api.auth.Role;
import dev.pleat.api.auth.User;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lets only users with the approver role approve guarded tools. A thread's owner can always
 * decline.
 *
 * @param guarded true for the name of a tool whose approval needs the role
 */
public record Approvals(ThreadLog log, Predicate<String> guarded) {

  /** Refuses an input that approves what this user may not. */
  Uni<Void> permit(User user, ThreadInfo thread, Input input) {
    if (!(input instanceof Input.Resume resume) || user.holds(Role.APPROVER)) {
      return Uni.createFrom().voidItem();
    }
    return log.state(thread.id())
        .invoke(
            state ->
                resume.decisions().stream()
                    .filter(Input.Decision::approved)
                    .map(decision -> toolOf(decision, state))
                    .filter(guarded)
                    .forEach(tool -> user.require(Role.APPROVER, "Approving " + tool)))
        .replaceWithVoid();
  }

  /**
   * Refuses an answer to a question that is not open. Queued early, it would skip the role check.
   */
  private static String toolOf(Input.Decision decision, ThreadState state) {
    return Stream.ofNullable(state.turn())
        .flatMap(turn -> turn.batch().questions().stream())
        .filter(question -> question.handle().equals(decision.handle()))
        .map(Event.Question::tool)
        .findFirst()
        .orElseThrow(() -> Refusal.conflict("That interrupt is not waiting for approval."));
  }
}
