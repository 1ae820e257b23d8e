package dev.pleat.app.observe;

import dev.pleat.async.Unavailable;
import io.quarkus.logging.LoggingFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import org.jboss.logmanager.ExtLogRecord;
import org.jboss.logmanager.formatters.PatternFormatter;

/**
 * Keeps the log readable while a store is away or full, when every request fails alike. Such a
 * failure is logged as one line with its cause, and each logger repeats it only now and then.
 */
@LoggingFilter(name = "outages")
public final class OutageLog implements Filter {
  private static final Duration QUIET = Duration.ofSeconds(10);

  private final Map<String, Instant> lastLogged = new HashMap<>();

  @Override
  public boolean isLoggable(LogRecord record) {
    Optional<Unavailable> outage =
        Optional.ofNullable(record.getThrown()).flatMap(Unavailable::behind);
    if (outage.isEmpty() || !(record instanceof ExtLogRecord line)) {
      return true;
    }
    String words = new PatternFormatter("%s").format(line);
    line.setMessage(words + ": " + outage.get().getMessage(), ExtLogRecord.FormatStyle.NO_FORMAT);
    line.setThrown(null);
    return isDue(line.getLoggerName() + " " + outage.get().reason(), line.getInstant());
  }

  private synchronized boolean isDue(String kind, Instant now) {
    boolean due = !now.isBefore(lastLogged.getOrDefault(kind, Instant.MIN).plus(QUIET));
    if (due) {
      lastLogged.put(kind, now);
    }
    return due;
  }
}
