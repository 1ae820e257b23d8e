package dev.pleat.schedule;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message that an agent is sent at set times, each time in a new thread.
 *
 * @param owner the user whose threads they are
 * @param context what stands for a caller's {@code forwardedProps}
 * @param emails the addresses that get the answer
 */
public record Schedule(
    String agent,
    String name,
    Timetable times,
    String message,
    String owner,
    JsonNode context,
    @Nullable Webhook webhook,
    List<String> emails) {
  /** Where the answer is posted. Both parts may be secrets. */
  public record Webhook(URI url, String secret) {
    @Override
    public String toString() {
      return "a webhook at " + url.getHost();
    }
  }

  /** The same on every replica, and after the message or its recipients are edited. */
  public String key() {
    return agent + "/" + name + "/" + times;
  }

  /** The title of the thread, and the subject of the email. */
  String title(Instant due) {
    return name + ", " + times.dayOf(due);
  }
}
