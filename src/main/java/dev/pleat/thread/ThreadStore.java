package dev.pleat.thread;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The port to where threads are kept. It stores opaque text, which {@link ThreadLog} encodes and
 * decodes.
 *
 * <p>Every method is atomic, does nothing until subscribed to, and blocks no calling thread. Log
 * positions count from 1. The cost of a call does not grow with the thread's length, except for
 * {@link #delete}. Thread ids match {@code [A-Za-z0-9._:-]{1,128}}; all other text is arbitrary.
 */
public interface ThreadStore {

  /** Makes the thread if there is none with this id. Gives the one that is stored. */
  Uni<ThreadInfo> create(ThreadInfo thread);

  Uni<Optional<ThreadInfo>> find(String threadId);

  /** An owner's threads, the one most recently posted to first. */
  Uni<Page<ThreadInfo>> list(String owner, int offset, int limit);

  /** Removes everything of a thread, so that its lease holder's next write fails. */
  Uni<Void> delete(String threadId);

  /**
   * Deletes up to {@code limit} threads that have no work due and were last posted to longer ago
   * than {@code age}. Every listener, this process's too, hears {@link Hint.Kind#DELETED}.
   *
   * @return how many it deleted
   */
  Uni<Integer> expire(Duration age, int limit);

  /**
   * Durably adds to the inbox and marks the thread as having work due. An id that this thread has
   * ever stored is a repeat, even once consumed, and even when the inbox is full.
   */
  Uni<Posted> post(String threadId, Letter letter, int maxWaiting);

  /** What has been posted and not consumed, oldest first. */
  Uni<List<Letter>> inbox(String threadId);

  /** The ids of {@link #inbox}. A store should give them without reading the bodies. */
  default Uni<List<String>> inboxIds(String threadId) {
    return inbox(threadId).map(letters -> letters.stream().map(Letter::id).toList());
  }

  /** The body of one letter, while it is in the inbox. */
  default Uni<Optional<String>> letter(String threadId, String id) {
    return inbox(threadId)
        .map(
            letters ->
                letters.stream()
                    .filter(each -> each.id().equals(id))
                    .map(Letter::body)
                    .findFirst());
  }

  /** Takes the lease, unless someone holds it or the thread does not exist. Marks work as due. */
  Uni<Optional<Lease>> acquire(String threadId, Duration time);

  /** Extends the lease. False if it has run out or gone to another. */
  Uni<Boolean> renew(Lease lease, Duration time);

  /**
   * Gives up the lease and marks the thread as having no work due, unless the inbox holds an id
   * outside {@code seen}: then nothing changes, and the holder must look again.
   *
   * @return true if the caller no longer holds the lease, including when it had been lost
   */
  Uni<Boolean> release(Lease lease, Set<String> seen);

  /** Gives up the lease with work still due, so that another replica can take over at once. */
  Uni<Void> abandon(Lease lease);

  /**
   * Up to {@code limit} threads that have work due and no live lease.
   *
   * @param except threads that are not worth looking at, as the caller is working on them
   */
  Uni<List<String>> unattended(int limit, Set<String> except);

  /**
   * Makes a whole write, and empties the delta buffer. Fails with {@link Fenced} unless the lease
   * is live and the log ends at the expected position.
   */
  Uni<Void> append(Lease lease, Write write);

  /** Up to {@code limit} entries that follow a position, in order. */
  Uni<List<String>> read(String threadId, long after, int limit);

  /** The snapshot of the latest write that had one. */
  Uni<Optional<String>> snapshot(String threadId);

  Uni<Optional<String>> result(String threadId, String handle);

  /** The size of a result in bytes, if that is known without reading it. */
  default Uni<OptionalLong> resultSize(String threadId, String handle) {
    return Uni.createFrom().item(OptionalLong.empty());
  }

  /**
   * Adds to the text of the reply in flight, whose start is logged at {@code position}. It is
   * ignored unless the lease is live and the log ends there. The buffer may expire after some
   * minutes.
   *
   * @return whether the buffer has been read since it was last added to
   */
  Uni<Boolean> buffer(Lease lease, long position, String text);

  /** All buffered text of the reply whose start is logged at {@code position}, or none. */
  Uni<String> buffered(String threadId, long position);

  /**
   * News of what other replicas do. It never ends, and it is lossy: a listener catches up by
   * reading, and hears {@link Hint.Kind#MISSED} after every gap. There is one listener per process.
   */
  Multi<Hint> hints();

  /**
   * Present if this store's branches share text. {@link #read} and {@link #result} then give a
   * branch what it shares too, and deleting a thread leaves its branches whole.
   */
  default Optional<Branching> branching() {
    return Optional.empty();
  }

  /** What the gateway needs to find a thread again by its history. */
  default Bookmarks bookmarks() {
    return Bookmarks.NONE;
  }

  /** An inbox item: one encoded {@link Input}, under its id. */
  record Letter(String id, String body) {}

  /** What came of a post. */
  enum Posted {
    STORED,
    REPEAT,
    FULL,
    NO_THREAD
  }

  /**
   * What one append does.
   *
   * @param expected the position of the log's last entry, or 0
   * @param entries may be empty
   * @param results whole texts to keep, by handle
   * @param consumed ids to take out of the inbox
   */
  record Write(
      long expected,
      List<String> entries,
      Map<String, String> results,
      Set<String> consumed,
      @Nullable String snapshot) {}

  /** A reason to look at a thread again. */
  record Hint(Kind kind, String threadId) {
    /** What changed. */
    public enum Kind {
      LOG,
      BUFFER,
      INBOX,
      DELETED,
      /** Anything may have, in any thread. The id is empty. */
      MISSED
    }
  }

  /** Fails unless the store answers and, as far as it can tell, has room for writes. */
  default Uni<Void> checkReady() {
    return find("readiness").replaceWithVoid();
  }
}
