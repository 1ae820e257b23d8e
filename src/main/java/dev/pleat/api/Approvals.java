package dev.pleat.api;

import dev.pleat.agent.Engine;
import dev.pleat.api.auth.Role;
import dev.pleat.api.auth.User;
import dev.pleat.approval.OpenRequest;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.function.Predicate;

/**
 * Passes on the answers that a user may give. Only a role that a request names can approve it, but
 * a thread's owner can always decline.
 *
 * @param guarded true for the name of a tool whose approval needs the approver role, where the
 *     request names no role
 */
public record Approvals(Engine engine, Predicate<String> guarded) {

  /** Gives the input as it was stored. */
  Uni<Input> answer(User user, ThreadInfo thread, Input.Resume resume) {
    return engine
        .log()
        .state(thread.id())
        .map(
            state ->
                OpenRequest.of(state)
                    .orElseThrow(
                        () -> Refusal.conflict("Nothing in this thread is waiting for approval.")))
        .chain(request -> answer(user, thread, request, resume.decisions()));
  }

  Uni<Input> answer(
      User user, ThreadInfo thread, OpenRequest request, List<Input.Decision> decisions) {
    for (Event.Question question : request.questions()) {
      if (decisions.stream()
          .anyMatch(each -> each.approved() && each.handle().equals(question.handle()))) {
        permit(user, question);
      }
    }
    String by = user.id().equals(thread.owner()) ? null : user.id();
    Input input =
        new Input.Resume(
            request.answerId(),
            decisions.stream()
                .map(
                    each ->
                        new Input.Decision(
                            each.handle(), each.approved(), each.comment(), each.editedArgs(), by))
                .toList());
    return engine
        .send(thread, input)
        .map(
            fresh -> {
              if (!fresh) {
                throw Refusal.conflict("This request has been answered already.");
              }
              return input;
            });
  }

  private void permit(User user, Event.Question question) {
    String action = "Approving " + question.tool();
    if (!question.approvers().isEmpty()) {
      user.requireAny(question.approvers(), action);
    } else if (guarded.test(question.tool())) {
      user.require(Role.APPROVER, action);
    }
  }
}
