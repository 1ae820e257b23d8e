package dev.pleat.thread;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A thread's pinned constraints.
 *
 * @param lifted the latest that the user withdrew, each with the turn of its withdrawal, so that
 *     nobody else pins them again from the old message
 * @param made how many have ever been pinned
 */
public record Constraints(List<Constraint> pinned, List<Constraint> lifted, int made) {
  static final Constraints NONE = new Constraints(List.of(), List.of(), 0);
  private static final int LIFTED_KEPT = 32;

  public Optional<Constraint> find(String id) {
    return pinned.stream().filter(each -> each.id().equals(id)).findFirst();
  }

  /** The pinned constraint that already holds these words. */
  public Optional<Constraint> covering(String quote) {
    return pinned.stream().filter(each -> each.quote().contains(quote)).findFirst();
  }

  /** The pinned constraint of exactly these words, with this check if one is given. */
  public Optional<Constraint> holding(String quote, Constraint.@Nullable Check check) {
    return pinned.stream()
        .filter(each -> each.quote().equals(quote) && (check == null || check.equals(each.check())))
        .findFirst();
  }

  /** Whether the user withdrew these words after saying them in the given turn. */
  public boolean withdrawn(String quote, int saidInTurn) {
    return lifted.stream()
        .filter(each -> each.turn() >= saidInTurn)
        .anyMatch(each -> each.quote().contains(quote) || quote.contains(each.quote()));
  }

  public Constraints with(
      String quote, int turn, Constraint.PinnedBy by, Constraint.@Nullable Check check) {
    Constraint added = new Constraint("c" + (made + 1), quote, turn, by, check);
    return new Constraints(Lists.plus(pinned, added), lifted, made + 1);
  }

  /** The lifted constraints whose words are not pinned again, oldest first. */
  public List<Constraint> noLongerHeld() {
    return Lists.without(
        lifted, gone -> pinned.stream().anyMatch(each -> each.quote().equals(gone.quote())));
  }

  /** Lifts a constraint. Messages up to the given turn can no longer be quoted to pin it again. */
  public Constraints without(Constraint gone, int turn) {
    Constraint record = new Constraint(gone.id(), gone.quote(), turn, gone.by(), null);
    return new Constraints(
        Lists.without(pinned, gone::equals),
        Lists.last(Lists.plus(lifted, record), LIFTED_KEPT),
        made);
  }
}
