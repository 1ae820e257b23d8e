package dev.pleat.tool;

import dev.pleat.model.ToolSpec;
import io.smallrye.mutiny.Uni;

/**
 * Something that an agent can do.
 *
 * <p>Its methods must not block. The arguments have been checked against the schema. A {@link
 * Refusal} reaches the model as a failed result with the refusal's words; any other failure is
 * logged and reported as a fault. The subscription is cancelled on a timeout, and when the user
 * stops the turn.
 */
public interface Tool {
  ToolSpec spec();

  Traits traits();

  Uni<Outcome> run(Invocation call);

  /**
   * Describes, without doing it, what a call that needs approval would do. A refusal here fails the
   * call, and the user is not asked.
   */
  default Uni<Proposal> propose(Invocation call) {
    return Uni.createFrom().item(Proposal.toRun(spec().name()));
  }

  /** The same tool under other traits. */
  default Tool with(Traits traits) {
    return new Adjusted(this, traits);
  }
}
