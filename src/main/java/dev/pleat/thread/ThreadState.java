package dev.pleat.thread;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A thread's log, reduced. Its size is bounded by the agent's budget, however long the thread.
 *
 * @param position that of the last entry it has taken in
 * @param turn none between turns
 * @param memory the memory block as last rendered, which can lag behind {@code root}
 * @param partial whether anything has ever been left out of the prompt
 */
public record ThreadState(
    long position,
    Counts counts,
    Root root,
    @Nullable Turn turn,
    @JsonProperty("kit") PhasePrompt phasePrompt,
    Event.Briefed memory,
    Transcript transcript,
    boolean partial,
    ClientSetup client) {

  /** A snapshot from an earlier release has no client. */
  public ThreadState {
    client = requireNonNullElse(client, ClientSetup.NONE);
  }

  public static final ThreadState EMPTY =
      new ThreadState(
          0,
          Counts.ZERO,
          Root.EMPTY,
          null,
          PhasePrompt.NONE,
          new Event.Briefed(Memory.NONE, PromptText.NOTHING),
          Transcript.EMPTY,
          false,
          ClientSetup.NONE);

  /** The turn in progress, where there must be one. */
  public Turn activeTurn() {
    return requireNonNull(turn, "No turn is in progress");
  }

  /** The entry that an event would be, were it appended now. */
  public Entry next(Event event, Instant at) {
    boolean startsRun =
        event instanceof Event.TurnStarted || event instanceof Event.ApprovalAnswered;
    String run = turn == null ? null : turn.run();
    return new Entry(
        Entry.FORMAT,
        position + 1,
        at,
        startsRun ? "run-" + (position + 1) : run,
        root.phase(),
        event);
  }

  public ThreadState after(Entry entry) {
    Event event = entry.event();
    Counts counted = counts.after(entry);
    return new ThreadState(
        entry.position(),
        counted,
        root.after(entry, turn),
        turnAfter(entry, counted.turns()),
        event instanceof Event.Equipped equipped ? equipped.phasePrompt() : phasePrompt,
        event instanceof Event.Briefed briefed ? briefed : memory,
        transcript.after(entry, counted.turns()),
        partial || leavesOut(entry),
        event instanceof Event.ClientChanged changed ? changed.setup() : client);
  }

  private static boolean leavesOut(Entry entry) {
    Event event = entry.event();
    if (event instanceof Event.TurnStarted started) {
      // Format 1 did not record what its views left out.
      return entry.v() == 1 || !started.shown().text().equals(started.text());
    }
    if (event instanceof Event.Replied reply) {
      return reply.partial();
    }
    if (event instanceof Event.ToolFinished finished) {
      return finished.partial();
    }
    return event instanceof Event.Folded
        || event instanceof Event.Shrunk
        || event instanceof Event.Compacted;
  }

  private @Nullable Turn turnAfter(Entry entry, int number) {
    if (entry.event() instanceof Event.TurnStarted started) {
      return Turn.of(number, started, entry.run());
    }
    return turn == null || entry.event() instanceof Event.TurnEnded ? null : turn.after(entry);
  }
}
