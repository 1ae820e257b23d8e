package dev.pleat.agent.loop;

import dev.pleat.context.Cut;
import dev.pleat.context.MemoryBlock;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import java.util.List;
import java.util.Optional;

/** What the loop does next. {@link #of} chooses it, with no I/O. */
sealed interface NextStep {
  /** Closes a model call or a tool that another process left open. */
  record Recover() implements NextStep {}

  record TakeInput(Input input) implements NextStep {}

  /** Takes a queued message out of the inbox, with the cancel that names it. */
  record Withdraw(Input message, Input.Cancel cancel) implements NextStep {}

  /** Takes the open batch of tool calls one stage further. */
  record AdvanceBatch() implements NextStep {}

  record EndTurn(Event.TurnEnded ending) implements NextStep {}

  /** Logs the agent's instructions and tools, which differ from those last logged. */
  record Equip() implements NextStep {}

  record MakeRoom(Cut cut) implements NextStep {}

  record CallModel() implements NextStep {}

  /** The first step that applies, or none if the thread must wait for an input. */
  static Optional<NextStep> of(
      ThreadState state, List<Input> inbox, PreparedAgent agent, Limits limits) {
    Turn turn = state.turn();
    // A message waits for the turn before it to end, unless that turn waits for the same client.
    // Any other input is taken between two steps.
    Optional<NextStep> input =
        withdrawal(inbox)
            .or(
                () ->
                    inbox.stream()
                        .filter(
                            each ->
                                turn == null || turn.awaitsClient() || !(each instanceof Input.Say))
                        .findFirst()
                        .map(TakeInput::new));
    if (turn == null || turn.waits()) {
      return input;
    }
    // Each step ends what it begins, so anything still open was left by another process.
    if (turn.midStep()) {
      return Optional.of(new Recover());
    }
    return Optional.of(input.orElseGet(() -> work(state, agent, limits)));
  }

  private static Optional<NextStep> withdrawal(List<Input> inbox) {
    return inbox.stream()
        .filter(Input.Cancel.class::isInstance)
        .map(Input.Cancel.class::cast)
        .<NextStep>flatMap(
            cancel ->
                inbox.stream()
                    .filter(cancel::withdraws)
                    .map(message -> new Withdraw(message, cancel)))
        .findFirst();
  }

  private static NextStep work(ThreadState state, PreparedAgent agent, Limits limits) {
    Turn turn = state.activeTurn();
    if (!turn.batch().pending().isEmpty()) {
      return new AdvanceBatch();
    }
    Optional<Event.TurnEnded> limit =
        Endings.pastLimit(turn, agent.definition().policy().maxSteps(), limits.turnTokens());
    if (limit.isPresent()) {
      return new EndTurn(limit.get());
    }
    if (!agent.equips(state) || MemoryBlock.lacksCallsElsewhere(state)) {
      return new Equip();
    }
    return Cut.plan(state, agent.shares()).<NextStep>map(MakeRoom::new).orElseGet(CallModel::new);
  }
}
