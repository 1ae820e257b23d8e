package dev.pleat.agent.builtin;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.context.Pinning;
import dev.pleat.context.Quotes;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Constraints;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Schemas;
import io.smallrye.mutiny.Uni;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** {@code pin_constraint}: keeps a rule of the user's, word for word, in every later prompt. */
public final class PinConstraint implements Action {
  private final boolean hasTools;

  public PinConstraint(Agent agent) {
    this.hasTools = !agent.tools().isEmpty();
  }

  record Arguments(
      @JsonPropertyDescription("The user's exact words") String quote,
      @JsonPropertyDescription("The id of a constraint that these later words change")
          @Nullable String replaces,
      @JsonPropertyDescription("Enforces it, if it forbids some calls of a tool")
          Constraint.@Nullable Check check) {}

  private record Said(String words, int turn) {}

  @Override
  public ToolSpec spec() {
    ObjectNode schema = Schemas.of(Arguments.class);
    if (!hasTools) {
      schema.withObjectProperty("properties").remove("check");
    }
    return new ToolSpec(
        "pin_constraint",
        "Pins a lasting rule of the user's, so that it never leaves your context.",
        schema);
  }

  @Override
  public Timing timing() {
    return Timing.FIRST;
  }

  @Override
  public Uni<Done> run(JsonNode arguments, CallingThread thread) {
    Arguments pin = Schemas.bind(arguments, Arguments.class);
    AtomicInteger turns = new AtomicInteger();
    return thread
        .entries()
        .map(Entry::event)
        .select()
        .where(Event.TurnStarted.class::isInstance)
        .map(
            event -> {
              int turn = turns.incrementAndGet();
              return Quotes.sentences(pin.quote(), ((Event.TurnStarted) event).text())
                  .map(words -> new Said(words, turn));
            })
        .filter(Optional::isPresent)
        .map(Optional::orElseThrow)
        .collect()
        .last()
        .onItem()
        .ifNull()
        .failWith(
            () ->
                Refusal.invalid(
                    "The user never wrote those words. Copy the rule exactly from one of their messages."))
        .map(said -> pin(said, pin.replaces(), pin.check(), thread));
  }

  private static Done pin(
      Said said,
      @Nullable String replaces,
      Constraint.@Nullable Check check,
      CallingThread thread) {
    Constraints constraints = thread.state().root().constraints();
    if (constraints.withdrawn(said.words(), said.turn())) {
      throw Refusal.conflict("The user has withdrawn that rule, so it stays unpinned.");
    }
    String replaced = "";
    if (replaces != null && !replaces.isBlank()) {
      Constraint old = Pinning.find(constraints, replaces);
      if (old.check() != null) {
        throw Refusal.conflict(
            old.id()
                + " is enforced, so only the user can lift it, from the thread's list of constraints. Tell them so.");
      }
      if (said.turn() <= old.turn()) {
        throw Refusal.invalid(
            "Only words that the user wrote after " + old.id() + " can replace it.");
      }
      constraints = constraints.without(old, said.turn() - 1);
      replaced = " It replaces " + old.id() + ", which no longer holds.";
    }
    Constraints pinned =
        Pinning.pin(
            constraints,
            said.words(),
            said.turn(),
            Constraint.PinnedBy.AGENT,
            check,
            thread.agent());
    Constraint held = pinned.holding(said.words(), check).orElseThrow();
    return new Done(
        Outcome.text(
            (check == null ? "Pinned as " : "Pinned and enforced as ")
                + held.id()
                + ": "
                + held.quote()
                + replaced),
        new Event.ConstraintsChanged(pinned));
  }
}
