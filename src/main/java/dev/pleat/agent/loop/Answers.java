package dev.pleat.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pleat.agent.builtin.Action;
import dev.pleat.thread.Answer;
import dev.pleat.thread.Batch;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.Result;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Proposal;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.Locale;

/** What a person is asked about a call, and what the model is told of their answer. */
final class Answers {
  private Answers() {}

  /** The roles that must be asked about a call. */
  static List<String> approvers(Batch.Pending pending) {
    return requireNonNull(pending.verdict()).approvers();
  }

  static Event.Question question(ValidCall call, Proposal proposal) {
    Verdict verdict = requireNonNull(call.thread().pending().verdict());
    return new Event.Question(
        call.call().handle(),
        call.call().tool(),
        call.arguments(),
        (proposal.message() + " " + verdict.reason()).strip(),
        proposal.details(),
        verdict.approvers());
  }

  /**
   * Refuses a resume unless it answers each open request once, with edits that their tools take.
   */
  static void check(Input.Resume resume, ThreadState state, PreparedAgent agent) {
    Turn turn = state.turn();
    if (turn == null || !turn.awaitsApproval()) {
      throw Refusal.conflict("Nothing in this thread is waiting for approval.");
    }
    List<String> open =
        turn.batch().questions().stream().map(Event.Question::handle).sorted().toList();
    if (!resume.decisions().stream().map(Input.Decision::handle).sorted().toList().equals(open)) {
      throw Refusal.conflict(
          "A resume must answer each open interrupt once: " + String.join(", ", open) + ".");
    }
    for (Input.Decision decision : resume.decisions()) {
      if (decision.editedArgs() != null) {
        String tool = turn.batch().find(decision.handle()).orElseThrow().call().tool();
        agent.argumentsOf(tool, state).of(decision.editedArgs());
      }
    }
  }

  static Action.Done rejection(Batch.Pending pending) {
    Answer answer = pending.lastAnswer().orElseThrow();
    String who = who(answer);
    Outcome outcome =
        Outcome.failure(who + " rejected this call, so it was not run." + comment(answer))
            .summarised("rejected by " + who.toLowerCase(Locale.ROOT) + "." + comment(answer));
    return new Action.Done(outcome, Result.Status.REJECTED, null);
  }

  /** What goes before a call's result: the edits and comments that came with its approvals. */
  static String preface(Batch.Pending pending) {
    return pending.answers().stream()
        .filter(
            answer ->
                answer.decision().approved()
                    && (answer.edits() || answer.decision().comment() != null))
        .map(answer -> "[" + who(answer) + approval(answer) + comment(answer) + "]\n")
        .collect(joining());
  }

  private static String approval(Answer answer) {
    return answer.edits()
        ? " approved this call with other arguments, which replaced yours: "
            + answer.arguments()
            + "."
        : " approved this call as it stood.";
  }

  private static String who(Answer answer) {
    return answer.decision().by() == null ? "The user" : "An approver";
  }

  private static String comment(Answer answer) {
    return answer.decision().comment() == null ? "" : " They said: " + answer.decision().comment();
  }
}
