package dev.pleat.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.json.Json;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import java.util.List;
import java.util.Optional;

/**
 * How a scheduled run came out.
 *
 * @param outcome {@code answered}, {@code awaiting_approval}, {@code cancelled} or {@code failed}
 * @param text the answer, or why there is none
 */
record RunResult(String outcome, String text) {
  static final RunResult NO_THREAD =
      new RunResult(
          "failed",
          "There is no answer: the run could not start, or its thread was deleted. See the server's log.");

  /** The result of a thread's first turn, once that has ended or waits for a person. */
  static Optional<RunResult> of(List<Entry> entries) {
    String reply = "";
    for (Entry entry : entries) {
      if (entry.event() instanceof Event.Replied replied) {
        reply = replied.text();
      } else if (entry.event() instanceof Event.ApprovalAsked) {
        return Optional.of(
            new RunResult(
                "awaiting_approval",
                "The agent is waiting for an approval. It will answer in the thread."));
      } else if (entry.event() instanceof Event.TurnEnded ended) {
        String why =
            "There is no answer. " + requireNonNullElse(ended.message(), "The run was stopped.");
        return Optional.of(
            new RunResult(
                Json.tree(ended.ending()).asText(),
                ended.ending() == Event.Ending.ANSWERED ? reply : why));
      }
    }
    return Optional.empty();
  }
}
