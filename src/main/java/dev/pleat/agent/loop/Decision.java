package dev.pleat.agent.loop;

import dev.pleat.thread.Answer;
import dev.pleat.thread.Event;
import dev.pleat.thread.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Weighs all that has a say about one call. A denial beats a question, which beats neither. */
final class Decision {
  private Decision() {}

  /**
   * The verdict on a call.
   *
   * @param verdicts of the action itself, and of each rule and constraint about it
   * @param answers what people have said about it so far
   * @param canAsk false in a sub-agent, which has nobody to ask
   */
  static Verdict of(List<Verdict> verdicts, List<Answer> answers, boolean canAsk) {
    Optional<Verdict> denial = having(Verdict.Effect.DENY, verdicts).findFirst();
    if (denial.isPresent()) {
      return denial.get();
    }
    // Roles are asked first, as their approval also stands for the owner's.
    Optional<Verdict> question =
        having(Verdict.Effect.ASK, verdicts)
            .filter(ask -> standing(answers).noneMatch(answer -> settles(answer, ask)))
            .min(
                Comparator.comparing((Verdict ask) -> ask.approvers().isEmpty())
                    .thenComparing(ask -> ask.reason().isEmpty()));
    if (question.isPresent()) {
      return canAsk ? question.get() : unaskable(question.get());
    }
    return answers.isEmpty()
        ? Verdict.UNOPPOSED
        : Verdict.allow(Verdict.Ground.APPROVAL, "A person approved it.");
  }

  private static Stream<Verdict> having(Verdict.Effect effect, List<Verdict> verdicts) {
    return verdicts.stream().filter(verdict -> verdict.effect() == effect);
  }

  /** The approvals of the arguments as they are now. An edit voids those before it. */
  private static Stream<Answer> standing(List<Answer> answers) {
    return answers.stream()
        .filter(answer -> answer.arguments().equals(answers.get(answers.size() - 1).arguments()));
  }

  /** Whether everyone who could have approved that question could also approve this one. */
  private static boolean settles(Answer answer, Verdict ask) {
    Event.Question approved = answer.question();
    // A request in format 1 names no roles. The route that takes its answer checks a guarded
    // tool's.
    return ask.approvers().isEmpty()
        || (approved.approvers().isEmpty() && ask.ground() == Verdict.Ground.APPROVAL)
        || (!approved.approvers().isEmpty() && ask.approvers().containsAll(approved.approvers()));
  }

  private static Verdict unaskable(Verdict ask) {
    String reason =
        ask.reason()
            + " That needs a person's approval, which a sub-agent cannot ask for. Say in your answer that it is left to do.";
    return new Verdict(
        Verdict.Effect.DENY, Verdict.Ground.SUB_AGENT, ask.source(), reason.strip(), List.of());
  }
}
