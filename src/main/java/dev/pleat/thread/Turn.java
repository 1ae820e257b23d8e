package dev.pleat.thread;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.text.Excerpt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The turn in progress: the message tier of memory. The next turn builds it afresh.
 *
 * @param request the start of the user's message
 * @param run the run in progress; none while it waits for a person or a client
 * @param attempt the message id of a model call that has begun and not ended
 * @param gates the gate tools that have succeeded
 * @param unseen results that the last fold put away before the model saw them
 */
public record Turn(
    int number,
    String messageId,
    String request,
    Sender sender,
    @Nullable String run,
    @Nullable String attempt,
    List<String> gates,
    List<Event.PutAway> unseen,
    Batch batch,
    Tally tally) {

  static Turn of(int number, Event.TurnStarted started, @Nullable String run) {
    return new Turn(
        number,
        started.messageId(),
        Excerpt.of(started.text(), 80),
        requireNonNullElse(started.sender(), Sender.UNKNOWN),
        run,
        null,
        List.of(),
        List.of(),
        Batch.NONE,
        Tally.ZERO);
  }

  /** Whether it is between two runs. */
  public boolean waits() {
    return run == null;
  }

  public boolean awaitsApproval() {
    return waits() && !awaitsClient();
  }

  public boolean awaitsClient() {
    return waits() && !batch.atClient().isEmpty();
  }

  /** Whether a model call or a tool has begun and not ended. */
  public boolean midStep() {
    return attempt != null || batch.pending().stream().anyMatch(Batch.Pending::running);
  }

  Turn after(Entry entry) {
    Event event = entry.event();
    return new Turn(
        number,
        messageId,
        request,
        sender,
        event instanceof Event.ApprovalAsked || event instanceof Event.HandedOver
            ? null
            : entry.run(),
        event.opensReply(),
        event instanceof Event.ToolFinished done && done.gate() && !gates.contains(done.tool())
            ? Lists.plus(gates, done.tool())
            : gates,
        event instanceof Event.Folded fold
            ? Lists.without(fold.left(), Event.PutAway::seen)
            : unseen,
        batch.after(event),
        tally.after(entry));
  }
}
