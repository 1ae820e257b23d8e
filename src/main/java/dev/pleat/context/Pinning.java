package dev.pleat.context;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pleat.rule.Condition;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Constraints;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pins and lifts constraints. A pin that does not fit is refused; no constraint is ever evicted.
 */
public final class Pinning {
  private Pinning() {}

  /** The same words may be pinned again to give them a check, or a further one. */
  public static Constraints pin(
      Constraints constraints,
      String words,
      int turn,
      Constraint.PinnedBy by,
      Constraint.@Nullable Check check,
      Agent agent) {
    if (check != null) {
      verify(check, agent);
    }
    if (constraints.holding(words, check).isPresent()) {
      return constraints;
    }
    Shares shares = Shares.of(agent);
    Constraints more = constraints.with(words, turn, by, check);
    if (!MemoryBlock.fits(more, shares.constraints())) {
      throw Refusal.conflict(
          by == Constraint.PinnedBy.USER
              ? noRoomForUser(constraints)
              : ("That was not pinned: it does not fit in the constraints block, which is full at %d tokens and holds %d constraints."
                      + " The user can shorten it or lift another; budget.memory sets the size.")
                  .formatted(shares.constraints(), constraints.pinned().size()));
    }
    return more;
  }

  private static String noRoomForUser(Constraints constraints) {
    return constraints.pinned().isEmpty()
        ? "That was not pinned, because it is too long. Pin only the sentence that must always hold."
        : "That was not pinned, because the space for constraints is too full for it. Shorten it, or lift another.";
  }

  public static Constraint find(Constraints constraints, String id) {
    String known = constraints.pinned().stream().map(Constraint::id).collect(joining(", "));
    return constraints
        .find(id)
        .orElseThrow(
            () ->
                Refusal.notFound(
                    "No constraint has the id "
                        + Excerpt.of(id, 40)
                        + ". Pinned: "
                        + (known.isEmpty() ? "none" : known)
                        + "."));
  }

  /** The constraints after a user's own pin or lift. */
  public static Constraints after(Input input, ThreadState state, Agent agent) {
    Constraints constraints = state.root().constraints();
    int turn = state.counts().turns();
    if (input instanceof Input.Lift lift) {
      return constraints.without(find(constraints, lift.constraint()), turn);
    }
    Input.Pin pin = (Input.Pin) input;
    if (pin.replaces() != null) {
      constraints = constraints.without(find(constraints, pin.replaces()), turn);
    }
    return pin(constraints, pin.text().strip(), turn, Constraint.PinnedBy.USER, pin.check(), agent);
  }

  /** A check sees no results: its verdicts would show the user fields that they may not see. */
  private static void verify(Constraint.Check check, Agent agent) {
    Optional<String> problem;
    try {
      Condition when = new Condition(requireNonNullElse(check.when(), "true"));
      problem =
          when.readsResults()
              ? Optional.of("A check can read earlier calls' args, but not their results.")
              : Stream.concat(Stream.of(check.tool()), when.tools().stream())
                  .filter(tool -> !agent.tools().containsKey(tool))
                  .map(tool -> "The agent has no tool " + Excerpt.of(tool, 64) + ".")
                  .findFirst()
                  .or(
                      () ->
                          when.unknownArgument(
                              List.of(
                                  requireNonNull(agent.tools().get(check.tool()))
                                      .spec()
                                      .parameters())));
    } catch (Condition.Fault wrong) {
      problem = Optional.of(wrong.getMessage());
    }
    if (problem.isPresent()) {
      throw Refusal.invalid("That was not pinned, as its check is wrong: " + problem.get());
    }
  }
}
