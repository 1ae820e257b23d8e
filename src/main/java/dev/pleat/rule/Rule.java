package dev.pleat.rule;

import dev.pleat.text.Excerpt;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Verdict;
import io.smallrye.mutiny.Uni;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Something that must hold of calls of some tools. It can only restrict them.
 *
 * @param source where it was written
 * @param say what the model is told of it; may be empty
 * @param when the calls that it is about; all of them, if absent
 */
public record Rule(
    String source, Set<String> tools, String say, @Nullable Condition when, Then then) {
  private static final Logger LOG = Logger.getLogger(Rule.class);

  /** What becomes of a call that meets the condition. */
  public sealed interface Then {}

  /** The same verdict for every such call. */
  public record Fixed(Verdict verdict) implements Then {}

  /** A verdict from elsewhere, on the call and the earlier calls of the rule's tools. */
  public record Remote(Function<Situation, Uni<Verdict>> ask) implements Then {}

  /** The rule that enforces a pinned constraint. */
  public static Optional<Rule> enforcing(Constraint constraint) {
    String reason =
        "The user's constraint %s forbids this: %s".formatted(constraint.id(), constraint.quote());
    return Optional.ofNullable(constraint.check())
        .map(
            check ->
                new Rule(
                    constraint.id(),
                    Set.of(check.tool()),
                    constraint.quote(),
                    check.when() == null ? null : new Condition(check.when()),
                    new Fixed(Verdict.deny(Verdict.Ground.CONSTRAINT, reason))));
  }

  /** The tools whose earlier calls it needs to see. */
  public Set<String> reads() {
    Set<String> read = new HashSet<>(when == null ? Set.of() : when.tools());
    if (then instanceof Remote) {
      read.addAll(tools);
    }
    return read;
  }

  /** The tools whose earlier results it needs to see. */
  public Set<String> readsResultsOf() {
    return when != null && when.readsResults() ? when.tools() : Set.of();
  }

  /** This rule for when earlier results cannot be read. If it needs them, it denies every call. */
  public Rule withoutResults(Throwable why) {
    return readsResultsOf().isEmpty()
        ? this
        : new Rule(source, tools, say, null, new Fixed(unevaluated(why)));
  }

  /** Never fails: a rule that cannot be evaluated denies. */
  public Uni<Verdict> judge(Situation situation) {
    return Uni.createFrom()
        .deferred(
            () ->
                when == null || when.holds(situation)
                    ? apply(situation).map(verdict -> verdict.from(source))
                    : Uni.createFrom().item(Verdict.UNOPPOSED))
        .onFailure()
        .recoverWithItem(this::unevaluated);
  }

  private Uni<Verdict> apply(Situation situation) {
    return then instanceof Remote remote
        ? remote.ask().apply(situation)
        : Uni.createFrom().item(((Fixed) then).verdict());
  }

  private Verdict unevaluated(Throwable failure) {
    String why = Excerpt.of(String.valueOf(failure.getMessage()), 300);
    LOG.warnf("The rule at %s could not be evaluated, so it denied a call: %s", source, why);
    Verdict.Ground ground =
        then instanceof Fixed fixed ? fixed.verdict().ground() : Verdict.Ground.RULE;
    return Verdict.deny(ground, "A rule could not be checked (%s). %s".formatted(why, say).strip())
        .from(source);
  }
}
