package dev.pleat.thread;

import java.lang.ref.SoftReference;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The states of the threads that this process wrote last, so that the next turn need not load one
 * again. They give way when memory is short.
 */
final class RecentStates {
  private static final int MOST = 256;

  /**
   * A state, and when its last entry was written. A log that has since been rolled back, or deleted
   * and begun again, has another time there.
   */
  record Known(ThreadState state, Instant at) {}

  private final Map<String, SoftReference<Known>> known = new LinkedHashMap<>();

  synchronized void put(String threadId, Known state) {
    known.remove(threadId);
    known.put(threadId, new SoftReference<>(state));
    if (known.size() > MOST) {
      known.remove(known.keySet().iterator().next());
    }
  }

  synchronized Optional<Known> of(String threadId) {
    return Optional.ofNullable(known.get(threadId)).map(SoftReference::get);
  }
}
