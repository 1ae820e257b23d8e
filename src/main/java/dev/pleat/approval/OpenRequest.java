package dev.pleat.approval;

import dev.pleat.thread.Batch;
import dev.pleat.thread.Event;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import java.util.List;
import java.util.Optional;

/**
 * The questions that a thread has stopped for. They all have the same approvers.
 *
 * @param answerId the id of the input that answers them. The inbox drops a second input with one
 *     id, so a late answer can never be taken for the next question about the same call.
 */
public record OpenRequest(String answerId, List<Event.Question> questions) {
  /** No id that a client chooses may start with this. */
  public static final String ID_PREFIX = "pleat-answer:";

  public static Optional<OpenRequest> of(ThreadState state) {
    Turn turn = state.turn();
    if (turn == null || !turn.awaitsApproval()) {
      return Optional.empty();
    }
    return turn.batch().pending().stream()
        .filter(each -> each.stage() == Batch.Stage.ASKED)
        .findFirst()
        .map(
            first ->
                new OpenRequest(
                    ID_PREFIX + first.call().handle() + ":" + first.answers().size(),
                    turn.batch().questions()));
  }

  /** The roles that may answer; empty if only the thread's owner may. */
  public List<String> approvers() {
    return questions.get(0).approvers();
  }
}
