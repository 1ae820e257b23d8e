package dev.pleat.thread;

import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;

/**
 * What a store adds for the gateway: short notes by which a thread is found again, and the times at
 * which threads expire. Every replica sees the same ones.
 */
public interface Bookmarks {
  /** The most values that one key keeps. */
  int KEPT = 8;

  /** Keeps nothing, so each of a caller's requests starts a thread, and none expires by itself. */
  Bookmarks NONE = new Bookmarks() {};

  /** Adds a value to those of a key, for at least the given time. */
  default Uni<Void> add(String key, String value, Duration life) {
    return Uni.createFrom().voidItem();
  }

  /** The latest values of a key, the newest first. */
  default Uni<List<String>> find(String key) {
    return Uni.createFrom().item(List.of());
  }

  /** Sets when a thread expires, in place of any earlier time. The thread need not exist yet. */
  default Uni<Void> expireAfter(String threadId, Duration life) {
    return Uni.createFrom().voidItem();
  }

  /**
   * Up to {@code limit} threads that have expired. Each is given until it is {@link #forget
   * forgotten}.
   */
  default Uni<List<String>> expired(int limit) {
    return Uni.createFrom().item(List.of());
  }

  default Uni<Void> forget(String threadId) {
    return Uni.createFrom().voidItem();
  }
}
