package dev.pleat.api;

import dev.pleat.api.auth.User;
import dev.pleat.async.Capacity;
import dev.pleat.tool.Refusal;
import java.util.HashMap;
import java.util.Map;

/** Limits this replica's open sockets, and the frames that they have read and not yet answered. */
public final class Sockets {
  private static final int MOST_FRAMES_EACH = 256;
  private static final int MOST_CHARS_EACH = 8 << 20;

  private final int most;
  private final int mostPerUser;
  private final long mostChars;
  private final Map<String, Integer> byUser = new HashMap<>();
  private int open;
  private long chars;

  /** Unanswered frames may take an eighth of the heap, at two bytes to a character. */
  public Sockets(int most, int mostPerUser) {
    this(most, mostPerUser, Math.max(MOST_CHARS_EACH, Runtime.getRuntime().maxMemory() / 16));
  }

  Sockets(int most, int mostPerUser, long mostChars) {
    this.most = most;
    this.mostPerUser = mostPerUser;
    this.mostChars = mostChars;
  }

  /**
   * Refuses one socket too many. The local user stands for everybody, so has no limit of their own.
   */
  synchronized Place open(User user) {
    if (open >= most) {
      throw new Refusal(
          Refusal.Kind.TOO_MANY,
          "This server is at its limit of " + most + " sockets. Try again shortly.");
    }
    if (!user.isLocal() && byUser.getOrDefault(user.id(), 0) >= mostPerUser) {
      throw new Refusal(
          Refusal.Kind.TOO_MANY,
          "You have " + mostPerUser + " sockets open, which is the limit. Close one.");
    }
    open++;
    byUser.merge(user.id(), 1, Integer::sum);
    return new Place(user.id());
  }

  /** One socket's part. */
  final class Place {
    private final String user;
    private int frames;
    private long ownChars;
    private boolean closed;

    private Place(String user) {
      this.user = user;
    }

    /** Counts a frame until it is answered, if there is room. There always is for a little text. */
    boolean hold(int length) {
      synchronized (Sockets.this) {
        long own = ownChars + length;
        boolean room =
            own <= Capacity.SMALL_TEXT || (own <= MOST_CHARS_EACH && chars + length <= mostChars);
        if (!room || frames == MOST_FRAMES_EACH) {
          return false;
        }
        count(1, length);
        return true;
      }
    }

    void answered(int length) {
      synchronized (Sockets.this) {
        count(-1, -length);
      }
    }

    /** Its frames still count until they are answered. */
    void close() {
      synchronized (Sockets.this) {
        if (!closed) {
          closed = true;
          open--;
          byUser.computeIfPresent(user, (same, count) -> count == 1 ? null : count - 1);
        }
      }
    }

    private void count(int more, int length) {
      frames += more;
      ownChars += length;
      chars += length;
    }
  }
}
