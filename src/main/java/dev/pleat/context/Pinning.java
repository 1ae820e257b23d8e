package dev.pleat.context;

import static java.util.stream.Collectors.joining;

import dev.pleat.text.Excerpt;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Constraints;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Refusal;

/**
 * Pins and lifts constraints. A pin that does not fit is refused; no constraint is ever evicted.
 */
public final class Pinning {
  private Pinning() {}

  public static Constraints pin(
      Constraints constraints, String words, int turn, Constraint.PinnedBy by, Shares shares) {
    if (constraints.pinned().stream().anyMatch(each -> each.quote().equals(words))) {
      return constraints;
    }
    Constraints more = constraints.with(words, turn, by);
    if (!MemoryBlock.fits(more, shares.constraints())) {
      throw Refusal.conflict(
          ("That was not pinned: it does not fit in the constraints block, which is full at %d tokens and holds %d constraints."
                  + " The user can shorten it or lift another; budget.memory sets the size.")
              .formatted(shares.constraints(), constraints.pinned().size()));
    }
    return more;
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
  public static Constraints after(Input input, ThreadState state, Shares shares) {
    Constraints constraints = state.root().constraints();
    int turn = state.counts().turns();
    if (input instanceof Input.Lift lift) {
      return constraints.without(find(constraints, lift.constraint()), turn);
    }
    Input.Pin pin = (Input.Pin) input;
    if (pin.replaces() != null) {
      constraints = constraints.without(find(constraints, pin.replaces()), turn);
    }
    return pin(constraints, pin.text().strip(), turn, Constraint.PinnedBy.USER, shares);
  }
}
