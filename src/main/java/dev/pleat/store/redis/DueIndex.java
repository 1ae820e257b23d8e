package dev.pleat.store.redis;

import static dev.pleat.store.redis.ThreadKeys.items;
import static dev.pleat.store.redis.ThreadKeys.outcome;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Response;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The set in which replicas look for work that nobody is doing.
 *
 * <p>On a cluster no script can change both this set and a thread, so the set may hold too much but
 * never too little. An entry names a thread and its epoch. Work becomes due only after the current
 * epoch's entry is made, and an entry is removed only after its epoch has ended. A crash or a race
 * between the two steps leaves a stale entry at worst, which the next search clears.
 */
record DueIndex(Link link, ThreadKeys threads) {
  private static final String KEY = "pleat:due";

  /** The cursor with which a scan starts, and which Redis gives back when the scan is complete. */
  private static final String SCAN_START = "0";

  private static final int PAGE = 256;

  /**
   * Runs a script that makes work due. If the script asks for an entry first, adds the entry and
   * runs it again with that epoch.
   */
  Uni<Response> entering(String threadId, Function<String, Uni<Response>> script) {
    return entering(threadId, script, "");
  }

  private Uni<Response> entering(
      String threadId, Function<String, Uni<Response>> script, String entered) {
    return script
        .apply(entered)
        .chain(
            reply -> {
              if (!outcome(reply).equals("INDEX_FIRST")) {
                return Uni.createFrom().item(reply);
              }
              String epoch = reply.get(1).toString();
              return link.send(Command.SADD, KEY, entry(threadId, epoch))
                  .chain(() -> entering(threadId, script, epoch));
            });
  }

  /** Removes the entry of an epoch that has ended. */
  Uni<Void> remove(String threadId, String epoch) {
    return link.send(Command.SREM, KEY, entry(threadId, epoch)).replaceWithVoid();
  }

  Uni<List<String>> unattended(int limit, Set<String> except) {
    return Uni.createFrom()
        .deferred(() -> search(SCAN_START, new LinkedHashSet<>(), limit, except));
  }

  private Uni<List<String>> search(
      String cursor, Set<String> found, int limit, Set<String> except) {
    return link.send(Command.SSCAN, KEY, cursor, "COUNT", PAGE)
        .call(page -> unattendedAmong(page.get(1), except).invoke(found::addAll))
        .map(page -> page.get(0).toString())
        .chain(
            next ->
                next.equals(SCAN_START) || found.size() >= limit
                    ? Uni.createFrom().item(found.stream().limit(limit).toList())
                    : search(next, found, limit, except));
  }

  private Uni<List<String>> unattendedAmong(Response entries, Set<String> except) {
    return Multi.createFrom()
        .items(items(entries).map(Response::toString))
        .filter(entry -> !except.contains(threadOf(entry)))
        .onItem()
        .transformToUni(this::inspect)
        .merge(PAGE)
        .collect()
        .asList();
  }

  /** Gives the entry's thread if it is unattended, or else null. */
  private Uni<String> inspect(String entry) {
    String threadId = threadOf(entry);
    String epoch = entry.substring(threadId.length() + 1);
    return threads
        .run("inspect", threadId, epoch)
        .chain(
            reply ->
                switch (outcome(reply)) {
                  case "UNATTENDED" -> Uni.createFrom().item(threadId);
                  case "VOID" -> remove(threadId, epoch).chain(() -> Uni.createFrom().nullItem());
                  default -> Uni.createFrom().nullItem();
                });
  }

  private static String threadOf(String entry) {
    return entry.substring(0, entry.indexOf(' '));
  }

  private static String entry(String threadId, String epoch) {
    return threadId + " " + epoch;
  }
}
