package dev.pleat.store;

import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The atomic steps of a store on which {@link Families} builds. None reads a relative's text. */
public interface FamilyRecords {
  /** Entries that a thread wrote itself. Absent if its own log begins later than the next one. */
  Uni<Optional<List<String>>> ownEntries(String threadId, long after, int limit);

  Uni<Optional<String>> ownResult(String threadId, String handle);

  /** Adds to a thread's results. False if it does not exist. */
  Uni<Boolean> keep(String threadId, Map<String, String> texts);

  /**
   * Makes a thread of a family, whose log begins after the position that the write expects. False
   * if the id is taken.
   */
  Uni<Boolean> start(ThreadInfo branch, String familyId, ThreadStore.Write write);

  Uni<Optional<String>> familyId(String threadId);

  /** Puts a thread in a family unless it has one. Gives the id of its family, if it exists. */
  Uni<Optional<String>> join(String threadId, String familyId);

  /** A family's record, or the empty text. */
  Uni<String> family(String familyId);

  /** Replaces a family's record if it is as expected. The empty text stands for none. */
  Uni<Boolean> swap(String familyId, String expected, String next);
}
