package dev.pleat.thread;

import dev.pleat.model.Media;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A turn, as far as it matters for trying it again.
 *
 * @param after where the turn before it ended, or 0. Every version of this turn branches there.
 * @param pinned whether its message was sent as a constraint
 */
public record PastTurn(long after, Event.TurnStarted started, boolean pinned, boolean failed) {

  /** The turn that a message began, if it has begun one. */
  public static Uni<Optional<PastTurn>> of(ThreadLog log, String threadId, String messageId) {
    return log.entries(threadId, 0)
        .collect()
        .in(() -> new Search(messageId), Search::take)
        .map(search -> Optional.ofNullable(search.found));
  }

  /** Whether a message has this one's text and files. */
  public boolean hasContentOf(Input.Say message) {
    return started.text().equals(message.text())
        && outline(started.files()).equals(outline(message.files()));
  }

  private static List<String> outline(List<Media> files) {
    return files.stream().map(file -> file.name() + " " + file.bytes()).toList();
  }

  private static final class Search {
    private final String messageId;
    private long lastEnd;
    private long start;
    private @Nullable PastTurn found;

    Search(String messageId) {
      this.messageId = messageId;
    }

    void take(Entry entry) {
      Event event = entry.event();
      if (event instanceof Event.TurnStarted started && started.messageId().equals(messageId)) {
        start = entry.position();
        found = new PastTurn(lastEnd, started, false, false);
      } else if (found != null
          && event instanceof Event.ConstraintsChanged
          && entry.position() == start + 1) {
        found = new PastTurn(found.after, found.started, true, false);
      } else if (event instanceof Event.TurnEnded ended) {
        if (found != null && lastEnd < start) {
          found =
              new PastTurn(
                  found.after, found.started, found.pinned, ended.ending() == Event.Ending.FAILED);
        }
        lastEnd = entry.position();
      }
    }
  }
}
