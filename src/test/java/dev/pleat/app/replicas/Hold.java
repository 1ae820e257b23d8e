package dev.pleat.app.replicas;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Stops one thread's work the first time that it reaches a moment, until the test lets it go.
 *
 * @param words how much of a reply is streamed before a stop in its text
 * @param reached completes with the name of the replica that was doing the work
 */
record Hold(
    Moment moment,
    int words,
    CompletableFuture<String> reached,
    CompletableFuture<Boolean> released) {

  /** Where the world outside Pleat can make it wait. */
  enum Moment {
    BEFORE_FIRST_TOKEN,
    IN_TEXT,
    IN_ARGUMENTS,
    IN_REPEATABLE_TOOL,
    IN_UNREPEATABLE_TOOL,
    BEFORE_FOLD,
    AFTER_FOLD,
    IN_COMPACTION,
    AWAITING_APPROVAL,
    SENDING_APPROVAL,
    IN_APPROVED_TOOL
  }

  Hold(Moment moment, int words) {
    this(moment, words, new CompletableFuture<>(), new CompletableFuture<>());
  }

  /** Completes when work that has come to a moment may go on. */
  CompletableFuture<Boolean> pass(Moment now, String replica) {
    return now == moment && reached.complete(replica)
        ? released.copy()
        : CompletableFuture.completedFuture(true);
  }

  String awaitReached() {
    return reached.orTimeout(45, TimeUnit.SECONDS).join();
  }

  void release() {
    released.complete(true);
  }
}
