package dev.pleat.api;

import dev.pleat.thread.Event;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds a user's threads by words in their titles, their messages or the agent's answers. */
final class ThreadSearch {
  private static final int MOST_CHARS = 200;

  // There is no index, so one search reads only so much. It begins with the latest threads.
  private static final int MOST_THREADS = 1_000;
  private static final int MOST_ENTRIES = 20_000;

  private final ThreadLog log;
  private final Set<String> words;
  private int entries;

  /** What a search found, and whether it read everything. */
  record Found(List<ThreadInfo> threads, boolean complete) {}

  private ThreadSearch(ThreadLog log, Set<String> words) {
    this.log = log;
    this.words = words;
  }

  /** The threads that have every word somewhere, in any case. */
  static Uni<Found> run(ThreadLog log, String user, String query) {
    if (query.length() > MOST_CHARS) {
      throw Refusal.invalid("A search can have at most " + MOST_CHARS + " characters.");
    }
    ThreadSearch search =
        new ThreadSearch(log, Set.copyOf(List.of(lower(query).strip().split("\\s+", -1))));
    return log.store()
        .list(user, 0, MOST_THREADS)
        .chain(
            page ->
                Multi.createFrom()
                    .iterable(page.items())
                    .select()
                    .when(search::matches)
                    .collect()
                    .asList()
                    .map(
                        found ->
                            new Found(
                                found,
                                page.total() <= MOST_THREADS && search.entries < MOST_ENTRIES)));
  }

  private Uni<Boolean> matches(ThreadInfo thread) {
    Set<String> missing = new HashSet<>(words);
    return log.title(thread)
        .chain(
            title -> {
              strike(missing, title);
              return missing.isEmpty() || entries >= MOST_ENTRIES
                  ? Uni.createFrom().voidItem()
                  : log.entries(thread.id(), 0)
                      .invoke(entry -> strike(missing, spoken(entry.event())))
                      .select()
                      .first(entry -> ++entries < MOST_ENTRIES && !missing.isEmpty())
                      .onItem()
                      .ignoreAsUni();
            })
        .map(read -> missing.isEmpty());
  }

  private static String spoken(Event event) {
    if (event instanceof Event.TurnStarted started) {
      return started.text();
    }
    return event instanceof Event.Replied reply ? reply.text() : "";
  }

  private static void strike(Set<String> missing, String text) {
    missing.removeIf(lower(text)::contains);
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
