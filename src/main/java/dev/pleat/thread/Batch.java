package dev.pleat.thread;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The calls of the latest reply that have no result yet.
 *
 * @param signature a hash of this batch's calls and results so far, to detect a model that loops
 * @param previous the signature of the last whole batch
 * @param streak how many whole batches in a row have had that signature
 */
public record Batch(List<Pending> pending, long signature, long previous, int streak) {
  static final Batch NONE = new Batch(List.of(), 0, 0, 0);

  /** How far a call has come. */
  public enum Stage {
    NEW,
    /** A person must be asked, once the calls that need nobody have run. */
    TO_ASK,
    ASKED,
    APPROVED,
    REJECTED,
    STARTED,
    /** Started, with a sub-agent that has not ended. */
    DELEGATED,
    /** Its sub-agent was interrupted, and will carry on. */
    SUSPENDED,
    /** Handed over to the client, which runs it. */
    AT_CLIENT
  }

  /**
   * A call that waits for its result.
   *
   * @param verdict the latest, once there is one
   * @param question what a person was last asked about it
   * @param answers what people have said about it. Rules may ask several of them in turn.
   */
  public record Pending(
      LoggedToolCall call,
      Stage stage,
      @Nullable Verdict verdict,
      Event.@Nullable Question question,
      List<Answer> answers) {

    public boolean running() {
      return stage == Stage.STARTED || stage == Stage.DELEGATED;
    }

    public boolean hasSubAgent() {
      return stage == Stage.DELEGATED || stage == Stage.SUSPENDED;
    }

    public Optional<Answer> lastAnswer() {
      return answers.stream().reduce((earlier, later) -> later);
    }

    Pending at(Stage next) {
      return new Pending(call, next, verdict, question, answers);
    }

    Pending decided(Verdict latest) {
      return new Pending(
          call,
          latest.effect() == Verdict.Effect.ASK ? Stage.TO_ASK : stage,
          latest,
          question,
          answers);
    }

    Pending asked(Event.Question latest) {
      return new Pending(call, Stage.ASKED, verdict, latest, answers);
    }

    Pending answered(Input.Decision decision) {
      Answer answer = new Answer(requireNonNull(question), decision);
      return new Pending(
          call,
          decision.approved() ? Stage.APPROVED : Stage.REJECTED,
          verdict,
          question,
          Lists.plus(answers, answer));
    }
  }

  public Optional<Pending> find(String handle) {
    return pending.stream().filter(each -> each.call().handle().equals(handle)).findFirst();
  }

  /** The calls whose results the client owes. */
  public List<LoggedToolCall> atClient() {
    return pending.stream()
        .filter(each -> each.stage() == Stage.AT_CLIENT)
        .map(Pending::call)
        .toList();
  }

  /** The approval requests that are open. */
  public List<Event.Question> questions() {
    return pending.stream()
        .filter(each -> each.stage() == Stage.ASKED)
        .map(each -> requireNonNull(each.question()))
        .toList();
  }

  Batch after(Event event) {
    Batch next = this;
    if (event instanceof Event.Replied reply) {
      List<Pending> calls =
          reply.calls().stream()
              .map(call -> new Pending(call, Stage.NEW, null, null, List.of()))
              .toList();
      next = new Batch(calls, 0, previous, streak);
    } else if (event instanceof Event.Decided decided) {
      next = change(decided.handle(), each -> each.decided(decided.verdict()));
    } else if (event instanceof Event.ToolsStarted started) {
      for (String handle : started.handles()) {
        next =
            next.change(
                handle,
                each -> each.at(each.stage() == Stage.SUSPENDED ? Stage.DELEGATED : Stage.STARTED));
      }
    } else if (event instanceof Event.HandedOver handed) {
      for (String handle : handed.handles()) {
        next = next.change(handle, each -> each.at(Stage.AT_CLIENT));
      }
    } else if (event instanceof Event.CaughtUp) {
      next = new Batch(pending, signature, 0, 0);
    } else if (event instanceof Event.ApprovalAsked asked) {
      for (Event.Question question : asked.questions()) {
        next = next.change(question.handle(), each -> each.asked(question));
      }
    } else if (event instanceof Event.ApprovalAnswered answered) {
      for (Input.Decision decision : answered.decisions()) {
        next = next.change(decision.handle(), each -> each.answered(decision));
      }
    } else if (event instanceof Event.Delegated delegated) {
      boolean ended = delegated.entry().event() instanceof Event.TurnEnded;
      next = change(delegated.handle(), each -> each.at(ended ? Stage.STARTED : Stage.DELEGATED));
    } else if (event instanceof Event.Recovered) {
      // Recovery has closed the unrepeatable calls, so any still running can start again.
      next =
          new Batch(
              Lists.map(
                  pending,
                  each ->
                      each.running()
                          ? each.at(each.hasSubAgent() ? Stage.SUSPENDED : Stage.NEW)
                          : each),
              signature,
              previous,
              streak);
    } else if (event instanceof Event.ToolFinished finished) {
      next = without(finished);
    }
    return next;
  }

  private Batch without(Event.ToolFinished finished) {
    Predicate<Pending> done = each -> each.call().handle().equals(finished.result().handle());
    long call = pending.stream().filter(done).findFirst().orElseThrow().call().fingerprint();
    // A sum, so that the order in which results arrive makes no difference.
    long sum = signature + (call ^ finished.digest());
    List<Pending> rest = Lists.without(pending, done);
    return rest.isEmpty()
        ? new Batch(rest, 0, sum, sum == previous ? streak + 1 : 1)
        : new Batch(rest, sum, previous, streak);
  }

  private Batch change(String handle, UnaryOperator<Pending> change) {
    List<Pending> changed =
        Lists.map(pending, each -> each.call().handle().equals(handle) ? change.apply(each) : each);
    return new Batch(changed, signature, previous, streak);
  }
}
