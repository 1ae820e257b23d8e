package dev.pleat.thread;

import io.smallrye.mutiny.Uni;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a store adds if its branches share text. Without it, a fork copies the thread. */
public interface Branching {
  /**
   * Makes a thread whose log is that of {@code source} up to the position that the write expects,
   * followed by the write's entries.
   */
  Uni<Outcome> fork(ThreadInfo source, Fork fork);

  /** A family of one, if the thread has never been forked. */
  Uni<Family> familyOf(String threadId);

  /**
   * Stores texts among a thread's results, with no need of its lease.
   *
   * @return false if the thread does not exist
   */
  Uni<Boolean> keep(String threadId, Map<String, String> texts);

  /**
   * A branch to be made.
   *
   * @param start its first write. The consumed ids are those of the messages that it shares.
   * @param handles those of the stored texts that it shares
   */
  record Fork(
      ThreadInfo branch,
      ThreadStore.Write start,
      Set<String> handles,
      int turn,
      @Nullable String alias) {}

  /** What came of a fork. */
  enum Outcome {
    MADE,
    ID_TAKEN,
    NO_SOURCE
  }
}
