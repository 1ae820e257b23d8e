package dev.pleat.store.redis;

import static dev.pleat.store.redis.ThreadKeys.items;

import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadInfo;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Thread ids in the order of their last posts: one listing for each owner, and one of all.
 *
 * <p>They are written after the thread itself and before the caller is answered, so whatever was
 * acknowledged is listed. A read removes any id whose thread no longer exists.
 */
record Listings(Link link, ThreadKeys threads) {
  private static final String ALL = "pleat:threads";
  private static final Script NEWEST = new Script("listing/newest.lua");
  private static final Script OLDER = new Script("listing/older.lua");
  private static final Script PUT = new Script("listing/put.lua");
  private static final Script REMOVE = new Script("listing/remove.lua");

  /** Where a thread belongs in the listings. */
  record Place(String threadId, String owner, String posted) {
    /** The scripts give the owner and the time in the second and third places of a reply. */
    static Place in(Response reply, String threadId) {
      return new Place(threadId, reply.get(1).toString(), reply.get(2).toString());
    }
  }

  /** The threads last posted to before a time. */
  record Old(String cutoff, List<String> threadIds) {}

  Uni<Void> put(Place place) {
    return inBoth(place, PUT);
  }

  Uni<Void> remove(Place place) {
    return inBoth(place, REMOVE);
  }

  /** Clears the id of a thread that is gone, and whose owner is therefore unknown. */
  Uni<Void> forget(String threadId, String cutoff) {
    return REMOVE.run(link, List.of(ALL), threadId, cutoff).replaceWithVoid();
  }

  Uni<Old> olderThan(Duration age, int limit) {
    return OLDER
        .run(link, List.of(ALL), TimeUnit.MICROSECONDS.convert(age), limit)
        .map(
            reply ->
                new Old(
                    reply.get(0).toString(), items(reply.get(1)).map(Response::toString).toList()));
  }

  Uni<Page<ThreadInfo>> page(String owner, int offset, int limit) {
    long last = (long) offset + Math.max(limit, 1) - 1;
    return NEWEST
        .run(link, List.of(key(owner)), offset, last)
        .chain(reply -> page(owner, offset, limit, reply));
  }

  /** Reads the page again if any of its ids had to be removed, so that it is full. */
  private Uni<Page<ThreadInfo>> page(String owner, int offset, int limit, Response listed) {
    long total = listed.get(0).toLong();
    Response idsAndTimes = listed.get(1);
    return living(owner, idsAndTimes)
        .chain(
            found ->
                found.size() < idsAndTimes.size() / 2
                    ? page(owner, offset, limit)
                    : Uni.createFrom()
                        .item(new Page<>(found.stream().limit(limit).toList(), total)));
  }

  private Uni<List<ThreadInfo>> living(String owner, Response idsAndTimes) {
    List<Uni<Optional<ThreadInfo>>> lookups = new ArrayList<>();
    for (int i = 0; i < idsAndTimes.size(); i += 2) {
      String threadId = idsAndTimes.get(i).toString();
      lookups.add(lookUp(new Place(threadId, owner, idsAndTimes.get(i + 1).toString())));
    }
    if (lookups.isEmpty()) {
      return Uni.createFrom().item(List.of());
    }
    return Uni.join()
        .all(lookups)
        .andFailFast()
        .map(found -> found.stream().flatMap(Optional::stream).toList());
  }

  private Uni<Optional<ThreadInfo>> lookUp(Place place) {
    return threads
        .info(place.threadId)
        .map(found -> found.filter(thread -> thread.owner().equals(place.owner)))
        .call(found -> found.isEmpty() ? remove(place) : Uni.createFrom().voidItem());
  }

  private Uni<Void> inBoth(Place place, Script script) {
    Uni<Response> owners =
        script.run(link, List.of(key(place.owner)), place.threadId, place.posted);
    Uni<Response> all = script.run(link, List.of(ALL), place.threadId, place.posted);
    return Uni.combine().all().unis(owners, all).discardItems();
  }

  private static String key(String owner) {
    return "pleat:owner:" + owner;
  }
}
